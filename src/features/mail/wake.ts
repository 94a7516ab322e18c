import { rmSync, statSync, utimesSync } from 'node:fs';
import type { HookEvent } from '../../agents/payload.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { stemOf } from '../../services/conversations/conversation.ts';
import { mailboxName } from './holder.ts';
import { Mailboxes, presenceOf } from './mailboxes.ts';

const POLL_MS = 1000;

type Speaker = Pick<HookEvent, 'agent' | 'session'>;

const fileOf = (home: string, speaker: Speaker): string => `${stemOf(home, speaker)}.wake.json`;

const watcherOf = (home: string, speaker: Speaker): string | undefined =>
  readJsonFile<{ version: 1; id?: string }>(fileOf(home, speaker), { version: 1 }).id;

/** By the watcher's heartbeat, since a sender in a sandbox sees no process outside it. */
export const isWatching = (home: string, speaker: Speaker): boolean =>
  Date.now() - (statSync(fileOf(home, speaker), { throwIfNoEntry: false })?.mtimeMs ?? 0) < 5 * POLL_MS;

/** Waits beside an idle conversation. True once mail has come for it, and false when another watcher or holder takes over. */
export async function awaitMail(event: HookEvent, home: string, given: string): Promise<boolean> {
  const name = mailboxName(given);
  const [file, id, parent] = [fileOf(home, event), `${process.pid} ${Date.now()}`, process.ppid];
  writeJsonFile(file, { version: 1, id });
  const since = Date.now();
  for (;;) {
    await new Promise((resume) => setTimeout(resume, POLL_MS));
    if (watcherOf(home, event) !== id) return false;
    const presence = presenceOf(home, event, name);
    const mailboxes = presence?.venue && new Mailboxes({ stateHome: home, ...presence.venue });
    const isHolder = mailboxes?.isHeldBy(name, event) && !presence?.hasEnded && process.ppid === parent;
    // What waited before is handed over by the stop itself.
    const hasMail = (mailboxes?.flaggedAt(name) ?? 0) >= since;
    if (!isHolder || hasMail) {
      rmSync(file, { force: true });
      return Boolean(isHolder);
    }
    utimesSync(file, new Date(), new Date());
  }
}
