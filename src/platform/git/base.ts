import { ReadbackError } from '../../core/errors.ts';
import type { Unknown } from '../../core/verdict.ts';
import { askGit } from './git.ts';
import type { ObjectStore } from './objects.ts';

export interface Commit {
  id: string;
  tree: string;
  parents: string[];
  message: string;
  /** When it was committed, in milliseconds. */
  time: number;
}

export interface Base {
  /** Absent when the change starts from nothing. */
  commit?: Commit;
  reason: string;
  /** Set when the right base is out of reach, and this one shows only a part of the change. */
  doubt?: Unknown;
  /** It is HEAD or its parent, for want of a branch to compare with. */
  followsHead?: boolean;
}

interface Branch {
  name: string;
  id: string;
  current: boolean;
  upstream: string;
  pointsAt: string;
}

export const USUAL_DEFAULTS: readonly string[] = ['main', 'master', 'trunk', 'develop'];
const DEEPEN = 'Run `git fetch --unshallow` (in GitHub Actions, set `fetch-depth: 0`), or name a base with --base REF.';

export async function findCommit(objects: ObjectStore, revision: string): Promise<Commit | undefined> {
  const object = await objects.read(`${revision}^{commit}`);
  if (!object?.bytes) return undefined;
  const header = object.bytes.toString('latin1', 0, object.bytes.indexOf('\n\n'));
  const [tree = '', ...parents] = [...header.matchAll(/^(?:tree|parent) (\w+)$/gm)].map((match) => match[1] ?? '');
  const time = Number(/^committer .*> (\d+) /m.exec(header)?.[1]) * 1000;
  return { id: object.id, tree, parents, time, message: object.bytes.toString('utf8', header.length).trim() };
}

export async function requireCommit(objects: ObjectStore, revision: string, flag: string): Promise<Commit> {
  // `cat-file` dies on some malformed revisions rather than calling them missing.
  const commit = revision.trim() ? await findCommit(objects, revision).catch(() => undefined) : undefined;
  if (commit) return commit;
  const next = objects.repository.shallow
    ? 'This clone is shallow, so fetch it first'
    : 'Check the spelling, or fetch it first';
  throw new ReadbackError(
    `${flag} "${revision}" is not a commit in this repository. ${next}; \`git branch --all\` lists the branches.`,
  );
}

async function mergeBase(objects: ObjectStore, head: Commit, others: string[]): Promise<Commit | undefined> {
  if (others.includes(head.id)) return head;
  const isOnlyParent = others.length === 1 && head.parents[0] === others[0];
  const id = isOnlyParent ? others[0] : await askGit(objects.repository.root, ['merge-base', head.id, ...others]);
  return id === undefined ? undefined : findCommit(objects, id);
}

/** Commits that landed on the named branch since the work left it are not part of the change. */
export async function namedBase(objects: ObjectStore, revision: string, head: Commit | undefined): Promise<Base> {
  const named = await requireCommit(objects, revision, '--base');
  const fork = head && (await mergeBase(objects, head, [named.id]));
  if (fork && fork.id !== named.id)
    return { commit: fork, reason: `the merge base with ${revision}, given with --base` };
  return { commit: named, reason: 'given with --base' };
}

export async function listBranches(objects: ObjectStore): Promise<Branch[]> {
  const format = '--format=%(refname)%00%(objectname)%00%(HEAD)%00%(upstream)%00%(symref)';
  const listing = await askGit(objects.repository.root, ['for-each-ref', format, 'refs/heads', 'refs/remotes']);
  return (listing?.split('\n') ?? []).map((line) => {
    const [name = '', id = '', current, upstream = '', pointsAt = ''] = line.split('\0');
    return { name, id, current: current === '*', upstream, pointsAt };
  });
}

const shortName = (ref: string): string => ref.replace(/^refs\/(heads|remotes)\//, '');
const withoutRemote = (ref: string): string => ref.replace(/^refs\/(heads|remotes\/[^/]+)\//, '');

function defaultBranchName(branches: Branch[]): string | undefined {
  const pointers = branches.filter(({ name, pointsAt }) => name.endsWith('/HEAD') && pointsAt);
  const pointer = pointers.find(({ name }) => name === 'refs/remotes/origin/HEAD') ?? pointers[0];
  if (pointer) return withoutRemote(pointer.pointsAt);
  const usual = branches.filter(({ name }) => USUAL_DEFAULTS.includes(withoutRemote(name)));
  // With both `main` and `master` around, the one that is checked out is the one in use.
  const inUse = usual.find(({ current, name }) => current && /\/(main|master)$/.test(name));
  return inUse
    ? withoutRemote(inUse.name)
    : USUAL_DEFAULTS.find((name) => usual.some((branch) => withoutRemote(branch.name) === name));
}

export async function forkPoint(objects: ObjectStore, head: Commit, branches: Branch[]): Promise<Base> {
  const defaultName = defaultBranchName(branches);
  const own = branches.find(({ current, id }) => current && id === head.id);
  const onDefault = own !== undefined && (defaultName === undefined || withoutRemote(own.name) === defaultName);
  const targets = branches.filter(({ name }) =>
    onDefault ? name === own.upstream : withoutRemote(name) === defaultName,
  );
  const [first] = targets;
  if (!first) {
    return {
      commit: head,
      reason: `HEAD, as ${onDefault ? `${shortName(own.name)} has no upstream` : 'there is no default branch to compare with'}`,
    };
  }
  const target = onDefault ? `its upstream, ${shortName(first.name)}` : `the default branch, ${defaultName}`;
  const commit = await mergeBase(objects, head, [...new Set(targets.map(({ id }) => id))]);
  if (commit) return { commit, reason: `the merge base with ${target}` };
  if (!objects.repository.shallow) return { commit: head, reason: `HEAD, as it shares no history with ${target}` };
  const doubt = { reason: `This clone is too shallow to hold the merge base with ${target}.`, next: DEEPEN };
  return { commit: head, reason: 'HEAD, as the merge base is missing from this shallow clone', doubt };
}

export async function defaultBase(
  objects: ObjectStore,
  head: Commit | undefined,
  tree: string,
  branches: Branch[],
): Promise<Base> {
  if (!head) return { reason: 'the repository has no commit yet' };
  const found = await forkPoint(objects, head, branches);
  const fork = { ...found, followsHead: found.commit?.id === head.id && !found.doubt };
  if (fork.commit?.tree !== tree || fork.doubt) return fork;
  const [parentId] = head.parents;
  // An uncommitted revert of the whole branch leaves no commit to fall back on.
  if (head.tree !== tree) return fork;
  if (!parentId) return { reason: 'there is no other work, so the last commit is judged, and it is the first' };
  const commit = await findCommit(objects, parentId);
  if (commit) return { ...fork, commit, reason: 'the parent of the last commit, as there is no other work to judge' };
  return {
    ...fork,
    doubt: { reason: 'This clone is too shallow to hold the parent of the last commit.', next: DEEPEN },
  };
}
