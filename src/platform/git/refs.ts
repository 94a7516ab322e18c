import { askGit, git, gitBytes, splitRecords, tryGit } from './git.ts';

export interface Ref {
  name: string;
  id: string;
  /** For a symbolic ref, such as `refs/remotes/origin/HEAD`. */
  pointsAt: string;
}

export interface LoggedCommit {
  id: string;
  subject: string;
  isMerge: boolean;
}

export interface RefMove {
  id: string;
  seconds: number;
  /** Such as `commit (amend): Subject`. */
  action: string;
}

/** Changes are looked for in this many commits at most. */
const MOST_COMPARED = 300;

const linesOf = (text: string | undefined): string[] => (text ? text.split('\n') : []);

export async function refsIn(root: string): Promise<Ref[]> {
  const listing = await git(root, ['for-each-ref', '--format=%(refname) %(objectname) %(symref)']);
  return linesOf(listing).map((line) => {
    const [name = '', id = '', pointsAt = ''] = line.split(' ');
    return { name, id, pointsAt };
  });
}

export function commitOf(root: string, revision: string): Promise<string | undefined> {
  return askGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${revision}^{commit}`]);
}

export async function currentBranch(root: string): Promise<string | undefined> {
  return (await askGit(root, ['symbolic-ref', '--quiet', 'HEAD']))?.replace('refs/heads/', '');
}

/** The commits that `tips` reach and `others` do not, newest first. */
export async function commitsOnlyIn(root: string, tips: string[], others: string[]): Promise<LoggedCommit[]> {
  if (tips.length === 0) return [];
  const input = [...tips, ...others.map((id) => `^${id}`), ''].join('\n');
  const listing = await git(root, ['log', '--stdin', '--no-show-signature', '--format=%H%x00%P%x00%s'], { input });
  return linesOf(listing).map((line) => {
    const [id = '', parents = '', subject = ''] = line.split('\0');
    return { id, subject, isMerge: parents.includes(' ') };
  });
}

/** By commit, an id of its change that survives a rebase. */
async function patchIds(root: string, commits: string[]): Promise<Map<string, string>> {
  const input = commits.map((commit) => `${commit}\n`).join('');
  const patches = await gitBytes(root, ['diff-tree', '--stdin', '--root', '-p', '--full-index', '-U0'], { input });
  const pairs = linesOf(await git(root, ['patch-id', '--stable'], { input: patches })).map((line) => line.split(' '));
  return new Map(pairs.map(([patch = '', commit = '']) => [commit, patch]));
}

/** Whether `keeper` holds all the changes of `commits`, which lead to `tip`: rebased, picked, reworded or squashed. */
export async function holdsChanges(
  root: string,
  keeper: string,
  tip: string,
  commits: LoggedCommit[],
): Promise<boolean> {
  const own = commits.filter(({ isMerge }) => !isMerge).map(({ id }) => id);
  if (own.length === 0) return true;
  const base = await askGit(root, ['merge-base', keeper, tip]);
  if (!base || own.length > MOST_COMPARED) return false;
  const changedFrom = async (from: string): Promise<string[]> =>
    splitRecords(await git(root, ['diff-tree', '-r', '-z', '--name-only', from, tip]));
  const [changed, different] = await Promise.all([changedFrom(base), changedFrom(keeper).then((all) => new Set(all))]);
  if (changed.length === 0) return false;
  if (!changed.some((path) => different.has(path))) return true;
  const range = ['--literal-pathspecs', 'rev-list', '--no-merges', `-${MOST_COMPARED}`, `${base}..${keeper}`];
  const theirs = linesOf(await git(root, [...range, '--', ...changed.slice(0, 200)]));
  if (theirs.length === 0) return false;
  const [held, each, whole] = await Promise.all([
    patchIds(root, theirs).then((ids) => new Set(ids.values())),
    patchIds(root, own),
    patchIds(root, [`${tip} ${base}`]),
  ]);
  return held.has(whole.get(tip) ?? '') || own.every((id) => held.has(each.get(id) ?? ''));
}

/** A ref's reflog, newest first. */
export async function movesOf(root: string, ref: string, most: number = -1): Promise<RefMove[]> {
  const format = ['--no-show-signature', '--date=unix', '--format=%H%x00%gd%x00%gs'];
  const listing = await askGit(root, ['log', '-g', `--max-count=${most}`, ...format, ref, '--']);
  return linesOf(listing).map((line) => {
    const [id = '', selector = '', action = ''] = line.split('\0');
    return { id, seconds: Number(/\{(\d+)\}$/.exec(selector)?.[1]), action };
  });
}

/** The ids of the commits that some reflog names. */
export async function loggedTips(root: string): Promise<string[]> {
  return [...new Set(linesOf(await askGit(root, ['rev-list', '--no-walk', '--reflog'])))];
}

/** The ids of the commits that neither a ref nor a reflog leads to. */
export async function danglingTips(root: string): Promise<string[]> {
  const { stdout } = await tryGit(root, ['fsck', '--connectivity-only', '--no-progress']);
  return [...stdout.toString().matchAll(/^dangling commit (\w+)/gm)].map(([, id = '']) => id);
}

/** Every value of the settings whose names match, in the order in which git reads them. */
export async function configIn(root: string, names: string): Promise<[name: string, value: string][]> {
  const { stdout } = await tryGit(root, ['config', '-z', '--get-regexp', names]);
  return splitRecords(stdout.toString()).map((record) => {
    const [name = '', ...value] = record.split('\n');
    return [name, value.length > 0 ? value.join('\n') : 'true'];
  });
}
