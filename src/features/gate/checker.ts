import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { type OpenChange, withWorkingTree } from '../../engine/open-change.ts';
import type { Snapshot } from '../../platform/git/snapshot.ts';
import { type Lock, tryLock } from '../../platform/lock.ts';
import { lowerPriority } from '../../platform/process/tree.ts';
import { withProject } from '../../services/project.ts';
import { hasMaps } from '../../services/selection/map-store.ts';
import { judgeWork, type Means, openWork } from './judge-work.ts';
import { isNewIn } from './notices.ts';
import { OpenCheck } from './open-checks.ts';
import type { Judged, Work } from './work.ts';

const POLL_MS = 100;
const RUNS_TESTS =
  'After each turn that changes code, the tests that it can reach run in a sandbox with no network. To stop that, set `gate: { runTests: false }` in readback.yaml.';

export interface Order extends Pick<Means, 'said' | 'runsTests' | 'asksWitness'> {
  home: string;
  check: string;
  work: Work;
  snapshot: Snapshot;
  /** From then on nobody waits for it. In milliseconds. */
  awaitedUntil: number;
}

/** Undefined when a later check has taken this one's place meanwhile. */
async function waitForLock(check: OpenCheck): Promise<Lock | undefined> {
  for (; check.isOpen; await sleep(POLL_MS)) {
    const lock = tryLock(join(dirname(check.path), 'lock'));
    if (lock) return lock;
  }
  return undefined;
}

/** Tests that cannot run here are news once a week. The journal has them as unknown each time. */
function forPerson({ project, settings }: OpenChange, judged: Judged): Judged {
  const checks = judged.report.checks.map((each) =>
    each.id === 'tests' ? { ...each, unknown: each.unknown.filter(({ reason }) => isNewIn(project, reason, 7)) } : each,
  );
  const hasRun = checks.some(({ id, examined }) => id === 'tests' && examined > 0);
  const notices = hasRun && settings.gate.runTests === 'auto' && isNewIn(project, RUNS_TESTS) ? [RUNS_TESTS] : [];
  return { ...judged, report: { ...judged.report, checks }, notices };
}

function judge({ home, work, snapshot, ...means }: Order, check: OpenCheck): Promise<Judged> {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM'])
    process.on(name, () => controller.abort(new Error(`it was ended by ${name}`)));
  return withProject({ cwd: work.root, home }, (project) => {
    // A first run goes on when a later check covers its turn, since that check needs the map that it leaves.
    const isNeeded = (): boolean => check.isOpen || (existsSync(project.stateFolder) && !hasMaps(project.stateFolder));
    setInterval(() => isNeeded() || controller.abort(), POLL_MS).unref();
    return withWorkingTree(project, async (objects, working) => {
      const opened = await openWork(project, objects, working, snapshot, work);
      return forPerson(opened, await judgeWork(opened, work, { ...means, signal: controller.signal }));
    });
  });
}

/** The whole life of the process that runs a turn's tests. It outlives the hook if it has to. */
export async function runCheck(order: Order): Promise<void> {
  const check = new OpenCheck(order.check);
  setTimeout(lowerPriority, Math.max(0, order.awaitedUntil - Date.now())).unref();
  let lock: Lock | undefined;
  try {
    lock = await waitForLock(check);
    if (lock) check.end({ version: 1, judged: await judge(order, check) });
  } catch (error) {
    check.end({ version: 1, fault: messageOf(error) });
  } finally {
    lock?.release();
  }
}
