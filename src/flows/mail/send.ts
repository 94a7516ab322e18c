import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { stateOfBranch } from '../../adapters/git/branches.ts';
import { askGit } from '../../adapters/git/git.ts';
import { ReadbackError } from '../../core/errors.ts';
import { type Binding, type Message, MOST_CHARACTERS, MOST_SUBJECTS, seatsNamedIn } from '../../core/mail.ts';
import { seatName } from '../../core/occupancy.ts';
import type { Subject } from '../../core/target.ts';
import { listOf } from '../../core/words.ts';
import { stateOf, takenSeats } from '../subjects.ts';
import type { Mailbox } from './mailbox.ts';

export interface Draft {
  to: string;
  about: string[];
  text: string;
  /** What paths are relative to. */
  cwd?: string;
}

export interface Sent {
  message: Message;
  /** Seats that it is bound to only because its text names them. */
  named: string[];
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
  if (given.startsWith('seat:')) return { kind: 'seat', name: seatName(given.slice('seat:'.length)) };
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
      : `"${given}" is neither a path that exists nor a branch. For a seat, write seat:NAME.`,
  );
}

async function bind(mailbox: Mailbox, subject: Subject, isOnlyNamed = false): Promise<Binding> {
  const state = await stateOf(mailbox.project, subject);
  if (state !== null) return { ...subject, state };
  if (subject.kind !== 'seat')
    throw new ReadbackError(`${subject.name} is unreadable or too large to fingerprint. Name a smaller part of it.`);
  const taken = takenSeats(mailbox.project);
  throw new ReadbackError(
    `Nobody holds the seat ${subject.name}${isOnlyNamed ? ', which the text names' : ''}, so nothing was sent. ` +
      `${isOnlyNamed ? 'Reword the text, or start' : 'Start'} an agent with READBACK_SEAT=${subject.name} first. ` +
      (taken.length > 0 ? `Taken: ${listOf(taken, 10)}.` : 'No seat is taken; `readback doctor` checks the hooks.'),
  );
}

export async function send(mailbox: Mailbox, draft: Draft): Promise<Sent> {
  const [to, text, caller] = [seatName(draft.to), checkedText(draft.text), mailbox.caller()];
  if (caller.hasLostSeat)
    throw new ReadbackError(`Another conversation has taken the seat ${caller.seat}, so this one cannot send from it.`);
  if (draft.about.length > MOST_SUBJECTS)
    throw new ReadbackError(`A message takes at most ${MOST_SUBJECTS} subjects. Name a folder that holds them.`);
  const recipient = await bind(mailbox, { kind: 'seat', name: to });
  const about: Binding[] = [];
  for (const given of new Set(draft.about))
    about.push(await bind(mailbox, await subjectOf(mailbox.project.repository.root, draft.cwd ?? '.', given)));
  const known = mailbox.seats.all().map(({ name }) => name);
  const named = seatsNamedIn(text, known).filter(
    (seat) => seat !== to && !about.some(({ kind, name }) => kind === 'seat' && name === seat),
  );
  for (const name of named) about.push(await bind(mailbox, { kind: 'seat', name }, true));
  const letter = { from: caller.seat ?? null, sender: caller.occupant, to, occupant: recipient.state, about, text };
  return { message: mailbox.post(letter), named };
}
