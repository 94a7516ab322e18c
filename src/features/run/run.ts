import { ReadbackError } from '../../core/errors.ts';
import { listOf } from '../../core/words.ts';
import { withOpenChange } from '../../engine/open-change.ts';
import { isAncestor } from '../../platform/git/commits.ts';
import { askGit } from '../../platform/git/git.ts';
import { endRequest } from '../../services/approvals/requests.ts';
import { type Project, type ProjectOptions, withProject } from '../../services/project.ts';
import { endStrayWorker } from '../../services/workers/index.ts';
import { discardWorktree } from './clean.ts';
import { checkedSubject, retitle } from './commit-message.ts';
import { type Definition, defineRuns } from './define.ts';
import { type Driving, driveRuns } from './drive.ts';
import { tidyCheckout } from './land.ts';
import { declined, isWorthRetrying, openRequest } from './person.ts';
import type { Cluster } from './protocol/run.ts';
import { StoredRun } from './store.ts';
import { SharedGit } from './temporal/shared-git.ts';
import { lockRun, type RunStatus, type RunView, viewOf } from './view.ts';
import { scratchOf } from './work.ts';

const CANCEL_WAIT_MS = 20_000;
/** Nothing more can come of these. Others hold work that a person may still want. */
const OVER: readonly RunStatus[] = ['merged', 'refused', 'blocked', 'rejected', 'cancelled'];

export interface RunOptions extends ProjectOptions, Driving {
  jobs?: number;
  /** Has Temporal drive the runs. */
  cluster?: Cluster;
  detach?: boolean;
  onNotice?(text: string): void;
}

const named = (project: Project, ids: readonly string[]): StoredRun[] =>
  [...new Set(ids)].map((id) => new StoredRun(project.journal(), id));

/** Those that Temporal drives are only followed. */
async function goOn(
  project: Project,
  runs: StoredRun[],
  options: RunOptions & { decline?: string },
): Promise<RunView[]> {
  const remote = runs.filter(({ spec }) => spec.temporal);
  if (remote.length > 0) await (await import('./temporal/follow.ts')).followRuns(project, remote, options);
  await driveRuns(
    project,
    runs.filter((run) => !remote.includes(run)),
    options.jobs ?? 1,
    options,
  );
  return runs.map((run) => viewOf(project, run));
}

