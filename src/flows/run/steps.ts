import { ReadbackError } from '../../core/errors.ts';
import type { MachineStep } from '../../core/run/protocol.ts';
import type { RunEvent, RunSpec, RunState } from '../../core/run/run.ts';
import { measureBaseline } from './baseline.ts';
import { judgeAttempt } from './judge.ts';
import { landWork, rebaseWork } from './land.ts';
import type { Site } from './pinned.ts';
import { attemptWork } from './work.ts';

async function eventOf(site: Site, spec: RunSpec, state: RunState, step: MachineStep): Promise<RunEvent> {
  switch (step.type) {
    case 'baseline':
      return { type: 'baseline', ...(await measureBaseline(site, spec)) };
    case 'work':
      return attemptWork(site, spec, state);
    case 'judge':
      return { type: 'judge', ...(await judgeAttempt(site, spec, state)) };
    case 'rebase':
      return { type: 'rebase', ...(await rebaseWork(site, spec, state, step.tip)) };
    case 'land':
      return { type: 'land', ...(await landWork(site, spec, step.tip, step.commit)) };
  }
}

/** Takes one step, from JSON to JSON. Each can be taken again after a crash, by any engine. */
export async function takeStep(site: Site, spec: RunSpec, state: RunState, step: MachineStep): Promise<RunEvent> {
  const started = performance.now();
  const event = await eventOf(site, spec, state, step).catch((error): RunEvent => {
    site.signal?.throwIfAborted();
    if (!(error instanceof ReadbackError)) throw error;
    return { type: 'fault', reason: error.message, next: '' };
  });
  return event.type === 'work' ? event : { ...event, seconds: (performance.now() - started) / 1000 };
}
