import { print } from '../../../presentation/command-line/options.ts';
import type { Confirm, ReadLine } from '../../../presentation/command-line/questions.ts';
import { isYes } from '../../../presentation/command-line/questions.ts';
import { paintFor, plain } from '../../../presentation/text/terminal.ts';
import type { Decision } from '../drive.ts';
import type { RunView } from '../view.ts';
import { formatRun, runAdvice } from './screen.ts';

const FEWEST_WORDS = 3;

/** Shows a run that waits, and asks. Undefined leaves it waiting. */
export async function askAtGate(view: RunView, confirm: Confirm, readLine: ReadLine): Promise<Decision | undefined> {
  const isMerge = view.status === 'verified';
  print(`\n${formatRun(view, paintFor(process.stdout), false)}\n`);
  if (isMerge) print(`${plain(runAdvice(view)[0] ?? '')}\n`);
  const edit = isMerge ? " e edits the commit's subject," : '';
  print(`y accepts, s sends it back with your words, r rejects it,${edit} and Enter leaves it waiting.\n`);
  const answer =
    (await readLine(`${isMerge ? `Merge it into ${plain(view.branch)}?` : 'Approve the proposal?'} [y/N] `))?.trim() ??
    '';
  if (isYes(answer)) return { is: 'accept' };
  if (/^r(eject)?$/i.test(answer)) return { is: 'reject' };
  if (isMerge && /^e(dit)?$/i.test(answer))
    return { is: 'retitle', text: (await readLine('Subject: '))?.trim() || view.subject };
  const words = /^s(end( it)?( back)?)?$/i.test(answer)
    ? (await readLine('What should the worker do? '))?.trim()
    : undefined;
  if (words) return { is: 'send-back', text: words };
  const isProse = words === undefined && answer.split(/\s+/).length >= FEWEST_WORDS;
  return isProse && (await confirm('Send it back with those words?')) ? { is: 'send-back', text: answer } : undefined;
}
