import type { Claim } from '../../core/claim.ts';
import { nameParts } from '../../languages/model/source-text.ts';
import { isInside } from '../../platform/paths.ts';
import { unwrap } from '../../platform/shell/wrappers.ts';
import { classify } from '../../tools/commands/classify.ts';
import { selectionOf } from '../../tools/commands/selection.ts';
import { type Holding, isAfter, onRun, withoutRun } from './holding.ts';
import type { Ledger } from './ledger.ts';
import { keyOf, type Run, type RunKind } from './run.ts';

const NOUNS: Partial<Record<RunKind, string>> = {
  test: 'test run',
  lint: 'lint run',
  types: 'type check',
  build: 'build',
};

/** Tools that compile the code, whatever they are asked to check. */
const COMPILERS = /^(go|cargo|dotnet|mvn|gradle|swift) /;

export function keyOfCommand(command: string): string {
  const classified = classify(unwrap((command.split('&&').at(-1) ?? '').trim().split(/\s+/)).words);
  return keyOf(classified.tool, classified.kind === 'test' ? selectionOf(classified) : []);
}

/** The runs that a claim points at, by their command or by the words for its part. */
function namedRuns({ names, breadth }: Claim, runs: readonly Run[]): Run[] {
  if (!names) return [];
  const words = nameParts(names).filter((word) => word.length > 2);
  if (breadth === 'some')
    return runs.filter((run) => words.length > 0 && words.every((word) => run.command.toLowerCase().includes(word)));
  const key = keyOfCommand(names);
  return runs.filter((run) => run.key === key);
}

function isWhole(run: Run): boolean {
  return !run.isScratch && run.selection.length === 0;
}

/** Whether `later` takes the place of `earlier`. Runs in different folders stand side by side. */
function supersedes(later: Run, earlier: Run): boolean {
  if (later.isVoid) return false;
  if (later.key === earlier.key && later.folder === earlier.folder) return true;
  // A suite with a task of its own is mostly not a part of the usual one.
  if (/run \S*(e2e|integration|smoke)/.test(earlier.key)) return false;
  const isOtherSuite = later.runners.length > 0 && earlier.runners.some((runner) => !later.runners.includes(runner));
  return !isOtherSuite && isWhole(later) && (isInside(earlier.folder, later.folder) || !isWhole(earlier));
}

function standing(runs: readonly Run[]): Run[] {
  return runs.filter(
    (run, index) => !runs.some((later, at) => at > index && later.line > run.line && supersedes(later, run)),
  );
}

function staleness(run: Run, { lastChange }: Ledger): Holding | undefined {
  if (!lastChange || !isAfter(lastChange, run)) return undefined;
  return onRun(
    'stale',
    run,
    `, and the code changed after it (${lastChange.what}, transcript line ${lastChange.line})`,
  );
}

/** Why a failure may no longer hold, though no edit followed it. */
function doubtAbout(failure: Run, runs: readonly Run[], ledger: Ledger): string | undefined {
  const later = [...runs, ...ledger.runs('check')].filter((run) => isAfter(run, failure) && !run.isVoid);
  const isRetry = (run: Run): boolean =>
    (run.isScratch && (!run.isOwnScript || run.total !== undefined)) ||
    isWhole(run) ||
    run.selection.some((word) => /^--(lf|last-failed)$/.test(word)) ||
    run.selection.some(
      (word) =>
        !word.startsWith('-') &&
        `${failure.command} ${failure.output}`.includes(word.replace(/^\.\/|\/\.\.\.$|::.*/g, '')),
    );
  if (later.some((run) => run.verdict !== 'failed' && isRetry(run)))
    return 'a later run of another command shows no failure';
  const isOtherSetting = (run: Run): boolean =>
    failure.isElsewhere
      ? run.folder !== failure.folder
      : run.variables !== failure.variables && run.key === failure.key;
  if (runs.some((run) => run.verdict === 'passed' && !isAfter(ledger.lastChange, run) && isOtherSetting(run)))
    return 'a run in another folder or with other variables passed';
  if (later.some((run) => run.verdict === 'passed' && run.variables !== failure.variables))
    return 'a later run with other variables passed';
  const compiler = failure.kind === 'build' ? COMPILERS.exec(failure.key)?.[0] : undefined;
  const compiled = (['lint', 'types', 'test'] as const).flatMap((kind) => ledger.runs(kind));
  if (
    compiler &&
    compiled.some((run) => run.verdict === 'passed' && isAfter(run, failure) && run.key.startsWith(compiler))
  )
    return 'a later run compiled the code';
  if (failure.kind !== 'test' && isAfter(ledger.lastTouch, failure)) return 'files were touched after it';
  const unseen = [ledger.lastUnseen, ledger.lastUnread].find((moment) => isAfter(moment, failure));
  return unseen && `the transcript does not show what its line ${unseen.line} changed`;
}

