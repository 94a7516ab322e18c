import type { State } from '../../core/target.ts';
import type { Project } from '../../services/project.ts';
import { type Mailbox, Mailboxes } from './mailboxes.ts';
import { applyEvent, isUnanswered, type Message, validityOf } from './message.ts';
import type { Measured } from './store.ts';
import { stateOf } from './subjects.ts';

const MOST_MAIL_EVENTS = 500;

/** The latest messages, newest first. Open ones are measured as `mail status` does it, but nothing is recorded. */
export async function readMail(project: Project): Promise<{ seats: Mailbox[]; messages: Measured[] }> {
  const mailboxes = new Mailboxes(project);
  const byId = new Map<string, Message>();
  const events = project.journal().find({ kind: 'mail', limit: MOST_MAIL_EVENTS });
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
