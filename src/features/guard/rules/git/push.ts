import { fingerprint } from '../../../../core/fingerprint.ts';
import { count } from '../../../../core/words.ts';
import {
  commitOf,
  commitsOnlyIn,
  configIn,
  holdsChanges,
  type LoggedCommit,
  movesOf,
  type Ref,
  refsIn,
} from '../../../../platform/git/refs.ts';
import { aboutBranch, describeCommits, type Measured, together, unseen } from '../loss.ts';
import { earlierGit, type GitRule, type GitStep, gitHazard, makesRepository, operandsOf } from './call.ts';
import { branchOf, commitsThat, isDefaultBranch, lostCommits } from './commits.ts';
import { fromHead, type Head, headAt } from './earlier.ts';

/** One ref of the remote that a push may overwrite or delete. */
interface Update {
  /** Empty for a deletion. */
  from: string;
  /** A full name. */
  to: string;
}

interface Push {
  git: GitStep;
  root: string;
  remote: string;
  isKnownRemote: boolean;
  refs: Ref[];
  head: Head;
}

const FORCE = '-f --force --force-with-lease --mirror';
const MADE_HERE = /^(commit|rebase|cherry-pick|revert|am|merge|pull)\b(?!.*(\((start|finish|abort)\)|: Fast-forward))/;

/** The updates of a refspec that can lose something. */
function updatesOf(refspec: string, { git: { args }, refs, remote, head }: Push, prunes: boolean): Update[] {
  const [source = '', target] = (args.has('-d --delete') ? `:${refspec}` : refspec.replace(/^\+/, '')).split(':');
  const isForced = args.has(FORCE) || refspec.startsWith('+');
  const has = (name: string): boolean => refs.some((ref) => ref.name === name);
  if (source.includes('*')) {
    const [fromSpace = '', toSpace = ''] = [source, target ?? source].map((glob) => glob.split('*')[0]);
    const sent = refs
      .filter(({ name, pointsAt }) => name.startsWith(fromSpace) && !pointsAt)
      .map(({ name }) => ({ from: name, to: toSpace + name.slice(fromSpace.length) }));
    const pruned = refs
      .filter(({ name, pointsAt }) => prunes && name.startsWith(`refs/remotes/${remote}/`) && !pointsAt)
      .map(({ name }) => ({ from: '', to: `refs/heads/${branchOf(name)}` }))
      .filter(({ to }) => to.startsWith(toSpace) && !sent.some((update) => update.to === to));
    return [...(isForced ? sent : []), ...pruned];
  }
  const name = /^(HEAD|@)$/.test(target ?? source) ? head.branch : (target ?? source);
  if (!name || (source !== '' && !isForced)) return [];
  const isTag = has(`refs/tags/${name}`) && !has(`refs/heads/${name}`) && !has(`refs/remotes/${remote}/${name}`);
  const full = /^(heads|tags)\//.test(name) ? `refs/${name}` : `refs/${isTag ? 'tags' : 'heads'}/${name}`;
  return [{ from: source, to: name.startsWith('refs/') ? name : full }];
}

/** Whether this clone made the commits, and has since only amended or rebased the branch. */
async function isOwnRewrite({ root }: Push, branch: string, tip: string, dropped: LoggedCommit[]): Promise<boolean> {
  const [moves, ofHead] = await Promise.all([movesOf(root, branch), movesOf(root, 'HEAD')]);
  const made = new Set([...moves, ...ofHead].filter(({ action }) => MADE_HERE.test(action)).map(({ id }) => id));
  const since = moves
    .slice(
      0,
      Math.max(
        0,
        moves.findIndex(({ id }) => id === tip),
      ),
    )
    .map(({ action }) => action);
  const rewrites = since.some((action) => /^(commit \(amend\)|rebase|pull.*\(finish\))/.test(action));
  return rewrites && !since.some((action) => /^(reset|branch)/.test(action)) && dropped.every(({ id }) => made.has(id));
}

/** What the checked-out branch will be built on, after the steps before the push. */
function foreseen(head: Head, isDefault: boolean): string | undefined {
  let { revision } = head;
  let isOnNewCommit = false;
  for (const earlier of head.since) {
    const { verb, args } = earlier;
    const [target] = operandsOf(earlier);
    const goesBack = args.has('--hard') || (isDefault && /[~^]/.test(target ?? ''));
    if (verb === 'reset' && target && goesBack) revision = fromHead(target, { ...head, revision });
    if (isDefault && verb === 'rebase' && target) revision = fromHead(target, { ...head, revision });
    if (isDefault && verb === 'commit' && args.has('--amend') && !isOnNewCommit) revision &&= `${revision}~1`;
    isOnNewCommit ||= verb === 'commit';
  }
  return revision;
}

