import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf } from '../../core/errors.ts';
import type { SeatSettings } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';
import type { WorkOrder, WorkOutcome } from '../../core/work.ts';
import { findProgram, obstacleToRunning } from '../seats/program.ts';
import { endRecordedTree } from '../warden.ts';
import { acpWorker } from './acp/index.ts';
import { agentWorker } from './agents/index.ts';
import { commandWorker } from './command.ts';
import { Shift, treeFileIn } from './shift.ts';
import type { Worker } from './worker.ts';

const NO_TOOLS: Unknown = {
  reason: 'is a model API, which has no tools to work with',
  next: 'Choose a seat with agent, acp or command.',
};

function workerFor(seat: SeatSettings): Worker | undefined {
  if ('command' in seat) return commandWorker(seat);
  if ('acp' in seat) return acpWorker(seat);
  return 'agent' in seat ? agentWorker(seat) : undefined;
}

export function describeWorker(seat: SeatSettings): string {
  return workerFor(seat)?.description ?? 'a model API, which cannot work';
}

/** Its `reason` goes on from the seat's name. */
export function obstacleToWork(seat: SeatSettings, root: string): Unknown | undefined {
  const worker = workerFor(seat);
  if (!worker) return NO_TOOLS;
  try {
    return obstacleToRunning([worker.program], root, []) ?? worker.obstacle?.(root);
  } catch (error) {
    return { reason: 'has settings that cannot be read', next: messageOf(error) };
  }
}

/** Has a worker carry out an order, and leaves none of its processes behind. Rejects only when aborted. */
export async function work(order: WorkOrder): Promise<WorkOutcome> {
  order.signal?.throwIfAborted();
  const started = performance.now();
  const shift = new Shift(order);
  try {
    const [worker, obstacle] = [workerFor(order.seat), obstacleToWork(order.seat, order.root)];
    if (!worker || obstacle) throw new Error(`it ${obstacle?.reason}. ${obstacle?.next}`);
    for (const folder of [order.scratchFolder, dirname(order.reportFile)])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    shift.guardLog.clear();
    return await shift.finish(await worker.work(findProgram(worker.program, order.root) ?? worker.program, shift));
  } catch (error) {
    order.signal?.throwIfAborted();
    const notice = await shift.mask(`The worker could not run: ${messageOf(error)}`);
    return { ending: 'failed', seconds: (performance.now() - started) / 1000, notice };
  }
}

/** Ends what is left of a worker whose Readback was killed. */
export function endStrayWorker(scratchFolder: string): void {
  endRecordedTree(treeFileIn(scratchFolder));
}
