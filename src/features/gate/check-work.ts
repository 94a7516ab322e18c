import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Outcome, Skipped } from '../../checks/check.ts';
import { findClaims } from '../../checks/claims/find.ts';
import { duration } from '../../core/words.ts';
import type { OpenChange } from '../../engine/open-change.ts';
import { checkerPath } from '../../platform/package-files.ts';
import { startOf } from '../../platform/process/tree.ts';
import { whyNotSealedHere } from '../../services/sandbox/places/open.ts';
import { gateWait } from '../../services/settings/settings.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Order } from './checker.ts';
import { judgeWork } from './judge-work.ts';
import { checksFolder, OpenCheck, type OpenChecks } from './open-checks.ts';
import { isKnownSlow } from './slow-suite.ts';
import type { Judged, Said, Work } from './work.ts';

export interface Occasion {
  checks: OpenChecks;
  said?: Said;
  /** The person asked for no test runs. */
  skipsTests: boolean;
  /** A check of this very tree is still at work. */
  isBeingChecked?: boolean;
  /** When the hook began, and the most that it may wait whatever the settings say. In milliseconds. */
  since: number;
  mostWait: number;
  signal: AbortSignal;
}

const BANNED = 'As you asked, no tests are run in this conversation. Write "run the tests" to end that.';

function noAnswer(summary: string, reason: string, next: string): Outcome {
  return { summary, examined: 0, findings: [], unknown: [{ reason, next }] };
}

const STILL_RUNNING = noAnswer(
  'still running',
  'The check had not finished when the agent went on.',
  'It goes on in the background, and its verdict follows in `readback log`.',
);

/** Undefined where they may run. `false` is for what needs no word in the verdict. */
function whyNoTests(opened: OpenChange, { skipsTests }: Occasion): Outcome | Skipped | false | undefined {
  const { gate, tests } = opened.settings;
  if (gate.runTests === false || tests === false) return false;
  const unsealed = gate.runTests === 'auto' ? whyNotSealedHere(opened.settings) : undefined;
  if (unsealed) return { skipped: `gate.runTests is auto, and ${unsealed}` };
  if (skipsTests) return { skipped: 'the person asked for no test runs' };
  if (!isKnownSlow(opened)) return undefined;
  const reason = `The tests were not run, as they lately took longer than ${duration(gate.budgetSeconds)}.`;
  return noAnswer('not run', reason, 'Run `readback verify` once, or raise gate.budget.');
}

/** Undefined if it does not end in time. It then goes on by itself. */
async function inOwnProcess(order: Omit<Order, 'check'>, { checks, signal }: Occasion): Promise<Judged | undefined> {
  const check = new OpenCheck(join(checksFolder(order.home, order.work.root), randomUUID()));
  const child = spawn(process.execPath, [checkerPath], {
    cwd: '/',
    detached: true,
    stdio: ['pipe', 'ignore', 'ignore'],
  });
  const exit = once(child, 'exit');
  if (child.pid === undefined) await exit;
  check.start(order.work, child.pid ?? 0, startOf(child.pid ?? 0));
  checks.add(check);
  child.stdin.on('error', () => {}).end(JSON.stringify({ ...order, check: check.path }));
  const waiting = new AbortController();
  const late = sleep(order.awaitedUntil - Date.now(), 'late', { signal: AbortSignal.any([signal, waiting.signal]) });
  const first = await Promise.race([exit, late]).finally(() => {
    waiting.abort();
    child.unref();
  });
  if (first === 'late' && !check.hasEnded) return undefined;
  const { judged, fault = 'the process that runs the tests ended without an answer' } = check.ending();
  checks.remove(check);
  if (!judged) throw new Error(fault);
  return judged;
}

/** The verdict on some work, as far as it can be had within the wait. */
export async function checkWork(opened: OpenChange, work: Work, occasion: Occasion): Promise<Judged> {
  const { said, isBeingChecked, signal } = occasion;
  const { project, settings, taken } = opened;
  const changesCode = work.change.files.some(({ path }) => roleOf(path) !== 'prose');
  const claimsTests = findClaims(said?.claims ?? '').some(({ kind }) => kind.startsWith('test'));
  const whyNot = isBeingChecked ? STILL_RUNNING : (changesCode || claimsTests) && whyNoTests(opened, occasion);
  const runsTests = whyNot === undefined;
  const asksWitness =
    settings.gate.witness && said !== undefined && !said.isElsewhere && work.change.files.length > 0 && !isBeingChecked;
  if ((runsTests || asksWitness) && taken.snapshot) {
    const awaitedUntil = occasion.since + Math.min(gateWait(settings) * 1000, occasion.mostWait);
    const order = {
      home: project.stateHome,
      work,
      snapshot: taken.snapshot,
      said,
      runsTests,
      asksWitness,
      awaitedUntil,
    };
    const judged = await inOwnProcess(order, occasion);
    if (judged) return judged;
  }
  const instead = runsTests || asksWitness ? STILL_RUNNING : whyNot || undefined;
  // The full verdict may have come in meanwhile, and must stay the latest.
  const records = (): boolean =>
    !occasion.checks.all().some((each) => each.hasEnded && each.started().work?.change.tree === work.change.tree);
  const judged = await judgeWork(opened, work, {
    said,
    runsTests: false,
    asksWitness: false,
    instead,
    records,
    signal,
  });
  // Why the tests gave no answer is for the journal: the person has heard it, or will hear their result.
  const checks = judged.report.checks.map((each) => (each.id === 'tests' ? { ...each, unknown: [] } : each));
  const isBanned = occasion.skipsTests && instead !== undefined && 'skipped' in instead;
  return {
    ...judged,
    report: { ...judged.report, checks },
    isUnfinished: instead !== undefined && 'unknown' in instead,
    notices: isBanned ? [BANNED] : [],
  };
}
