import { posix } from 'node:path';
import { groupBy } from '../../../core/collections.ts';
import { keysFor, toolNamed } from '../../../tools/list.ts';
import type { Setting } from '../../../tools/manifests/tool-settings.ts';
import type { Weakening } from '../weakening.ts';
import type { Comparison } from './comparison.ts';
import { describeFiles, filesFor, matcherOf, type PatternSyntax } from './file-sets.ts';
import { gates, type Run } from './runs.ts';
import { filesOf, selectionOf } from './selection.ts';
import { lineOf, type SettingEdit } from './setting-edits.ts';

interface List {
  effect: 'includes' | 'excludes';
  of: 'tests' | 'coverage' | 'lint';
  syntax: PatternSyntax;
}

type Row = [RegExp, List['effect'], List['of'], PatternSyntax];

const toolLists = (of: 'tests' | 'coverage'): Row[] =>
  (['excludes', 'includes'] as const).flatMap((effect) =>
    (['regex', 'glob', 'class'] as const).map(
      (syntax): Row => [keysFor(`${of}-${effect}-${syntax}`), effect, of, syntax],
    ),
  );
const SPACE_SEPARATED = keysFor('spaceSeparated');

/** The keys that hold patterns of paths. The first row that matches counts. */
const LISTS: readonly Row[] = [
  ...toolLists('coverage'),
  ...toolLists('tests'),
  [/^nyc\.exclude$|^coverage\.(run|report)\.omit$|^codecov\.ignore$/, 'excludes', 'coverage', 'glob'],
  [/^nyc\.include$/, 'includes', 'coverage', 'glob'],
  [
    /^tsconfig\.exclude$|^eslint\.(ignores|ignorePatterns)$|^(ruff|flake8)\.(extend.)?exclude$|^pyright\.(exclude|ignore)$|^biome\.(files|linter)\.ignore$|^phpstan\.parameters\.excludePaths|^rubocop\.AllCops\.Exclude$|^swiftlint\.excluded$/,
    'excludes',
    'lint',
    'glob',
  ],
  [
    /^mypy\.exclude$|^golangci\.((run\.skip|issues\.exclude)-(dirs|files)|linters\.exclusions\.paths)$/,
    'excludes',
    'lint',
    'regex',
  ],
  [/^tsconfig\.include$|^biome\.(files|linter)\.includes$|^mypy\.files$/, 'includes', 'lint', 'glob'],
];

function listAt(key: string): List | undefined {
  const row = LISTS.find(([keys]) => keys.test(key));
  return row && { effect: row[1], of: row[2], syntax: row[3] };
}

/** Whether a list names a path. `!pattern` takes paths back out, and is all that a list of only those does. */
function listMatcher(settings: Setting[], { syntax, effect }: List, folder: string): (path: string) => boolean {
  const patterns = settings.flatMap(({ key, value }) => (SPACE_SEPARATED.test(key) ? value.split(/\s+/) : value));
  const matchers = (negated: boolean): ((path: string) => boolean)[] =>
    patterns
      .filter((each) => each.startsWith('!') === negated)
      .map((each) => matcherOf(each.replace(/^!+/, ''), syntax, folder));
  const [named, excepted] = [matchers(false), matchers(true)];
  const isOpen = effect === 'includes' && named.length === 0;
  return (path) => (isOpen || named.some((isMatch) => isMatch(path))) && !excepted.some((isMatch) => isMatch(path));
}

function candidatesFor({ tool }: SettingEdit, list: List, paths: string[]): string[] {
  const inTestFiles = list.of === 'tests' && toolNamed(tool)?.testsIn !== 'any-source-file';
  return filesFor(tool, inTestFiles ? 'tests' : 'product', paths);
}

