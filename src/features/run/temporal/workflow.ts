import {
  ActivityCancellationType,
  allHandlersFinished,
  CancellationScope,
  type ChildWorkflowHandle,
  condition,
  defineQuery,
  defineSignal,
  defineUpdate,
  isCancellation,
  proxyActivities,
  proxyLocalActivities,
  rootCause,
  setHandler,
  sleep,
  startChild,
} from '@temporalio/workflow';
import type { ScopeRule } from '../../../checks/scope/rules.ts';
import {
  advanceRun,
  blocksOf,
  type MachineStep,
  mayRetry,
  nextRunStep,
  type RunStep,
  replayRun,
} from '../protocol/protocol.ts';
import type { RunEvent, RunState } from '../protocol/run.ts';
import { forWorker } from '../protocol/travel.ts';
import { type Activities, type Order, type Progress, queueOf, type Role } from './order.ts';

// It runs in Temporal's sandbox, and holds no rule of its own. Recorded histories must replay on it: see `patched`.

const STAYS_OPEN = '14 days';
const LONGEST_WAIT_FOR_TURN_MS = 300_000;
const RETRY = { maximumAttempts: 10, maximumInterval: '1 minute' } as const;

const release = defineSignal('release');

/** Its id is the branch's, and Temporal lets one workflow have an id at a time. It ends with its parent. */
export async function readbackMergeTurn(): Promise<void> {
  let isReleased = false;
  setHandler(release, () => {
    isReleased = true;
  });
  await condition(() => isReleased);
}

async function takeTurn({ queue, spec }: Order): Promise<ChildWorkflowHandle<typeof readbackMergeTurn>> {
  for (let waited = 0; ; ) {
    try {
      return await startChild(readbackMergeTurn, { workflowId: `${queue}-merge-${spec.branch}` });
    } catch (error) {
      if ((error as Error).name !== 'WorkflowExecutionAlreadyStartedError') throw error;
      const pause = Math.ceil(Math.min(LONGEST_WAIT_FOR_TURN_MS, 500 + waited / 20) * (0.5 + Math.random()));
      waited += pause;
      await sleep(pause);
    }
  }
}

function activitiesFor({ queue }: Order, role: Role): Activities {
  return proxyActivities<Activities>({
    taskQueue: queueOf(queue, role),
    // Each step bounds its own time. A machine that is gone shows by its heartbeat.
    startToCloseTimeout: '8 days',
    heartbeatTimeout: '30 seconds',
    cancellationType: ActivityCancellationType.WAIT_CANCELLATION_COMPLETED,
    retry: RETRY,
  });
}

async function take(order: Order, state: RunState, step: MachineStep, waivers: string[]): Promise<RunEvent> {
  const { spec, workerContract } = order;
  const judging = (): Promise<RunEvent> => activitiesFor(order, 'judge').takeStep({ spec, state, step, waivers });
  try {
    if (step.type === 'land') return await CancellationScope.nonCancellable(judging);
    if (step.type !== 'work') return await judging();
    const contract = { text: workerContract, path: spec.contract.path };
    return await activitiesFor(order, 'work').takeStep({
      spec: { ...spec, contract },
      state: forWorker(state),
      step,
      waivers: [],
    });
  } catch (error) {
    if (isCancellation(error)) throw error;
    const reason = `The step "${step.type}" failed on every try: ${rootCause(error)}`;
    return { type: 'fault', reason, next: "Check the workers' output and the git remote." };
  }
}

/** Only what a person may still act on keeps a workflow open. Any other block is a result. */
function staysOpen(step: RunStep, { attempts }: RunState): boolean {
  if (step.type !== 'end' || !mayRetry(step.ending)) return false;
  const blocks = attempts.slice(-1).flatMap(blocksOf);
  return step.ending !== 'rejected' || blocks.every(({ rule }) => rule === ('scope/red-zone' satisfies ScopeRule));
}

export async function readbackRun(order: Order): Promise<void> {
  const { spec } = order;
  const state = replayRun(spec, []);
  const events: RunEvent[] = [];
  const waivers: string[] = [];
  const next = (): RunStep => nextRunStep(spec, state);
  const record = (event: RunEvent): void => {
    advanceRun(spec, state, event);
    events.push(event);
  };
  const { checkApproval } = proxyLocalActivities<Activities>({
    startToCloseTimeout: '2 minutes',
    retry: { maximumAttempts: 3 },
  });

  setHandler(defineQuery<Progress, [number]>('progress'), (after) => ({ spec, events: events.slice(after) }));
  // Each update gives the reason why it changed nothing, or null.
  setHandler(defineUpdate<string | null, [string]>('approve'), async (signed) => {
    const seen = events.length;
    const checked = await checkApproval(spec, state, signed);
    if ('flaw' in checked) return checked.flaw;
    if (checked.isWaiver) waivers.push(signed);
    else if (events.length !== seen) return 'the run has moved on';
    else record(checked.event);
    return null;
  });
  setHandler(defineUpdate<string | null, [string]>('decline'), (text) => {
    if (next().type !== 'answer') return 'no proposal waits';
    record({ type: 'answer', isApproved: false, text: text || undefined });
    return null;
  });
  // Whoever reaches Temporal can send this, so the words are never taken for the person's.
  setHandler(defineUpdate<string | null, [string]>('send-back'), (text) => {
    if (next().type !== 'approve') return 'no verified work waits';
    record({ type: 'send-back', text, isFromPerson: false });
    return null;
  });
  setHandler(defineUpdate<string | null, []>('retry'), () => {
    if (!staysOpen(next(), state)) return 'there is no step to take again';
    record({ type: 'retry' });
    return null;
  });

  let turn: ChildWorkflowHandle<typeof readbackMergeTurn> | undefined;
  try {
    for (let step = next(); step.type !== 'end' || staysOpen(step, state); step = next()) {
      const seen = events.length;
      const isMerging = step.type === 'land' || step.type === 'rebase';
      if (isMerging) turn ??= await takeTurn(order);
      else if (turn) await turn.signal(release);
      if (!isMerging) turn = undefined;
      if (step.type === 'answer' || step.type === 'approve') await condition(() => events.length > seen);
      else if (step.type !== 'end') record(await take(order, state, step, waivers));
      else if (!(await condition(() => events.length > seen, STAYS_OPEN))) break;
    }
  } catch (error) {
    if (!isCancellation(error)) throw error;
    if (!state.landed) record({ type: 'cancel' });
  }
  await CancellationScope.nonCancellable(async () => {
    await turn?.signal(release);
    // The merge has happened, whatever becomes of the refs.
    if (state.landed)
      await activitiesFor(order, 'judge')
        .dropCommits(spec)
        .catch(() => {});
    await condition(allHandlersFinished);
  });
}