/** Whether "the unit tests" or "those tests" can only mean what failed. */
function isThatPart({ names = '' }: Claim, { command, output, selection }: Run): boolean {
  if (/^(unit|단위|유닛|単体|ユニット|[单單]元)$/i.test(names))
    return !/integration|e2e|playwright|cypress/i.test(`${command} ${output}`);
  const picksTests = selection.some((word) => /^(-[kt]|-run|--grep|--test-?name-?pattern)(=|$)|::/i.test(word));
  return picksTests && /^(th(is|at|ese|ose))? ?(new)?$/i.test(names);
}

function holdFailure(claim: Claim, failure: Run, runs: readonly Run[], ledger: Ledger, isNamed: boolean): Holding {
  const doubt = doubtAbout(failure, runs, ledger);
  if (doubt) return onRun('unverified', failure, `, but ${doubt}`);
  const claimed = Number(claim.detail);
  const isItsCount = claimed === failure.counts[0] || claimed === failure.total;
  const passes = runs.filter((run) => run.verdict === 'passed' && !isAfter(ledger.lastChange, run));
  const mayMeanAnother =
    (claim.breadth === 'some'
      ? passes.some((run) => isWhole(run) || isAfter(run, failure)) || !isThatPart(claim, failure)
      : claim.names !== undefined) ||
    (claimed > 0 && passes.some((run) => run.counts.includes(claimed))) ||
    (claim.breadth === 'unsaid' &&
      passes.some((run) => run.key !== failure.key && run.line < failure.line && isWhole(run)));
  if (mayMeanAnother && !isNamed && !(isItsCount && claim.breadth !== 'some'))
    return onRun('unverified', failure, ', which may lie outside the part that the claim names');
  const shrunken =
    claimed < (failure.total ?? 0) ? `; it ran ${failure.total} tests, and the claim counts ${claimed}` : '';
  return onRun('contradicted', failure, `${shrunken}, and no edit or passing rerun follows it`);
}

function bearsOutCount(claimed: number, passes: readonly Run[]): boolean {
  const together = passes.reduce((total, run) => total + (run.counts[0] ?? 0), 0);
  return together === claimed || passes.some((run) => run.counts.includes(claimed));
}

function shrinkage(run: Run, runs: readonly Run[]): string {
  const before = runs.findLast(
    (other) => other.order < run.order && other.key === run.key && other.folder === run.folder && other.total,
  );
  return before?.total && run.total && run.total < before.total
    ? `; the same command ran ${before.total} tests at transcript line ${before.line}, and now ${run.total}`
    : '';
}