export function startRuns(options: RunOptions & Definition): Promise<RunView[]> {
  return withProject(options, async (project) => {
    const base = await askGit(project.repository.root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
    const { specs, notices } = await withOpenChange(
      project,
      (opened) => defineRuns(opened, { ...options, isRemote: options.cluster !== undefined }),
      { base },
    );
    for (const notice of notices) options.onNotice?.(notice);
    const journal = project.journal();
    const runs = options.cluster
      ? await (await import('./temporal/submit.ts')).submitRuns(project, options.cluster, specs, options)
      : journal.transaction(() => specs.map((spec) => StoredRun.begin(journal, spec)));
    return options.detach ? runs.map((run) => viewOf(project, run)) : goOn(project, runs, options);
  });
}

export interface Resuming extends RunOptions {
  /** A no to a proposal, or the words with which verified work goes back. */
  decline?: string;
  /** No agent could have sent `decline`. */
  isFromPerson?: boolean;
  subject?: string;
}

function onlyOne(runs: StoredRun[], flag: string): StoredRun {
  const [run, other] = runs;
  if (run && !other) return run;
  throw new ReadbackError(
    run
      ? `${flag} is for one run. Name one of ${listOf(
          runs.map(({ spec }) => spec.id),
          5,
        )}.`
      : `No run here waits for an answer, so ${flag} has nothing to act on. \`readback run --list\` lists them.`,
  );
}

/** With no id, every run of this checkout that can go on. */
export function resumeRuns(ids: string[], options: Resuming): Promise<RunView[]> {
  const { decline, subject, isFromPerson = false } = options;
  return withProject(options, async (project) => {
    const journal = project.journal();
    if (options.cluster && ids.length > 0)
      await (await import('./temporal/submit.ts')).adoptRuns(project, options.cluster, ids, options);
    const isOpen = (run: StoredRun): boolean =>
      run.spec.checkout === project.repository.root &&
      (decline === undefined && subject === undefined
        ? run.next.type !== 'end' || run.state.isUntold === true || isWorthRetrying(journal, run)
        : run.next.type === 'answer' || run.next.type === 'approve');
    const found = ids.length > 0 ? named(project, ids) : StoredRun.list(journal).filter(isOpen).reverse();
    // Without an id, a no goes to a proposal before it goes to verified work.
    const proposing =
      ids.length === 0 && decline !== undefined ? found.filter(({ next }) => next.type === 'answer') : [];
    const runs = proposing.length > 0 ? proposing : found;
    if (subject !== undefined) await retitle(project, onlyOne(runs, '--subject'), checkedSubject(subject));
    if (decline !== undefined) {
      const run = onlyOne(runs, '--decline');
      const event = await declined(journal, run, decline, isFromPerson);
      if (!run.spec.temporal) run.save(event);
    }
    for (const run of runs) if (run.state.isUntold) run.save({ type: 'news', isUntold: false });
    return goOn(project, runs, options);
  });
}

/** For `approve`. A script that goes on with `run --resume` is told of the merge there too. */
export function mergeApproved(id: string, options: RunOptions): Promise<RunView> {
  return withProject(options, async (project) => {
    const run = new StoredRun(project.journal(), id);
    await driveRuns(project, [run], 1, options);
    if (run.state.landed) run.save({ type: 'news', isUntold: true });
    return viewOf(project, run);
  });
}

/** Newest first. */
export function listRuns(ids: string[], options: ProjectOptions): Promise<RunView[]> {
  return withProject(options, (project) =>
    (ids.length > 0 ? named(project, ids) : StoredRun.list(project.journal())).map((run) => viewOf(project, run)),
  );
}

async function cancel(project: Project, run: StoredRun): Promise<RunView> {
  const journal = project.journal();
  const { spec, next } = run;
  if (spec.temporal && !run.state.landed) {
    await (await import('./temporal/follow.ts')).followRuns(project, [run], { cancel: true });
    if (run.state.isCancelled) return viewOf(project, run);
  }
  if (next.type === 'land' && !spec.temporal) await tidyCheckout(project, spec.branch);
  // A kill may have come between the merge and its record.
  const isOnBranch =
    next.type === 'land' && (await isAncestor(project.repository.root, next.commit, `refs/heads/${spec.branch}`));
  journal.transaction(() => {
    run.catchUp();
    const landed = run.state.landed ?? (isOnBranch ? next.commit : undefined);
    if (landed) throw new ReadbackError(`${spec.id} is merged already. \`git revert ${landed}\` takes it back.`);
    const request = openRequest(journal, run);
    if (request) endRequest(journal, request, 'revoked');
    run.save({ type: 'cancel' });
  });
  lockRun(project, spec.id, CANCEL_WAIT_MS)?.release();
  endStrayWorker(scratchOf({ project }, spec.id));
  run.catchUp();
  return viewOf(project, run);
}

/** Ends the worker, and keeps its work until the run is cleaned. */
export function cancelRuns(ids: string[], options: ProjectOptions): Promise<RunView[]> {
  return withProject(options, (project) => Promise.all(named(project, ids).map((run) => cancel(project, run))));
}

/** With no id, every run that is over. */
export function cleanRuns(ids: string[], options: ProjectOptions): Promise<RunView[]> {
  return withProject(options, async (project) => {
    const isOver = (run: StoredRun): boolean =>
      run.next.type === 'end' && OVER.includes(run.next.ending) && !isWorthRetrying(project.journal(), run);
    const runs =
      ids.length > 0
        ? named(project, ids)
        : StoredRun.list(project.journal()).filter((run) => isOver(run) && !run.state.isCleaned);
    const open = runs.find((run) => !isOver(run))?.spec.id;
    if (open)
      throw new ReadbackError(
        `${open} can still go on, and cleaning would lose its work. Run \`readback run --cancel ${open}\` first.`,
      );
    for (const run of runs) {
      const { id, temporal } = run.spec;
      if (temporal && !run.state.isCleaned) await (await SharedGit.open(project, temporal.remote)).drop(id);
      await discardWorktree(project, run);
    }
    return runs.map((run) => viewOf(project, run));
  });
}
