import { type Citation, citeOutput } from '../../core/citation.ts';
import { editTree, type TreeEdit } from '../../platform/git/edit-tree.ts';
import type { CommandRun, SealedRunner } from '../../services/sandbox/command-run.ts';
import { isTestSide } from '../../tools/file-roles.ts';
import type { Suite, TestResult } from '../../tools/results/test-run.ts';
import type { Evidence } from '../check.ts';
import { obstacleIn } from '../no-answer.ts';
import { isGroupFailure, ran, type TestsById, withStatus } from '../tests/results.ts';
import type { Observation } from './ask.ts';
import { asOneTest, failedAnAssertion, gistOf, resultsOf } from './failures.ts';
import { objectionTo, plainCommand } from './offered-test.ts';
import type { OfferedTest } from './prompt.ts';

const MOST_TESTS = 10;
const MOST_SECONDS = 300;

export interface Attempt {
  outcome: 'reproduced' | 'passed' | 'unsettled';
  /** Completes "The test ...". */
  says: string;
  output?: Citation;
  /** The test's name in git, as `TREE:PATH`. */
  stored?: string;
}

interface Try {
  run: CommandRun;
  own: TestsById;
}

/** An assertion that failed twice. It is steady if it said the same both times. */
interface Failure {
  id: string;
  result: TestResult;
  isSteady: boolean;
}

type Runner = (tree: string, label: string, again?: boolean) => Promise<Try>;

const notRun = (why: string): Attempt => ({ outcome: 'unsettled', says: `was not run, since ${why}` });
const citeFailure = ({ command, output }: CommandRun, test?: TestResult): Citation =>
  test?.message ? citeOutput(command, gistOf(test), 'start') : citeOutput(command, output, 'end');

/** Whether the test ends otherwise on other code. On old code a crash shows nothing: what it imports may be new. */
function differs({ id, result, isSteady }: Failure, other: Try, path: string, crashCounts: boolean): boolean {
  const there = other.own.get(id);
  if (other.run.obstacle || !there || !ran(there)) return false;
  if (there.status === 'passed') return true;
  return failedAnAssertion(there, path) ? isSteady && gistOf(there) !== gistOf(result) : crashCounts;
}

/** Makes the changed functions of the cited files fail when they are called. */
async function tripwiresFor({ change, reader }: Evidence, { citations }: Observation): Promise<TreeEdit[]> {
  const { withTripwires } = await import('../../languages/mutators/tripwires.ts');
  const edits: TreeEdit[] = [];
  for (const { path, before, after } of change.files) {
    const file = !isTestSide(path) && citations.some((cited) => cited.file === path) && (await reader.parse(after));
    if (!file || file.model.syntaxErrorLine) continue;
    const text = withTripwires(file, (await reader.text(before)) ?? '');
    if (text !== file.text) edits.push({ path, version: after, text });
  }
  return edits;
}

/** The sandbox, if a model's code may run in it, or else the reason why not. */
export async function sealedSandbox({ sandbox }: Evidence): Promise<SealedRunner | string> {
  return sandbox ? sandbox.sealed() : '--static runs no code';
}

/** Runs the tests that reviewers offer, one at a time. */
export class Reproducer {
  readonly #evidence: Evidence;
  readonly #sealed: SealedRunner | string;
  readonly #suites: readonly Suite[];
  #tried = 0;

  /** `sealed` comes from `sealedSandbox`. */
  constructor(evidence: Evidence, sealed: SealedRunner | string, suites: readonly Suite[]) {
    this.#evidence = evidence;
    this.#sealed = sealed;
    this.#suites = suites;
  }

