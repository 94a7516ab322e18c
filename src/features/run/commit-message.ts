import { ReadbackError } from '../../core/errors.ts';
import { commitTree } from '../../platform/git/commits.ts';
import { git } from '../../platform/git/git.ts';
import type { Project } from '../../services/project.ts';
import { runRef } from './pinned.ts';
import type { RunSpec, RunState } from './protocol/run.ts';
import type { StoredRun } from './store.ts';

const LONGEST_SUBJECT = 72;
export const LONGEST_BODY = 2000;

/** "# Plan" or "Fix this:", which name no work. */
const LEAD_IN = /^#+ [a-z]+$|^(\S+ ){0,2}\S+:$/i;

/** The task's first sentence, without the marks of a document. One that is too long ends at a clause or a word. */
export function subjectFrom(task: string): string {
  const lines = task
    .replace(/^---\r?\n[\s\S]*?\n---\r?\n/, '')
    .split('\n')
    .filter((text) => /\p{L}/u.test(text) && !text.startsWith('<!--'));
  const line = lines.find((text) => !LEAD_IN.test(text.trim())) ?? lines[0] ?? task;
  const [sentence = ''] = line
    .replace(/\p{Cc}+/gu, ' ')
    .replace(/^[\s#>*-]*(\d+[.)]\s+)?/, '')
    .split(/(?<!\be\.g|\bi\.e)[.!?](?=\s|$)|[。！？]/);
  const start = sentence
    .trim()
    .slice(0, LONGEST_SUBJECT + 1)
    .toWellFormed();
  const end = [/^.{30,}(?=[,;:(—])/, /^.{30,}(?= )/].map((cut) => cut.exec(start)?.[0]).find(Boolean);
  const whole = start.length <= LONGEST_SUBJECT ? start : (end ?? start.slice(0, LONGEST_SUBJECT).toWellFormed());
  return whole.trim().replace(/^\p{Ll}(?=\p{Ll}* )/u, (letter) => letter.toUpperCase());
}

export function checkedSubject(given: string): string {
  const subject = given.trim();
  if (subject === '' || /\p{Cc}/u.test(subject))
    throw new ReadbackError('A subject is one line of text. Give one, or drop --subject.');
  return subject;
}

/** The body is the person's request, where the subject does not say all of it. */
export function commitMessage(spec: RunSpec, state: RunState): string {
  const subject = state.subject ?? spec.subject ?? spec.title;
  const isSaid = spec.request?.replace(/[.!。]$/, '').toLowerCase() === subject.toLowerCase();
  const body = spec.request && !isSaid ? `${spec.request}\n\n` : '';
  return `${subject}\n\n${body}Readback-Run: ${spec.id}\n`;
}

/** The same tree under another subject, so the verdict and an approval still hold. */
export async function retitle({ repository: { root } }: Project, run: StoredRun, subject: string): Promise<void> {
  const { spec, state, next } = run;
  const work = state.attempts.at(-1)?.work;
  if (next.type !== 'approve' || !work || spec.temporal)
    throw new ReadbackError(
      `${spec.id} does not wait here for a yes to merge, so its subject cannot be set now. Give --subject when you begin a run.`,
    );
  const commit = await commitTree(root, work.tree, spec.base, commitMessage(spec, { ...state, subject }));
  await git(root, ['update-ref', runRef(spec.id), commit]);
  run.save({ type: 'retitle', subject, commit });
}
