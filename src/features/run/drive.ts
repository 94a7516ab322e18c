import { isRunByAgent } from '../../services/approvals/presence.ts';
import { endRequest, type Request, recordApproval } from '../../services/approvals/requests.ts';
import type { Project } from '../../services/project.ts';
import { discardWorktree } from './clean.ts';
import { checkedSubject, retitle } from './commit-message.ts';
import { liveLog } from './live-log.ts';
import { askPerson, declined, isWorthRetrying } from './person.ts';
import type { LiveEvent } from './pinned.ts';
import { blocksOf } from './protocol/protocol.ts';
import { takeStep } from './steps.ts';
import type { StoredRun } from './store.ts';
import { lockRun, type RunView, viewOf } from './view.ts';

const CANCEL_POLL_MS = 300;
/** Others take the lock for an instant, to see whether a run is being driven. */
const LOCK_WAIT_MS = 200;

export interface Driving {
  signal?: AbortSignal;
  onLive?(id: string, event: LiveEvent): void;
  /** A person at a terminal, who is shown the run and asked. */
  ask?(view: RunView): Promise<Decision | undefined>;
}

export type Decision = { is: 'accept' | 'reject' } | { is: 'send-back' | 'retitle'; text: string };

async function carryOut(project: Project, run: StoredRun, request: Request, decision: Decision): Promise<void> {
  const journal = project.journal();
  if (decision.is === 'accept') recordApproval(journal, request, 'terminal');
  else if (decision.is === 'send-back') run.save(await declined(journal, run, decision.text, true));
  else if (decision.is === 'retitle') await retitle(project, run, checkedSubject(decision.text));
  else {
    endRequest(journal, request, 'revoked');
    run.save({ type: 'cancel' });
  }
}

async function takeSteps(
  project: Project,
  run: StoredRun,
  { signal, onLive }: Driving,
  cancelled: AbortSignal,
): Promise<Request | undefined> {
  const { spec, state } = run;
  let log: ((event: LiveEvent) => void) | undefined;
  const context = {
    project,
    signal: signal ? AbortSignal.any([signal, cancelled]) : cancelled,
    onLive(event: LiveEvent): void {
      log ??= liveLog(project, spec.id);
      log(event);
      onLive?.(spec.id, event);
    },
  };
  for (let step = run.next; step.type !== 'end'; step = run.next) {
    context.signal.throwIfAborted();
    if (step.type === 'answer' || step.type === 'approve') {
      const request = askPerson(project.journal(), run);
      if (request) return request;
      continue;
    }
    const event = await takeStep(context, spec, state, step);
    run.save(event);
    if (event.type === 'judge') {
      const blocks = state.attempts.slice(-1).flatMap(blocksOf);
      const rules = [...new Set(blocks.map(({ rule }) => rule))].join(', ');
      context.onLive({
        kind: 'step',
        text: `Attempt ${state.attempts.length}: ${event.verdict.verdict}${rules && ` (${rules})`}`,
      });
    }
  }
  if (state.landed || (state.attempts.length === 0 && !state.fault && !state.isCancelled))
    await discardWorktree(project, run);
  return undefined;
}

/** Takes a run as far as it goes without a person, and gives the request that it then waits on. */
async function driveRun(project: Project, run: StoredRun, driving: Driving): Promise<Request | undefined> {
  const lock = lockRun(project, run.spec.id, LOCK_WAIT_MS);
  if (!lock) return undefined;
  const cancelling = new AbortController();
  const poll = setInterval(() => {
    run.catchUp();
    if (run.state.isCancelled) cancelling.abort();
  }, CANCEL_POLL_MS);
  try {
    run.catchUp();
    if (isWorthRetrying(project.journal(), run)) run.save({ type: 'retry' });
    return await takeSteps(project, run, driving, cancelling.signal);
  } catch (error) {
    if (!cancelling.signal.aborted) throw error;
    return undefined;
  } finally {
    clearInterval(poll);
    lock.release();
  }
}

/** Works side by side. Then the person is asked about one run at a time, and merges happen one at a time. */
export async function driveRuns(project: Project, runs: StoredRun[], jobs: number, driving: Driving): Promise<void> {
  const waiting = new Map<StoredRun, Request | undefined>();
  const drain = async (queue: StoredRun[]): Promise<void> => {
    for (let run = queue.shift(); run; run = queue.shift()) waiting.set(run, await driveRun(project, run, driving));
  };
  const merging = runs.filter(({ state, next }) => state.isApproved || next.type === 'approve');
  const working = runs.filter((run) => !merging.includes(run));
  const lanes = [drain(merging), ...Array.from({ length: Math.min(jobs, working.length) }, () => drain(working))];
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  for (const run of driving.ask && !isRunByAgent() ? runs : []) {
    let request = waiting.get(run);
    while (request) {
      const decision = await driving.ask?.(viewOf(project, run));
      if (!decision) break;
      await carryOut(project, run, request, decision);
      request = await driveRun(project, run, driving);
    }
  }
}
