import { inCode } from '../../core/words.ts';
import { blankSpans } from '../../languages/model/source-text.ts';
import { withTripwires } from '../../languages/mutators/tripwires.ts';
import type { CommandRun } from '../../services/sandbox/command-run.ts';
import { selectFrom } from '../../services/selection/select.ts';
import { unitOf } from '../../services/selection/units.ts';
import { roleOf } from '../../tools/file-roles.ts';
import { mark, plainName } from '../../tools/results/injected/shared/marks.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import type { DrillContext } from '../check.ts';
import { parsed, rewritten } from '../drill-files.ts';
import type { Drilled } from '../drilled.ts';
import { indexTests, nameOf, withStatus } from './results.ts';
import { isAccountedFor } from './suite-runs.ts';

const MOST_FILES = 20;

/** Trees in each of which one function fails: one that a test was seen to run, where that is recorded. */
async function* brokenTrees(context: DrillContext, suite: Suite, { reach }: CommandRun) {
  const ran = new Set(
    Object.values(reach?.units ?? {}).flatMap((places) => places.map((place) => reach?.marks[place])),
  );
  const used = new Set([...ran].map((each) => each?.split('\t')[1]));
  const paths = context.paths.filter(
    (path) => path.startsWith(suite.folder) && roleOf(path) === 'source' && (!reach || used.has(path)),
  );
  for (const path of paths.slice(0, MOST_FILES)) {
    const file = await parsed(context, path);
    const target = file?.model.functions.find(({ name }) => !reach || ran.has(mark('ran', path, plainName(name))));
    const text = file && target && withTripwires(file, blankSpans(file.text, [target]));
    if (text && text !== file.text)
      yield {
        place: `${inCode(target.name)} in ${path}`,
        tree: await context.treeWith([await rewritten(context, path, text)]),
      };
  }
}

/** Holds what `--affected` would leave out against the whole suite. Nothing, where it would leave nothing out. */
export async function drillSelection(context: DrillContext, suite: Suite, clean: CommandRun): Promise<Drilled[]> {
  if (!isAccountedFor(clean)) return [];
  const { sandbox, evidence } = context;
  const fault = `a broken function${suite.folder ? ` in ${suite.folder}` : ''}, for --affected`;
  const map = { tree: evidence.change.tree, tests: clean.tests, reach: clean.reach, measuredAt: Date.now() };
  for await (const { place, tree } of brokenTrees(context, suite, clean)) {
    const left = new Set((await selectFrom({ reader: evidence.reader, sandbox, suite }, map, tree)).unreached);
    if (left.size === 0) continue;
    const label = `Running the tests with ${place} broken: ${suite.command}`;
    const run = await sandbox.run({ ...suite, tree, readTests: true, label });
    const before = indexTests(clean.tests);
    const failing = withStatus(indexTests(run.tests), 'failed').filter(([id]) => before.get(id)?.status !== 'failed');
    if (failing.length === 0) return [];
    const [, missed] = failing.find(([, test]) => left.has(unitOf(test))) ?? [];
    return [
      missed
        ? {
            fault,
            result: 'not-a-check',
            says: `With ${place} broken, "${nameOf(missed)}" fails, and --affected would leave it out. Use plain \`verify\` here.`,
          }
        : { fault, result: 'caught', says: `Every test that fails with ${place} broken is among those selected.` },
    ];
  }
  return [];
}
