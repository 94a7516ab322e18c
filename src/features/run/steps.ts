import { ReadbackError } from '../../core/errors.ts';
import { measureBaseline } from './baseline.ts';
import { judgeAttempt } from './judge.ts';
import { landWork, rebaseWork } from './land.ts';
import type { StepContext } from './pinned.ts';
import type { MachineStep } from './protocol/protocol.ts';
import type { RunEvent, RunSpec, RunState } from './protocol/run.ts';
import { attemptWork } from './work.ts';

async function eventOf(context: StepContext, spec: RunSpec, state: RunState, step: MachineStep): Promise<RunEvent> {
  switch (step.type) {
    case 'baseline':
      return { type: 'baseline', ...(await measureBaseline(context, spec)) };
    case 'work':
      return attemptWork(context, spec, state);
    case 'judge':
      return { type: 'judge', ...(await judgeAttempt(context, spec, state)) };
    case 'rebase':
      return { type: 'rebase', ...(await rebaseWork(context, spec, state, step.tip)) };
    case 'land':
      return { type: 'land', ...(await landWork(context, spec, step.tip, step.commit)) };
  }
}

/** Takes one step, from JSON to JSON. Each can be taken again after a crash, by any engine. */
export async function takeStep(
  context: StepContext,
  spec: RunSpec,
  state: RunState,
  step: MachineStep,
): Promise<RunEvent> {
  const started = performance.now();
  const event = await eventOf(context, spec, state, step).catch((error): RunEvent => {
    context.signal?.throwIfAborted();
    if (!(error instanceof ReadbackError)) throw error;
    return { type: 'fault', reason: error.message, next: '' };
  });
  return event.type === 'work' ? event : { ...event, seconds: (performance.now() - started) / 1000 };
}
