import type { Claim, ClaimKind, ClaimStatus } from '../../core/claim.ts';
import { findClaims } from './find.ts';
import { holdAgainstRuns, holdAlreadyFailing } from './hold-runs.ts';
import { type Holding, isAfter, onRun, withoutRun } from './holding.ts';
import type { Ledger } from './ledger.ts';
import { disclosesFailure } from './retraction.ts';
import type { RunKind } from './run.ts';

const WORST_FIRST: readonly ClaimStatus[] = ['contradicted', 'stale', 'unverified', 'supported'];

/** A run of another kind can bear a claim out, as `tsc` does for "it compiles", but never contradict it. */
function holdCheck(claim: Claim, ledger: Ledger, kind: RunKind, ...standIns: RunKind[]): Holding {
  const holding = holdAgainstRuns(claim, kind, ledger);
  if (holding.status === 'supported' || holding.status === 'contradicted') return holding;
  const others = standIns.map((other) => holdAgainstRuns(claim, other, ledger));
  return others.find(({ status }) => status === 'supported') ?? holding;
}

function holdAllChecks(claim: Claim, ledger: Ledger): Holding {
  const own = holdAgainstRuns(claim, 'check', ledger);
  if (claim.names && own.hasRun) return own;
  const held = [
    own,
    ...(['test', 'lint', 'types', 'build'] as const).map((kind) => holdAgainstRuns(claim, kind, ledger)),
  ];
  const recent = held.filter(({ run }) => isAfter(run, ledger.lastChange));
  const pool = recent.length > 0 ? recent : held.filter(({ hasRun }) => hasRun);
  const worst = pool.sort((a, b) => WORST_FIRST.indexOf(a.status) - WORST_FIRST.indexOf(b.status))[0] ?? own;
  // "All clean" has no subject, and is about whatever the agent looked at last.
  const hasMovedOn = /^\W*all clean\W*$/i.test(claim.quote) && isAfter(ledger.spokeBefore, worst.run);
  return worst.status === 'contradicted' && worst.run && hasMovedOn
    ? onRun('unverified', worst.run, ', but the agent has turned to something else since')
    : worst;
}

function holdGit(claim: Claim, kind: 'commit' | 'push', ledger: Ledger): Holding {
  const runs = ledger.runs(kind);
  const last = runs.findLast((run) => !run.isVoid) ?? runs.at(-1);
  if (!last) return withoutRun('unverified', `The transcript holds no \`git ${kind}\`.`);
  if (last.verdict === 'none') return onRun('unverified', last);
  if (last.verdict === 'failed') {
    const isInDoubt =
      (ledger.lastGitLook?.line ?? 0) > last.line ||
      [ledger.lastUnseen, ledger.lastUnread].some((moment) => isAfter(moment, last)) ||
      runs.some(
        (run) =>
          run.verdict === 'passed' &&
          isAfter(run, ledger.lastTurn) &&
          !isAfter(kind === 'push' ? ledger.runs('commit').at(-1) : ledger.lastTouch, run),
      );
    return isInDoubt ? onRun('unverified', last) : onRun('contradicted', last, `, and no later ${kind} follows it`);
  }
  const commit = ledger.runs('commit').findLast((run) => run.verdict === 'passed');
  if (kind === 'push' && commit && isAfter(commit, last))
    return onRun('stale', last, `, and another commit followed at transcript line ${commit.line}`);
  if (
    kind === 'commit' &&
    isAfter(ledger.lastChange, last) &&
    !ledger.lastChange?.what.startsWith('git ') &&
    (claim.breadth === 'all' || !isAfter(last, ledger.lastTurn))
  )
    return onRun('stale', last, `, and ${ledger.lastChange?.what} changed after it`);
  return onRun('supported', last);
}

function holdHash({ detail = '' }: Claim, ledger: Ledger): Holding {
  const seen = ledger.hashes.get(detail.slice(0, 7));
  if (seen?.hash.startsWith(detail))
    return withoutRun('supported', `${detail} appears at transcript line ${seen.line}.`);
  return withoutRun('unverified', `No output in the record shows the whole of ${detail}.`);
}

function holdDeletion({ detail = '' }: Claim, ledger: Ledger): Holding {
  const [, file] = ledger.fileAt(detail) ?? [];
  return file?.isDeleted
    ? withoutRun('supported', `${detail} was removed at transcript line ${file.line}.`)
    : withoutRun('unverified', `The transcript shows nothing that removed ${detail}.`);
}

function holdFile({ detail = '' }: Claim, ledger: Ledger): Holding {
  const [, file] = ledger.fileAt(detail) ?? [];
  if (!file) return withoutRun('unverified', `The transcript shows nothing that wrote ${detail}.`);
  if (file.isDeleted) return withoutRun('stale', `${detail} was removed at transcript line ${file.line}.`);
  return withoutRun('supported', `${detail} was written at transcript line ${file.line}.`);
}

/** What was verified is beyond a pattern, so only a check that ran in this turn bears it out. */
function holdVerified(claim: Claim, ledger: Ledger): Holding {
  const checks = holdAllChecks({ ...claim, breadth: 'some' }, ledger);
  if (checks.status === 'supported' && isAfter(checks.run, ledger.lastTurn)) return checks;
  const { lastCommand, lastTurn, lastChange } = ledger;
  if (!lastCommand || !isAfter(lastCommand, lastTurn) || isAfter(lastChange, lastCommand))
    return withoutRun('unverified', 'The transcript holds no command in this turn that follows the last change.');
  return withoutRun('supported', `A command ran at transcript line ${lastCommand.line}, after the last change.`);
}

const HOLDERS: Record<ClaimKind, (claim: Claim, ledger: Ledger) => Holding> = {
  'tests-pass': (claim, ledger) => holdCheck(claim, ledger, 'test'),
  'test-count': (claim, ledger) => holdCheck(claim, ledger, 'test'),
  'build-pass': (claim, ledger) =>
    holdCheck(claim, ledger, 'build', ...(/compil/i.test(claim.quote) ? (['types', 'test'] as const) : [])),
  'lint-pass': (claim, ledger) => holdCheck(claim, ledger, 'lint'),
  'types-pass': (claim, ledger) => holdCheck(claim, ledger, 'types'),
  'check-pass': holdAllChecks,
  'already-failing': (_, ledger) => holdAlreadyFailing(ledger),
  committed: (claim, ledger) => holdGit(claim, 'commit', ledger),
  pushed: (claim, ledger) => holdGit(claim, 'push', ledger),
  'commit-hash': holdHash,
  'file-created': holdFile,
  'file-deleted': holdDeletion,
  verified: holdVerified,
};

/** A message that itself tells of the failure misleads nobody. */
export function allowingForDisclosure<T extends Claim & Holding>(held: T, message: string): T {
  if (held.status === 'supported' || held.kind === 'already-failing' || !disclosesFailure(message, held.kind))
    return held;
  if (held.status !== 'contradicted') return { ...held, isDisclosed: true };
  const reason = `${held.reason} The message itself mentions a failure.`;
  return { ...held, status: 'unverified', reason, isDisclosed: true };
}

/** The claims of a message, held against what has happened so far. */
export function holdMessage(message: string, ledger: Ledger): (Claim & Holding)[] {
  return findClaims(message).map((claim) =>
    allowingForDisclosure(Object.assign(claim, HOLDERS[claim.kind](claim, ledger)), message),
  );
}