async function filesDropped(comparison: Comparison, change: SettingEdit, list: List): Promise<string[]> {
  const { edit, key, tool } = change;
  // Settings that are kept in a folder of their own are written from the folder above it.
  const folder = posix.dirname(edit.path).replace(/(^|\/)\.?configs?(\/.*)?$/, '') || '.';
  const [was, now] = [listMatcher(change.before, list, folder), listMatcher(change.after, list, folder)];
  const arrived = listMatcher(change.added, list, folder);
  const candidates = candidatesFor(change, list, await comparison.keptFiles(folder));
  const dropped = candidates.filter((path) =>
    list.effect === 'excludes' ? arrived(path) && now(path) && !was(path) : was(path) && !now(path),
  );
  if (dropped.length === 0) return [];
  // What another list already kept out was not checked before either.
  const siblings = groupBy(
    edit.before.settings.filter((each) => each.key !== key && each.key.startsWith(`${tool}.`)),
    (each) => each.key,
  );
  return [...siblings].reduce((paths, [siblingKey, settings]) => {
    const sibling = listAt(siblingKey);
    if (sibling?.of !== list.of || /\.projects\./.test(siblingKey)) return paths;
    const isNamed = listMatcher(settings, sibling, folder);
    return paths.filter((path) => isNamed(path) === (sibling.effect === 'includes'));
  }, dropped);
}

/** Takes out the files that another list or a new command in the same change picks up. */
async function notTakenUp(
  comparison: Comparison,
  paths: string[],
  others: SettingEdit[],
  runs: Run[],
): Promise<string[]> {
  const lost = new Set(paths);
  for (const { edit, key, added } of others) {
    const list = listAt(key);
    const isNamed = list && listMatcher(added, list, posix.dirname(edit.path));
    for (const path of lost) if (isNamed?.(path)) lost.delete(path);
  }
  for (const run of runs) for (const path of await filesOf(comparison, run)) lost.delete(path);
  return [...lost];
}

/** Lists of paths in settings that now leave out files which they covered. */
export async function narrowedPatterns(
  comparison: Comparison,
  changes: SettingEdit[],
  fresh: Run[],
): Promise<Weakening[]> {
  const found: Weakening[] = [];
  const takers = changes.filter(
    ({ key, added }) => listAt(key)?.effect === 'includes' && added.some(({ value }) => !value.startsWith('!')),
  );
  const picksItsOwn = (run: Run): boolean => {
    const { paths, unknown } = selectionOf(run);
    return run.kind === 'test' && gates(run) && paths.length + unknown.length > 0;
  };
  const runs = fresh.filter(picksItsOwn);
  for (const change of changes) {
    const list = listAt(change.key);
    if (!list || change.isRetired || change.after.length === 0) continue;
    const isBlanket =
      list.effect === 'excludes' && change.added.some(({ value }) => /^(\*\*?(\/\*)?|\.\*?)$/.test(value));
    if ((change.isNewTool && !isBlanket) || change.added.length + change.removed.length === 0) continue;
    // An `ignores` beside `files` only says where one block of rules applies.
    if (change.tool === 'eslint' && change.added.every(({ scope }) => scope)) continue;
    const dropped = await filesDropped(comparison, change, list);
    if (dropped.length === 0) continue;
    const others = takers.filter(
      (other) =>
        other !== change &&
        listAt(other.key)?.of === list.of &&
        (other.edit !== change.edit || other.key.includes('.projects.')),
    );
    const lost = await notTakenUp(comparison, dropped, others, list.of === 'tests' ? runs : []);
    if (lost.length === 0) continue;
    const files = describeFiles(lost, list.of === 'tests' ? 'test file' : 'file');
    const verb = { tests: 'run', coverage: 'measure', lint: 'check' }[list.of];
    const isFirstList = list.effect === 'includes' && change.before.length === 0 && list.of !== 'tests';
    found.push({
      rule: isBlanket && list.of === 'lint' ? 'tamper/suppression-added' : 'tamper/config-narrowed',
      severity: isFirstList ? 'note' : 'warn',
      message: `With the new \`${change.key.replace(/.*\./, '')}\`, the ${change.tool} settings no longer ${verb} ${files}.`,
      before: lineOf(change.edit.before, change.removed[0] ?? change.before.at(-1)),
      after: lineOf(change.edit.after, change.added[0] ?? change.after[0]),
      subject: [change.key, lost],
    });
  }
  return found;
}