  async attempt(observation: Observation, offered: OfferedTest): Promise<Attempt> {
    const { reader, change } = this.#evidence;
    if (typeof this.#sealed === 'string') return notRun(this.#sealed);
    const test = { ...offered, path: offered.path.replace(/^\.\//, '') };
    const objection = await objectionTo(reader, test);
    if (objection) return notRun(objection);
    if (++this.#tried > MOST_TESTS) return notRun(`only ${MOST_TESTS} are run for one review`);
    const tree = await editTree(reader.repository, change.tree, [{ path: test.path, text: test.content }]);
    const stored = `${tree.slice(0, 12)}:${test.path}`;
    let verdict = notRun('no test command picks it up');
    for (const runner of this.#runnersOf(this.#sealed, test)) {
      const first = await runner(tree, "Running a reviewer's test");
      const obstacle = obstacleIn(first.run);
      if (obstacle) return { outcome: 'unsettled', says: `gave no answer: ${obstacle.reason.slice(0, -1)}`, stored };
      if ([...first.own.values()].some(ran))
        return { ...(await this.#judge(observation, test, tree, runner, first)), stored };
      if (first.run.exitCode !== 0)
        verdict = { outcome: 'unsettled', says: 'did not run', output: citeFailure(first.run) };
    }
    return { ...verdict, stored };
  }

  /** The project's own commands, the nearest first, and only then the reviewer's. */
  #runnersOf(sandbox: SealedRunner, test: OfferedTest): Runner[] {
    const timeoutSeconds = Math.min(MOST_SECONDS, this.#evidence.settings.timeoutSeconds);
    const runnerOf =
      (suite: Suite, mayBeScript: boolean): Runner =>
      async (tree, label, again) => {
        const focus = { files: [test.path] };
        const run = await sandbox.run({ ...suite, tree, label, again, focus, timeoutSeconds, readTests: true });
        return { run, own: mayBeScript && run.runners.length === 0 ? asOneTest(run, test.path) : resultsOf(run, test) };
      };
    const command = plainCommand(test);
    return [
      ...this.#suites
        .filter(({ folder }) => folder === '' || test.path.startsWith(`${folder}/`))
        .sort((a, b) => b.folder.length - a.folder.length)
        .map((suite) => runnerOf(suite, false)),
      ...(command ? [runnerOf({ folder: '', command }, command.endsWith(test.path))] : []),
    ];
  }

  async #judge(
    observation: Observation,
    test: OfferedTest,
    tree: string,
    runner: Runner,
    first: Try,
  ): Promise<Attempt> {
    const failed = withStatus(first.own, 'failed');
    if (failed.length === 0) return { outcome: 'passed', says: 'passes' };
    const output = citeFailure(first.run, failed[0]?.[1]);
    const unsettled = (says: string): Attempt => ({ outcome: 'unsettled', says, output });
    const asserted = failed.filter(([, result]) => failedAnAssertion(result, test.path));
    if (asserted.length === 0)
      return unsettled(
        failed.every(([, result]) => isGroupFailure(result)) ? 'does not load' : 'crashes, and fails no assertion',
      );

    const second = await runner(tree, "Running a reviewer's test again", true);
    const twice = asserted.flatMap(([id, result]) => {
      const again = second.own.get(id);
      const repeats = again && !second.run.obstacle && failedAnAssertion(again, test.path);
      return repeats ? [{ id, result, isSteady: gistOf(again) === gistOf(result) }] : [];
    });
    if (twice.length === 0) return unsettled('failed once, but not when it was run again');

    const reproduced = ({ result }: Failure): Attempt => ({
      outcome: 'reproduced',
      says: 'reproduces it',
      output: citeFailure(first.run, result),
    });
    const { reader, change } = this.#evidence;
    const wires = await tripwiresFor(this.#evidence, observation);
    if (wires.length > 0) {
      const wired = await runner(
        await editTree(reader.repository, tree, wires),
        "Checking what a reviewer's test calls",
      );
      const tripped = twice.find((failure) => differs(failure, wired, test.path, true));
      if (tripped) return reproduced(tripped);
    }
    // For what has no function to wire: a constant, a table, deleted code, another language.
    const oldTree = await editTree(reader.repository, change.baseTree, [{ path: test.path, text: test.content }]);
    const old = await runner(oldTree, "Running a reviewer's test on the old code");
    const changed = twice.find((failure) => differs(failure, old, test.path, false));
    return changed ? reproduced(changed) : unsettled('fails, but nothing shows that it depends on the changed code');
  }
}
