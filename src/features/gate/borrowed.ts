import { TESTS_RULES } from '../../checks/tests/rules.ts';
import type { Finding } from '../../core/finding.ts';
import { findCommit } from '../../platform/git/base.ts';
import { commitsFromElsewhere, type HeadMove } from '../../platform/git/head-moves.ts';
import { GitTree } from '../../platform/git/tree.ts';
import type { ChangeReader } from '../../services/change-reader.ts';

function timesIn(text: string | undefined, quote: string): number {
  return (text ?? '').replace(/[ \t\r]+$/gm, '').split(quote.replace(/\n…$/, '')).length - 1;
}

/**
 * Leaves out the findings about lines that git carried in from someone else's work: a squash, a merge in progress, a
 * rebase, an earlier stash. `trees` are further places where such lines were before.
 */
export async function withoutBorrowed(
  findings: readonly Finding[],
  { objects, after }: ChangeReader,
  turn: { moves: readonly HeadMove[]; trees: string[] },
): Promise<Finding[]> {
  const commits = await commitsFromElsewhere(objects.repository, turn.moves);
  const found = await Promise.all(commits.map((id) => findCommit(objects, id)));
  const trees = [...new Set([...turn.trees, ...found.flatMap((commit) => commit?.tree ?? [])])].map(
    (id) => new GitTree(objects, id),
  );
  const own: Finding[] = [];
  for (const finding of findings) {
    const { file, quote } = finding.evidence.find(({ source }) => source === 'after') ?? {};
    // What a run has shown holds, whoever wrote the lines.
    const isMeasured = TESTS_RULES.made(finding);
    const [now, ...elsewhere] =
      file && quote && !isMeasured ? await Promise.all([after, ...trees].map((tree) => tree.read(file))) : [];
    // Lines that were there once do not account for a second time.
    if (!quote || !elsewhere.some((text) => timesIn(text, quote) >= Math.max(1, timesIn(now, quote))))
      own.push(finding);
  }
  return own;
}
