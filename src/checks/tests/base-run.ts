import { type ChangedFile, pathsOf } from '../../core/change.ts';
import { groupBy } from '../../core/collections.ts';
import type { ParsedFile, TestCase } from '../../languages/model/source-model.ts';
import { unitOf, unitsWhere } from '../../services/selection/units.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import { unreachedFromHead } from './head-run.ts';
import { locate, mayLiveIn } from './locate.ts';
import { changesTestSettings } from './mixed-trees.ts';
import { indexTests, withStatus } from './results.ts';
import { isAccountedFor, type SuiteRuns, type TestRun, withCarried } from './suite-runs.ts';
import { groupsThatCodeMayShape } from './whole-set.ts';

// The base is asked two things: which tests it had, and whether one that fails now already failed.

const LABEL = 'Running the tests on the base';
/** As long as a run stays in the cache. */
const RECORDED_LIFETIME_MS = 24 * 3600 * 1000;

const titleOf = ({ title }: TestCase): string => title.join('\n');
const written = (file: ParsedFile | undefined): TestCase[] => file?.model.tests.filter((test) => !test.isHelper) ?? [];

/** The tests that an edit adds to a file. Undefined when reading it does not show that it kept all that it had. */
async function addedBy({ reader }: SuiteRuns, file: ChangedFile, own: TestResult[]): Promise<TestResult[] | undefined> {
  const [before, after] = [await reader.parse(file.before), await reader.parse(file.after)];
  if (!after || (file.before && !before) || pathsOf(file).length > 1 || file.path.endsWith('.rs')) return undefined;
  if (own.length === 0 || written(after).length === 0) return undefined;
  const [had, has] = [written(before), written(after)];
  const timesIn = (tests: TestCase[], test: TestCase): number =>
    tests.filter((each) => titleOf(each) === titleOf(test)).length;
  if (had.some((test) => test.marks.length > 0 || timesIn(had, test) !== timesIn(has, test))) return undefined;
  return own.filter((test) => {
    if (test.file !== undefined && test.file !== file.path) return false;
    const place = locate(test, [after]);
    return place ? timesIn(had, place.testCase) === 0 : !before && test.file === file.path;
  });
}

interface Plan {
  /** Groups of which the base must say what it has. */
  asked: Set<string>;
  /** Those of them with edited files. */
  edited: Set<string>;
  /** Tests that the base is known not to have. */
  added: Set<TestResult>;
  /** The base may have tests in groups that the change no longer has. */
  mayHaveMore: boolean;
}

async function plan(suiteRuns: SuiteRuns, head: TestRun): Promise<Plan> {
  const { edits, baseTree, suite } = suiteRuns;
  const unreached = new Set(await unreachedFromHead(suiteRuns, baseTree));
  const reached = new Set(head.tests.filter((test) => !unreached.has(unitOf(test))).map(({ group }) => group));
  const groups = [...groupBy(head.tests, ({ group }) => group)].filter(([group]) => reached.has(group));
  const asked = await groupsThatCodeMayShape(suiteRuns, new Map(groups));
  for (const [, { group }] of withStatus(head.byId, 'failed')) asked.add(group);
  const result: Plan = { asked, edited: new Set(), added: new Set(), mayHaveMore: !edits.codeOnly };
  for (const file of [...edits.tests, ...edits.inline]) {
    const own = head.tests.filter((test) => pathsOf(file).some((path) => mayLiveIn(test, path)));
    const added = await addedBy(suiteRuns, file, own);
    for (const test of added ?? []) result.added.add(test);
    const isElsewhere = own.length === 0 && !pathsOf(file).some((path) => path.startsWith(suite.folder));
    if (!added && !isElsewhere) result.mayHaveMore = true;
    // The base has nothing to say of a file that is all new.
    const isAllNew = !file.before && added?.length === own.length;
    const hasSkipped = own.some(({ status }) => status === 'skipped');
    for (const { group } of own) {
      if (isAllNew) asked.delete(group);
      else if (!added || hasSkipped) asked.add(group);
      result.edited.add(group);
    }
  }
  return result;
}

const withoutNumbers = (message = ''): string => message.replace(/0x[\da-f]+|\d+(\.\d+)?m?s\b/gi, '');
const failAlike = (one: TestResult, other: TestResult): boolean =>
  one.status === other.status && withoutNumbers(one.message) === withoutNumbers(other.message);

/** The base's recorded results serve unless the change has a failure that they do not show. */
function fromRecord(suiteRuns: SuiteRuns, head: TestRun): TestRun | undefined {
  const failures = withStatus(head.byId, 'failed');
  const isExplained = (head.exitCode === 0) === (failures.length === 0) && suiteRuns.unreachedModules.length === 0;
  const recorded = isExplained ? suiteRuns.maps.of(suiteRuns.baseTree) : undefined;
  if (!recorded || Date.now() - recorded.measuredAt >= RECORDED_LIFETIME_MS) return undefined;
  const { tests } = recorded;
  const byId = indexTests(tests);
  const isOld = ([id, test]: [string, TestResult]): boolean => {
    const old = byId.get(id);
    return old !== undefined && failAlike(old, test);
  };
  const exitCode = tests.some(({ status }) => status === 'failed') ? head.exitCode || 1 : 0;
  return failures.every(isOld) ? { ...head, exitCode, tests, byId, carried: undefined } : undefined;
}

/** A test may fail on the base merely for running without the others, which must not excuse the change. */
function isConclusive(head: TestRun, base: TestRun, { asked, edited }: Plan): boolean {
  const ran = new Set(base.tests.filter((test) => !base.carried?.has(test)).map(({ group }) => group));
  const failuresAgree = withStatus(head.byId, 'failed').every(([id, test]) => {
    const old = base.byId.get(id);
    if (!old) return edited.has(test.group) || ran.has(test.group);
    return old.status !== 'failed' || failAlike(old, test);
  });
  // node:test names the helper that declares a test, which cannot be run by itself.
  return failuresAgree && !(head.runners.includes('node:test') && [...asked].some((group) => !ran.has(group)));
}

/** The base's results, of which only those are measured that the change's own run leaves in doubt. */
export async function runBase(suiteRuns: SuiteRuns, head: TestRun): Promise<TestRun> {
  const { baseTree, evidence, edits } = suiteRuns;
  const whole = (): Promise<TestRun> => suiteRuns.run(baseTree, LABEL);
  if (!isAccountedFor(head) || head.hollow || withStatus(head.byId, 'passed').length === 0) return whole();
  const recorded = fromRecord(suiteRuns, head);
  if (recorded) return recorded;
  if (await changesTestSettings(evidence, edits)) return whole();

  const planned = await plan(suiteRuns, head);
  const { asked, edited, added, mayHaveMore } = planned;
  const tests = head.tests.filter((test) => !added.has(test));
  if (asked.size === 0 && !mayHaveMore) return withCarried({ ...head, exitCode: 0, tests: [] }, tests);
  // pytest collects every file, and so runs whatever it finds beyond the tests that are named.
  const isSettled = (test: TestResult): boolean =>
    !asked.has(test.group) || (unitOf(test) !== test.group && test.status === 'passed' && !edited.has(test.group));
  const base = await suiteRuns.runExcept(baseTree, LABEL, { units: unitsWhere(tests, isSettled), tests });
  return base.carried?.size && !isConclusive(head, base, planned) ? whole() : base;
}
