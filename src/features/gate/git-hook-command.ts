import { readFileSync } from 'node:fs';
import { messageOf } from '../../core/errors.ts';
import { BLOCKED_PUSH } from '../../platform/git/hooks.ts';
import { Interrupted, inSession } from '../../presentation/command-line/session.ts';
import { headlineOf } from '../../presentation/outline.ts';
import { paintFor, plain } from '../../presentation/text/terminal.ts';
import { formatText } from '../../presentation/text/verdict.ts';
import { judgeCommits, MOST_BRANCHES, pushedCommits } from './git-hook.ts';
import type { Judged } from './work.ts';

function linesFor({ report, refusable, notices }: Judged): string {
  if (refusable.length > 0) return formatText(report, paintFor(process.stderr));
  const why = notices[0] ?? report.checks.flatMap((check) => check.unknown)[0]?.reason;
  if (why) return `Readback could not check all of this push, and lets it go. ${plain(why)}\n`;
  return report.verdict === 'pass' ? '' : `Readback: ${plain(headlineOf(report))}. \`readback log\` has the verdict.\n`;
}

/** Answers git's pre-push hook. Only a block stops a push, so a fault of Readback's is told and goes through. */
export async function judgePrePush(cwd: string | undefined): Promise<void> {
  const tell = (text: string): void => void process.stderr.write(text);
  try {
    const commits = pushedCommits(process.stdin.isTTY ? '' : readFileSync(0, 'utf8'), process.env);
    if (commits.length === 0) return;
    const { judged: all, leftOut } = await inSession(({ signal, onProgress }) => {
      onProgress('Readback checks the commits');
      return judgeCommits(commits, { cwd, signal });
    });
    for (const judged of all) tell(linesFor(judged));
    if (leftOut > 0)
      tell(`Readback checks ${MOST_BRANCHES} branches in one push, and left ${leftOut} more unchecked.\n`);
    if (all.every(({ refusable }) => refusable.length === 0)) return;
    tell('\nReadback stopped this push. Fix or approve what blocks, or push with --no-verify.\n');
    process.exitCode = BLOCKED_PUSH;
  } catch (error) {
    if (error instanceof Interrupted) throw error;
    tell(`Readback could not check this push, and lets it go: ${plain(messageOf(error))}\n`);
  }
}
