import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { findProgram, obstacleToRunning, withoutCaller } from '../../agents/model/program.ts';
import type { WorkOrder, WorkOutcome } from '../../agents/worker/work.ts';
import type { Worker } from '../../agents/worker/worker-process.ts';
import { treeFileIn, WorkerProcess } from '../../agents/worker/worker-process.ts';
import { messageOf } from '../../core/errors.ts';
import type { CommandSeat, SeatSettings } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';
import { inCode } from '../../core/words.ts';
import { endRecordedTree } from '../../platform/process/orphan-killer.ts';
import { acpWorker } from './acp/index.ts';
import { agentWorker } from './agent.ts';

const NO_TOOLS: Unknown = {
  reason: 'is a model API, which has no tools to work with',
  next: 'Choose a seat with agent, acp or command.',
};

function commandWorker({ command: [program = '', ...args] }: CommandSeat): Worker {
  return {
    // Arguments may hold a key.
    description: `the command ${inCode(program)}, without the guard`,
    program,
    work(path, child) {
      const say = (line: string): void => child.say(line);
      return child.run([path, ...args], { onLine: say, onErrorLine: say });
    },
  };
}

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
  const child = new WorkerProcess(order, withoutCaller());
  try {
    const [worker, obstacle] = [workerFor(order.seat), obstacleToWork(order.seat, order.root)];
    if (!worker || obstacle) throw new Error(`it ${obstacle?.reason}. ${obstacle?.next}`);
    for (const folder of [order.scratchFolder, dirname(order.reportFile)])
      mkdirSync(folder, { recursive: true, mode: 0o700 });
    child.guardLog.clear();
    return await child.finish(await worker.work(findProgram(worker.program, order.root) ?? worker.program, child));
  } catch (error) {
    order.signal?.throwIfAborted();
    const notice = await child.mask(`The worker could not run: ${messageOf(error)}`);
    return { ending: 'failed', seconds: (performance.now() - started) / 1000, notice };
  }
}

/** Ends what is left of a worker whose Readback was killed. */
export function endStrayWorker(scratchFolder: string): void {
  endRecordedTree(treeFileIn(scratchFolder));
}