async function measureUpdate(push: Push, { from, to }: Update): Promise<Measured | undefined> {
  const { git, root, remote, refs, head } = push;
  const [name, isBranch] = [branchOf(to), to.startsWith('refs/heads/')];
  const isDefault = isBranch && isDefaultBranch(name, refs);
  const tracking = refs.find((ref) => isBranch && ref.name === `refs/remotes/${remote}/${name}`);
  const isHead = /^(HEAD|@)$/.test(from) || branchOf(from) === head.branch;
  const revision = isHead ? foreseen(head, isDefault) : from && fromHead(from, head);
  const next = revision ? await commitOf(root, revision) : undefined;
  const about = isBranch ? aboutBranch(name) : [];
  if (!tracking) {
    const isNewBranch = from !== '' && isBranch && push.isKnownRemote && !isDefault && !name.includes('$');
    if (isNewBranch) return undefined;
    return {
      says: `${from ? 'overwrites' : 'deletes'} the ${isBranch ? 'branch' : 'tag'} ${name} on ${remote}`,
      details: [],
      state: fingerprint(remote, to, next ?? null),
      unmeasured: `This clone has no record of what ${remote} holds there.`,
      about,
    };
  }
  const dropped = await commitsOnlyIn(root, [tracking.id], next ? [next] : []);
  if (next && (await holdsChanges(root, next, tracking.id, dropped))) return undefined;
  const local = isHead ? (head.branch ?? 'HEAD') : from;
  if (next && !isDefault && (await isOwnRewrite(push, local, tracking.id, dropped))) return undefined;
  const gone = [tracking.name, ...(isHead ? [`refs/heads/${head.branch}`] : [])];
  const lost = await lostCommits(git, root, tracking.id, gone, next);
  if (lost.length === 0 && !isDefault) return undefined;
  const drops =
    lost.length > 0
      ? `drops ${commitsThat(lost, `only on ${remote}`)}`
      : `drops ${count(dropped.length, 'commit')} from ${remote}/${name}`;
  return {
    says: from ? drops : `deletes the branch ${name} on ${remote}${lost.length > 0 ? `, which ${drops}` : ''}`,
    details: describeCommits(lost.length > 0 ? lost : dropped),
    state: fingerprint(tracking.name, tracking.id, next ?? null, lost.length),
    unmeasured: `Readback sees ${remote} as it was at the last fetch, and nothing that was pushed since.`,
    about,
  };
}

async function measure(git: GitStep, root: string): Promise<Measured | undefined> {
  const { args, step } = git;
  const [config, refs, head] = await Promise.all([
    configIn(root, '^(remote|branch|push)\\.'),
    refsIn(root),
    headAt(step, root),
  ]);
  const all = (key: string): string[] => config.filter(([name]) => name === key).map(([, value]) => value);
  const ofBranch = (key: string): string | undefined => all(`branch.${head.branch}.${key}`).at(-1);
  const [named, ...given] = operandsOf(git).filter((word, at) => word !== 'tag' || at === 0);
  const chosen = named ?? args.values('--repo')[0]?.text ?? ofBranch('pushremote') ?? all('remote.pushdefault').at(-1);
  const byUrl = config.find(([name, value]) => /^remote\..*\.url$/.test(name) && value === chosen)?.[0].slice(7, -4);
  const remote = byUrl ?? chosen ?? ofBranch('remote') ?? 'origin';
  const isKnownRemote = all(`remote.${remote}.url`).length > 0;
  // An address may hold a password.
  const push = { git, root, remote: remote.replace(/\/\/[^/@]*@/, '//'), isKnownRemote, refs, head };
  const mirrors = args.has('--mirror') || (given.length === 0 && all(`remote.${remote}.mirror`).includes('true'));
  const refspecs = [...given, ...(args.has('--tags') ? ['refs/tags/*'] : [])];
  const style = all('push.default').at(-1);
  if (mirrors) refspecs.push('+refs/heads/*');
  else if (args.has('--all --branches')) refspecs.push('refs/heads/*');
  if (refspecs.length === 0) refspecs.push(...all(`remote.${remote}.push`));
  if (refspecs.length === 0 && style === 'matching') refspecs.push('refs/heads/*');
  if (refspecs.length === 0)
    refspecs.push(style === 'upstream' && ofBranch('merge') ? `HEAD:${ofBranch('merge')}` : 'HEAD');
  const losses = [];
  for (const refspec of refspecs)
    for (const update of updatesOf(refspec.replace(/^(\+?):$/, '$1refs/heads/*'), push, mirrors || args.has('--prune')))
      losses.push(await measureUpdate(push, update));
  return together(losses);
}

export const overwritesRemote: GitRule = (git) => {
  const { verb, args, step } = git;
  if (verb !== 'push' || args.has('-n --dry-run')) return [];
  const isForced = args.has(`${FORCE} -d --delete --prune`) || operandsOf(git).some((word) => /^[+:]/.test(word));
  const terms = { rule: 'guard/overwrites-remote', may: 'drop commits from a remote', isRoutine: !isForced } as const;
  const isFromNewClone = isForced && earlierGit(step).some(makesRepository);
  const blind = unseen(step, `may ${terms.may}`, 'The repository that it pushes from does not exist yet.');
  return [gitHazard(git, terms, (root) => measure(git, root), isFromNewClone ? blind : undefined)];
};
