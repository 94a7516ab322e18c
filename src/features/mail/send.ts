import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { findClaims } from '../../checks/claims/find.ts';
import { ReadbackError } from '../../core/errors.ts';
import type { Subject } from '../../core/target.ts';
import { listOf } from '../../core/words.ts';
import { stateOfBranch } from '../../platform/git/branches.ts';
import { askGit } from '../../platform/git/git.ts';
import { mailboxName } from './holder.ts';
import { type Binding, type Message, MOST_CHARACTERS, MOST_SUBJECTS, seatsNamedIn } from './message.ts';
import type { MailStore } from './store.ts';
import { stateOf, takenMailboxes } from './subjects.ts';
import { isWatching } from './wake.ts';

export interface Draft {
  to: string;
  about: string[];
  text: string;
  /** It stays valid when the sender's conversation is over. */
  lasting?: boolean;
  /** What paths are relative to. */
  cwd?: string;
}

export interface Sent {
  message: Message;
  /** Mailboxes that it is bound to only because its text names them. */
  named: string[];
  /** A hook waits to wake the recipient, should it be idle. */
  wakes: boolean;
}

export function checkedText(text: string): string {
  const length = [...text].length;
  if (text.trim() === '') throw new ReadbackError('The text is empty. Say something.');
  if (length > MOST_CHARACTERS)
    throw new ReadbackError(
      `The text has ${length} characters, and the limit is ${MOST_CHARACTERS}. Put the rest in a file, and name it.`,
    );
  return text.trim();
}

async function subjectOf(root: string, cwd: string, given: string): Promise<Subject> {
  if (given.startsWith('seat:')) return { kind: 'seat', name: mailboxName(given.slice('seat:'.length)) };
  const path = resolve(cwd, given);
  const branch = given.replace(/^refs\/(heads|remotes)\//, '');
  const [isPath, isBranch] = [given !== '' && existsSync(path), (await stateOfBranch(root, branch)) !== null];
  if (isPath && isBranch)
    throw new ReadbackError(`${given} is both a path and a branch. Write ./${given} or refs/heads/${given}.`);
  if (isBranch) return { kind: 'branch', name: branch };
  // A link keeps its own name, so that pointing it elsewhere is a change.
  if (isPath) return { kind: 'path', name: join(realpathSync(dirname(path)), basename(path)) };
  const isRevision = await askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${given}^{object}`]);
  throw new ReadbackError(
    isRevision
      ? `${given} names a fixed commit or tag, which cannot change, so it would pass every check. Name a branch or a path.`
      : `"${given}" is neither a path that exists nor a branch. For a mailbox, write seat:NAME.`,
  );
}

async function bind(store: MailStore, subject: Subject, isOnlyNamed = false): Promise<Binding> {
  const state = await stateOf(store.project, subject);
  if (state !== null) return { ...subject, state };
  if (subject.kind !== 'seat')
    throw new ReadbackError(`${subject.name} is unreadable or too large to fingerprint. Name a smaller part of it.`);
  const taken = takenMailboxes(store.project);
  throw new ReadbackError(
    `Nobody holds the mailbox ${subject.name}${isOnlyNamed ? ', which the text names' : ''}, so nothing was sent. ` +
      `${isOnlyNamed ? 'Reword the text, or start' : 'Start'} an agent with READBACK_SEAT=${subject.name} first. ` +
      (taken.length > 0 ? `Taken: ${listOf(taken, 10)}.` : 'No mailbox is taken; `readback doctor` checks the hooks.'),
  );
}

export async function send(store: MailStore, draft: Draft): Promise<Sent> {
  const [to, text, caller] = [mailboxName(draft.to), checkedText(draft.text), store.caller()];
  if (caller.hasLostSeat)
    throw new ReadbackError(
      `Another conversation has taken the mailbox ${caller.seat}, so this one cannot send from it.`,
    );
  if (draft.about.length > MOST_SUBJECTS)
    throw new ReadbackError(`A message takes at most ${MOST_SUBJECTS} subjects. Name a folder that holds them.`);
  const recipient = await bind(store, { kind: 'seat', name: to });
  const about: Binding[] = [];
  for (const given of new Set(draft.about))
    about.push(await bind(store, await subjectOf(store.project.repository.root, draft.cwd ?? '.', given)));
  const known = store.seats.all().map(({ name }) => name);
  const named = seatsNamedIn(text, known).filter(
    (mailbox) => mailbox !== to && !about.some(({ kind, name }) => kind === 'seat' && name === mailbox),
  );
  for (const name of named) about.push(await bind(store, { kind: 'seat', name }, true));
  const transcript = caller.seat && caller.occupant ? store.seats.transcriptIn(caller.seat) : undefined;
  const measured =
    findClaims(text).length > 0
      ? await (await import('./hand-over.ts')).measureClaims(store.project, { text, about }, transcript)
      : undefined;
  const endsWithSender = caller.occupant !== null && caller.seat !== to && !draft.lasting;
  const letter = { from: caller.seat ?? null, sender: caller.occupant, to, occupant: recipient.state, about, text };
  const holder = store.seats.find(to);
  const wakes = holder !== undefined && isWatching(store.project.stateHome, holder);
  return { message: store.post({ ...letter, endsWithSender, ...measured }), named, wakes };
}
