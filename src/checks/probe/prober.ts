import type { Unknown } from '../../core/verdict.ts';
import { editTree } from '../../platform/git/edit-tree.ts';
import { GitTree } from '../../platform/git/tree.ts';
import { unitOf } from '../../services/selection/units.ts';
import type { Focus } from '../../tools/results/test-run.ts';
import type { Evidence } from '../check.ts';
import { obstacleIn } from '../no-answer.ts';
import { unreachedFromHead } from '../tests/head-run.ts';
import type { RunOptions, TestRun } from '../tests/suite-runs.ts';
import type { Baseline } from './baseline.ts';
import { likelyTests } from './likely-tests.ts';
import { type BreakOutcome, outcomeOf } from './outcome.ts';
import { brokenText, type Target } from './targets.ts';

/** Why a break has no outcome. No further one is tried. */
export type Halt = { kind: 'out-of-time' } | { kind: 'obstacle'; unknown: Unknown };

type Part = Pick<RunOptions, 'focus' | 'skip'>;

/** Some of the base's tests, with their run on the unbroken change. */
export interface OldSuite extends Baseline {
  tree: string;
  focus: Focus;
}

/** A break has timed out at this many times the unbroken run, plus an allowance for a busy machine. */
const SLOWDOWN = 3;
const ALLOWANCE_SECONDS = 5;

/** Tries breaks one at a time, within one budget. */
export class Prober {
  /** Cached runs count at their first cost, so that a second call tries the same breaks and not ever more. */
  spentSeconds = 0;
  /** How much of the budget may have been spent by the end of the work in hand. */
  share = 1;
  readonly #evidence: Evidence;
  readonly #baselines: readonly Baseline[];
  /** By source file, the test files that have noticed a break which the likely ones missed. */
  readonly #proven = new Map<string, string[]>();
  /** How long a whole run on broken code last took. The unbroken one may have included a first build. */
  readonly #wholeSeconds = new Map<Baseline, number>();
  readonly #paidFor = new Set<string>();

  constructor(evidence: Evidence, baselines: readonly Baseline[]) {
    this.#evidence = evidence;
    this.#baselines = baselines;
  }

  async attempt(target: Target, label: string): Promise<BreakOutcome | Halt> {
    const { reader, change } = this.#evidence;
    const { path } = target.file;
    const edit = { path, version: target.version, text: brokenText(target) };
    const tree = await editTree(reader.repository, change.tree, [edit]);
    const nearness = ({ suiteRuns: { suite } }: Baseline): number =>
      suite.folder === '' || path.startsWith(`${suite.folder}/`) ? suite.folder.length : -1;
    for (const baseline of this.#baselines.toSorted((a, b) => nearness(b) - nearness(a))) {
      const outcome = await this.#try(baseline, tree, path, label);
      if (outcome.kind !== 'unnoticed') return outcome;
    }
    return { kind: 'unnoticed' };
  }

  async attemptOld(old: OldSuite, target: Target, label: string): Promise<BreakOutcome | Halt> {
    const { objects, repository } = this.#evidence.reader;
    const { file, version } = target;
    // In Rust the old tests may be in the very file, after its code.
    const text = (await new GitTree(objects, old.tree).read(file.path)) ?? file.text;
    const edit = { path: file.path, version, text: brokenText({ ...target, file: { ...file, text } }) };
    const run = await this.#run(old, await editTree(repository, old.tree, [edit]), label, { focus: old.focus });
    return 'kind' in run ? run : outcomeOf(run, old.head);
  }

  /** The likely tests go first, and then all that reach the break. */
  async #try(baseline: Baseline, tree: string, path: string, label: string): Promise<BreakOutcome | Halt> {
    const units = await unreachedFromHead(baseline.suiteRuns, tree);
    const unreached = new Set(units);
    const reached = new Set(
      baseline.head.tests.flatMap((test) => (unreached.has(unitOf(test)) ? [] : (test.file ?? test.group))),
    );
    const files = likelyTests(baseline, path, this.#proven.get(path) ?? []).filter((file) => reached.has(file));
    if (files.length > 0 && files.length < reached.size) {
      const early = await this.#tryPart(baseline, tree, `${label}, likely tests`, {
        focus: { files },
        skip: { units },
      });
      if (early && early.kind !== 'unnoticed') return early;
    }
    const narrowed =
      units.length > 0 &&
      (await this.#tryPart(baseline, tree, `${label}, the tests that reach it`, { skip: { units } }));
    const outcome = narrowed || (await this.#tryWhole(baseline, tree, label));
    const witness = outcome.kind === 'noticed' && outcome.by.find(({ file }) => file)?.file;
    if (witness) this.#proven.set(path, [...(this.#proven.get(path) ?? []), witness]);
    return outcome;
  }

  /** Undefined when it takes the whole suite to tell. */
  async #tryPart(
    baseline: Baseline,
    tree: string,
    label: string,
    part: Part,
  ): Promise<BreakOutcome | Halt | undefined> {
    const run = await this.#run(baseline, tree, label, part);
    if ('kind' in run) return run;
    if (run.obstacle) return { kind: 'timed-out' };
    if (outcomeOf(run, baseline.head).kind === 'unnoticed') return { kind: 'unnoticed' };
    // A test may fail merely for running without the others, and so may a coverage threshold.
    const control = await this.#run(baseline, this.#evidence.change.tree, 'Running the same tests unbroken', part);
    if ('kind' in control) return control;
    const outcome = control.obstacle || control.endedEarly ? undefined : outcomeOf(run, control);
    return outcome?.kind === 'unnoticed' ? undefined : outcome;
  }

  async #tryWhole(baseline: Baseline, tree: string, label: string): Promise<BreakOutcome | Halt> {
    if (this.#secondsLeft < (this.#wholeSeconds.get(baseline) ?? 0)) return { kind: 'out-of-time' };
    const run = await this.#run(baseline, tree, label);
    if ('kind' in run) return run;
    if (!run.obstacle) this.#wholeSeconds.set(baseline, run.seconds);
    return outcomeOf(run, baseline.head);
  }

  get #secondsLeft(): number {
    return this.#evidence.settings.probeSeconds * this.share - this.spentSeconds;
  }

  /** The only obstacle in a run that this returns is the break's own time-out. */
  async #run({ suiteRuns, head }: Baseline, tree: string, label: string, part?: Part): Promise<TestRun | Halt> {
    const left = this.#secondsLeft;
    if (left <= 0) return { kind: 'out-of-time' };
    const patience = Math.min(head.seconds * SLOWDOWN + ALLOWANCE_SECONDS, this.#evidence.settings.timeoutSeconds);
    const key = JSON.stringify([suiteRuns.suite, tree, part]);
    const started = performance.now();
    const run = await suiteRuns.run(tree, label, { ...part, timeoutSeconds: Math.min(patience, left) });
    const waited = (performance.now() - started) / 1000;
    this.spentSeconds += this.#paidFor.has(key) ? waited : Math.max(waited, run.seconds);
    this.#paidFor.add(key);
    if (run.obstacle?.kind === 'timeout') return left < patience ? { kind: 'out-of-time' } : run;
    const unknown = obstacleIn(run, 'While probing: ');
    return unknown ? { kind: 'obstacle', unknown } : run;
  }
}
