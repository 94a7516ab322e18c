import { GitTree } from '../../platform/git/tree.ts';
import type { Selection } from '../../services/selection/by-reach.ts';
import type { TestMap } from '../../services/selection/map-store.ts';
import { carryReach, unitOf } from '../../services/selection/units.ts';
import type { Reach } from '../../tools/results/test-run.ts';
import { isAccountedFor, type RunOptions, type SuiteRuns, type TestRun } from './suite-runs.ts';

const LABEL = 'Running the tests';
const AFFECTED_LABEL = 'Running the tests that the change can reach';

/** The run on the change itself. */
export interface HeadRun extends TestRun {
  /** Under `--affected`. */
  selection?: Selection & {
    /** The tree that the change was compared with. */
    since: string;
    /** All of the suite's modules, when it was narrowed by module and no earlier results stand in. */
    modules?: string[];
  };
}

/** node:test credits a test to the file that declares it, which for one in a helper is not the file that ran. */
function usableReach({ runners, tests }: TestRun, reach: Reach | undefined): Reach | undefined {
  return runners.includes('node:test') && !tests.every((test) => reach?.units[test.group]) ? undefined : reach;
}

function remember(suiteRuns: SuiteRuns, head: TestRun, earlier?: TestMap): void {
  // A run from the cache has left its map already, or has none to give.
  if (head.cached || head.hollow || !isAccountedFor(head) || suiteRuns.unreachedModules.length > 0) return;
  const skipped = [...new Set([...(head.carried ?? [])].map(unitOf))];
  const isPart = earlier !== undefined && skipped.length > 0;
  suiteRuns.maps.made = {
    tree: suiteRuns.evidence.change.tree,
    tests: head.tests,
    reach: usableReach(head, isPart && earlier.reach ? carryReach(earlier.reach, head.reach, skipped) : head.reach),
    measuredAt: isPart ? earlier.measuredAt : Date.now(),
  };
}

/** With no results to stand in for the rest, the same modules are left out on both sides of the change. */
async function runReachedModules(suiteRuns: SuiteRuns, options: RunOptions): Promise<HeadRun | undefined> {
  const { reader, suite, baseTree: since, evidence } = suiteRuns;
  const { tree, files } = evidence.change;
  const { selectByModules } = await import('../../services/selection/by-modules.ts');
  const selection = await selectByModules(reader, suite, new GitTree(reader.objects, tree), files);
  if (!selection) return undefined;
  suiteRuns.unreachedModules = selection.unreached;
  const head = await suiteRuns.run(tree, AFFECTED_LABEL, options);
  if (selection.unreached.length === 0 || head.obstacle || (isAccountedFor(head) && head.tests.length > 0))
    return { ...head, selection: { ...selection, since } };
  suiteRuns.unreachedModules = [];
  const whyAll = 'the modules that the change reaches give no answer alone';
  return { ...(await suiteRuns.run(tree, LABEL, options)), selection: { unreached: [], whyAll, since } };
}

async function runAffected(suiteRuns: SuiteRuns, options: RunOptions): Promise<[HeadRun, TestMap?]> {
  const { tree } = suiteRuns.evidence.change;
  const { nearestMap, selectFrom } = await import('../../services/selection/select.ts');
  const map = await nearestMap(suiteRuns, tree);
  const selection = map && (await selectFrom(suiteRuns, map, tree));
  const byModules = map?.reach || selection?.unreached.length ? undefined : await runReachedModules(suiteRuns, options);
  if (byModules) return [byModules];
  if (!map || !selection) {
    const whyAll = 'no run of this command in this environment is on record yet';
    return [{ ...(await suiteRuns.run(tree, LABEL, options)), selection: { unreached: [], whyAll, since: tree } }];
  }
  const known = { units: selection.unreached, first: selection.first, tests: map.tests };
  const head = await suiteRuns.runExcept(tree, known.units.length > 0 ? AFFECTED_LABEL : LABEL, known, options);
  const wasWidened = known.units.length > 0 && !head.carried && !head.obstacle;
  const whyAll = wasWidened ? 'the command did not end well with a part of them' : selection.whyAll;
  return [{ ...head, selection: { ...selection, whyAll, since: map.tree } }, map];
}

/** Runs the tests on the change, and keeps the map of what each depends on up to date. */
export async function runHead(suiteRuns: SuiteRuns, options: RunOptions = {}): Promise<HeadRun> {
  const { affected, change } = suiteRuns.evidence;
  const recording = { ...options, recordsReach: !suiteRuns.maps.breaksWhenRecorded };
  const [head, earlier] = affected
    ? await runAffected(suiteRuns, recording)
    : [await suiteRuns.run(change.tree, LABEL, recording)];
  remember(suiteRuns, head, earlier);
  return head;
}

/** The units of the change's own run whose results also hold for another tree. */
export async function unreachedFromHead(suiteRuns: SuiteRuns, tree: string): Promise<string[]> {
  const map = suiteRuns.maps.of(suiteRuns.evidence.change.tree);
  const { selectFrom } = await import('../../services/selection/select.ts');
  return map ? (await selectFrom(suiteRuns, map, tree)).unreached : [];
}
