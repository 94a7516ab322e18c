import { existsSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { State } from '../core/target.ts';
import { type Mailbox, Mailboxes } from '../features/mail/mailboxes.ts';
import { applyEvent, isUnanswered, type MailEvent, type Message, validityOf } from '../features/mail/message.ts';
import type { Measured } from '../features/mail/store.ts';
import { stateOf } from '../features/mail/subjects.ts';
import { Masker } from '../platform/secrets/masker.ts';
import type { Entry, Journal } from '../services/journal/journal.ts';
import type { Project } from '../services/project.ts';
import type { Job, JobRecord, WatchReport } from '../services/settings/job.ts';

const MOST_MAIL_EVENTS = 500;
const EXCHANGE_NAME = /^\d{8}T\d{9}Z-[\da-f]{8}\.txt$/;

export interface JobHistory {
  name: string;
  definition?: Job;
  /** Newest first. */
  runs: Entry<WatchReport>[];
}

export interface Exchange {
  facts: string[];
  parts: { name: string; text: string }[];
}

export function readJobs(journal: Journal, runs: number): JobHistory[] {
  return [...new Set([...journal.keysOf('watch'), ...journal.keysOf('job')])].sort().map((name) => ({
    name,
    definition: journal.latest<JobRecord>('job', name)?.body.definition,
    runs: journal.find<WatchReport>({ kind: 'watch', key: name, limit: runs }),
  }));
}

/** The latest messages, newest first. Open ones are measured as `mail status` does it, but nothing is recorded. */
export async function readMail(project: Project): Promise<{ seats: Mailbox[]; messages: Measured[] }> {
  const mailboxes = new Mailboxes(project);
  const byId = new Map<string, Message>();
  const events = project.journal().find<MailEvent>({ kind: 'mail', limit: MOST_MAIL_EVENTS });
  for (const { key, body, time } of events.reverse()) applyEvent(byId, key, body, time);
  const all = [...byId.values()].reverse();
  const states = new Map<string, State>();
  for (const subject of all.filter(isUnanswered).flatMap(({ about }) => about)) {
    const key = `${subject.kind}:${subject.name}`;
    if (!states.has(key)) states.set(key, await stateOf(project, subject));
  }
  const messages = all.map(
    (message): Measured => ({
      message,
      validity:
        message.state === 'acknowledged'
          ? { is: 'valid' }
          : validityOf(message, ({ kind, name }) =>
              kind === 'seat' ? mailboxes.conversationIn(name) : states.get(`${kind}:${name}`),
            ),
    }),
  );
  return { seats: mailboxes.all(), messages };
}

/** What one call sent to a model and got back. Undefined once it is pruned. */
export async function readExchange({ path }: Journal, name: string): Promise<Exchange | undefined> {
  const file = join(dirname(path), 'exchanges', name);
  if (!EXCHANGE_NAME.test(name) || !existsSync(file)) return undefined;
  const bytes = readFileSync(file);
  const masker = new Masker(process.env);
  const parts: Exchange['parts'] = [];
  const first = bytes.indexOf('\n\n##### ');
  for (let at = first; at >= 0; ) {
    const heading = /^\n\n##### (.+) \((\d+) bytes\)\n/.exec(bytes.toString('latin1', at, at + 200));
    if (!heading) break;
    const start = at + heading[0].length;
    at = start + Number(heading[2]);
    parts.push({ name: heading[1] ?? '', text: await masker.mask(bytes.toString('utf8', start, at)) });
  }
  return { facts: bytes.toString('utf8', 0, Math.max(first, 0)).split('\n').slice(1), parts };
}
