import type { Finding } from '../../core/finding.ts';
import { findCommit } from '../../platform/git/base.ts';
import { commitsFromElsewhere, type HeadMove } from '../../platform/git/head-moves.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import { GitTree } from '../../platform/git/tree.ts';

/**
 * Leaves out the findings about lines that git carried in from someone else's work: a squash, a merge in progress, a
 * rebase, an earlier stash. `trees` are further places where such lines were before.
 */
export async function withoutBorrowed(
  findings: readonly Finding[],
  objects: ObjectStore,
  turn: { moves: readonly HeadMove[]; trees: string[] },
): Promise<Finding[]> {
  const commits = await commitsFromElsewhere(objects.repository, turn.moves);
  const found = await Promise.all(commits.map((id) => findCommit(objects, id)));
  const trees = [...new Set([...turn.trees, ...found.flatMap((commit) => commit?.tree ?? [])])].map(
    (id) => new GitTree(objects, id),
  );
  const own: Finding[] = [];
  for (const finding of findings) {
    const { file, quote = '' } = finding.evidence.find(({ source }) => source === 'after') ?? {};
    const texts = file === undefined ? [] : await Promise.all(trees.map((tree) => tree.read(file)));
    if (!texts.some((text) => text?.replace(/[ \t\r]+$/gm, '').includes(quote.replace(/\n…$/, '')))) own.push(finding);
  }
  return own;
}