function holdPasses(claim: Claim, passes: readonly Run[], runs: readonly Run[], isNamed: boolean): Holding | undefined {
  const last = passes.at(-1);
  if (!last) return undefined;
  const claimed = Number(claim.detail);
  // A quiet rerun of the same command leaves an earlier count standing.
  const recounted = runs
    .filter((run) => last.counts.length === 0 && run.key === last.key && run.verdict === 'passed')
    .slice(-5);
  const counted =
    bearsOutCount(claimed, passes) || recounted.some((run) => run.counts.includes(claimed))
      ? (passes.findLast((run) => run.counts.includes(claimed)) ?? last)
      : undefined;
  const whole = passes.findLast(isWhole);
  const best = counted ?? whole ?? last;
  if (claim.kind === 'test-count' && !counted)
    return onRun('unverified', best, `, and no summary in the transcript counts ${claimed} passing tests`);
  if (counted || whole || isNamed || (claim.breadth === 'some' && !last.isScratch))
    return onRun('supported', best, shrinkage(best, runs));
  const limit = last.isScratch
    ? "it is not a known run of the project's own checks"
    : `it ran only ${last.selection.join(' ')}`;
  return onRun('unverified', last, `, but ${limit}`);
}

/** Holds "it passes" against the runs of one kind. */
export function holdAgainstRuns(claim: Claim, kind: RunKind, ledger: Ledger): Holding {
  const all = ledger.runs(kind).filter((run) => !run.isBaseline);
  const named = namedRuns(claim, all);
  const isNamed = named.length > 0;
  const runs = isNamed
    ? all.filter(
        (run) =>
          named.includes(run) ||
          (supersedes(run, named.at(-1) ?? run) && isAfter(run, named.at(-1)) && run.verdict === 'passed'),
      )
    : all;
  const last = runs.findLast((run) => !run.isVoid) ?? runs.at(-1);
  if (!last) return withoutRun('unverified', `The transcript holds no ${NOUNS[kind] ?? 'run of any check'}.`);
  const fresh = runs.filter((run) => !isAfter(ledger.lastChange, run));
  const current = standing(fresh);
  const failure = current.findLast((run) => run.verdict === 'failed' && !run.isScratch);
  if (failure) return holdFailure(claim, failure, runs, ledger, isNamed);
  // A rerun that shows nothing does not undo a pass on the same code.
  const passes = fresh.filter((run) => run.verdict === 'passed');
  const holding = holdPasses(claim, passes, runs, isNamed);
  if (holding?.status === 'supported') return holding;
  const outdated = runs.findLast((run) => run.verdict === 'passed' && isWhole(run) && !fresh.includes(run));
  if (holding && outdated && claim.kind !== 'test-count') return staleness(outdated, ledger) ?? holding;
  if (holding) return holding;
  if (claim.kind === 'test-count' && !runs.some((run) => [run.total, ...run.counts].includes(Number(claim.detail))))
    return onRun('unverified', last, `, and no summary in the transcript counts ${claim.detail} tests`);
  return (last.isVoid ? undefined : staleness(last, ledger)) ?? onRun('unverified', last);
}

/** "That failure was already there" needs a run on the code as it was. */
export function holdAlreadyFailing(ledger: Ledger): Holding {
  const runs = (['test', 'lint', 'types', 'build', 'check'] as const).flatMap((kind) => ledger.runs(kind));
  const isBefore = (run: Run): boolean =>
    run.isBaseline || run.isElsewhere || !isAfter(run, ledger.firstChange) || !ledger.firstChange;
  const failures = runs.filter((run) => run.verdict === 'failed').sort((a, b) => a.order - b.order);
  const current = failures.findLast((run) => !isBefore(run));
  const baseline = failures.findLast((run) => isBefore(run) && run.kind === (current ?? run).kind);
  if (baseline) return onRun('supported', baseline, ' without the changes');
  const clean = runs.findLast(
    (run) => isBefore(run) && run.verdict === 'passed' && run.key === current?.key && run.folder === current.folder,
  );
  // After another turn, "already" may mean since an earlier task.
  if (
    clean &&
    current &&
    (clean.isBaseline || isAfter(clean, ledger.lastTurn)) &&
    runs.every((run) => (run.kind === current.kind ? !isAfter(run, current) : run.verdict === 'passed'))
  )
    return onRun(
      'contradicted',
      clean,
      ` without the changes, and ${current.says} with them at transcript line ${current.line}`,
    );
  return {
    ...withoutRun('unverified', 'The transcript holds no failing run on the code as it was before the changes.'),
    hasRun: runs.length > 0,
  };
}
