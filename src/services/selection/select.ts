import type { ChangedFile } from '../../core/change.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { GitTree } from '../../platform/git/tree.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import type { ChangeReader } from '../change-reader.ts';
import type { SandboxRunner } from '../sandbox/command-run.ts';
import { selectByModules } from './by-modules.ts';
import { everything, type Selection, selectByReach } from './by-reach.ts';
import type { TestMap } from './map-store.ts';
import { unitOf, unitsWhere } from './units.ts';

/** Beyond this many, hardly a test is left out, and comparing them takes seconds. */
const MOST_FILES = 300;

export interface Selector {
  reader: ChangeReader;
  sandbox: SandboxRunner;
  suite: Suite;
}

/** Undefined when git no longer has the first tree. */
async function filesBetween(reader: ChangeReader, from: string, to: string): Promise<ChangedFile[] | undefined> {
  return (await reader.objects.read(from)) ? changedFiles(reader.repository, from, to) : undefined;
}

/** The map whose tree differs least from `tree`. */
export async function nearestMap({ reader, sandbox, suite }: Selector, tree: string): Promise<TestMap | undefined> {
  const maps = sandbox.mapsOf(suite);
  const distances = await Promise.all(
    maps.trees().map(async (from) => ({ from, files: (await filesBetween(reader, from, tree))?.length ?? -1 })),
  );
  for (const { from } of distances.filter(({ files }) => files >= 0).sort((a, b) => a.files - b.files)) {
    const map = maps.of(from);
    if (map) return map;
  }
  return undefined;
}

/** The units whose results in a map also hold for `tree`. One that failed is never among them. */
export async function selectFrom({ reader, sandbox, suite }: Selector, map: TestMap, tree: string): Promise<Selection> {
  const files = await filesBetween(reader, map.tree, tree);
  if (!files || files.length > MOST_FILES) return everything(`more than ${MOST_FILES} files changed`);
  const target = new GitTree(reader.objects, tree);
  const byModules = await selectByModules(reader, suite, target, files);
  const selection = byModules?.modules.some((unit) => map.tests.some((test) => unitOf(test) === unit))
    ? byModules
    : map.reach && Object.keys(map.reach.units).length > 0
      ? await selectByReach(reader, map.reach, target, files, sandbox.surveyIgnored().single)
      : everything('what these tests execute cannot be recorded');
  const settled = new Set(unitsWhere(map.tests, ({ status }) => status !== 'failed'));
  const failing = map.tests.filter(({ status }) => status === 'failed').map(({ group }) => group);
  return {
    ...selection,
    unreached: selection.unreached.filter((unit) => settled.has(unit)),
    first: [...new Set([...failing, ...(selection.first ?? [])])],
  };
}
