import { ReadbackError } from '../../core/errors.ts';
import { mergeInCheckout, type Undone } from './checkout-merge.ts';
import { askGit, git, splitRecords, tryGit } from './git.ts';
import { checkoutOf } from './worktrees.ts';

const NO_IDENTITY = ['-c', 'user.name=Readback', '-c', 'user.email=readback@localhost'];

/** In the person's name where git knows one. No ref moves. */
export async function commitTree(root: string, tree: string, parent: string, message: string): Promise<string> {
  const args = ['commit-tree', tree, '-p', parent];
  const own = await tryGit(root, args, { input: message });
  return own.ok ? own.stdout.toString().trim() : git(root, [...NO_IDENTITY, ...args], { input: message });
}

export async function isAncestor(root: string, commit: string, of: string): Promise<boolean> {
  return (await tryGit(root, ['merge-base', '--is-ancestor', commit, of])).ok;
}

/** What `commit` changed against its parent, put on top of `tip`. No file is touched. */
export async function treeOnTop(
  root: string,
  commit: string,
  tip: string,
): Promise<{ tree: string; conflicts: string[] }> {
  // With the commit's own parent as the only common ancestor, history that was rewritten since does not come back.
  const standIn = await commitTree(root, `${tip}^{tree}`, `${commit}^`, 'The branch as it stands');
  const { stdout, stderr } = await tryGit(root, [
    'merge-tree',
    '--write-tree',
    '-z',
    '--name-only',
    '--no-messages',
    standIn,
    commit,
  ]);
  const [tree, ...conflicts] = splitRecords(stdout.toString());
  if (!tree)
    throw new ReadbackError(
      `git cannot merge onto a branch that has moved (${stderr.split('\n')[0]}). That needs git 2.38 or later.`,
    );
  return { tree, conflicts };
}

/** Why git would not move a branch, and what became of the files that it had begun with. */
export interface Refusal extends Partial<Undone> {
  output: string;
}

/** Moves a branch from `tip` on to its child `commit`, with the files of a checkout that has it. */
export async function fastForward(
  root: string,
  branch: string,
  tip: string,
  commit: string,
): Promise<Refusal | undefined> {
  const checkout = await checkoutOf(root, branch);
  if (checkout) return mergeInCheckout(checkout, branch, tip, commit);
  const { ok, stderr } = await tryGit(root, ['update-ref', '-m', 'readback run', `refs/heads/${branch}`, commit, tip]);
  return ok ? undefined : { output: stderr };
}

/** The newest commits on a remote that `head` grows from. Merges can make them several. */
async function pushedEdges(root: string, head: string): Promise<string[]> {
  const listing = await askGit(root, ['rev-list', '--boundary', head, '--not', '--remotes']);
  if (listing === undefined) return [head];
  const edges = listing.split('\n').flatMap((line) => (line.startsWith('-') ? line.slice(1) : []));
  return edges.length > 1
    ? ((await askGit(root, ['merge-base', '--independent', ...edges]))?.split('\n') ?? [])
    : edges;
}

/** Those of them that were merged in, and are not where the branch itself was last pushed. */
export async function mergedEdges(root: string, head: string): Promise<string[]> {
  const edges = await pushedEdges(root, head);
  if (edges.length < 2) return [];
  const own = await askGit(root, ['rev-list', '--first-parent', '--parents', head, '--not', '--remotes']);
  return edges.filter((edge) => edge !== own?.split('\n').at(-1)?.split(' ')[1]);
}

/** The one commit on a remote that the others grow from. Undefined where there is none, or several. */
export async function pushedBase(root: string, head: string): Promise<string | undefined> {
  const edges = await pushedEdges(root, head);
  return edges.length === 1 ? edges[0] : undefined;
}
