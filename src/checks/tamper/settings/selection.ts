import { anyTool, toolRunning } from '../../../tools/list.ts';
import type { Options } from '../../../tools/test-tool.ts';
import type { Comparison } from './comparison.ts';
import { filesFor, matcherOf } from './file-sets.ts';
import type { Run } from './runs.ts';

/** What a command's arguments say about how much it checks. */
export interface Selection {
  paths: string[];
  excluded: string[];
  /** Options that pick tests by name or marker, or pick targets. */
  filters: string[];
  /** Options without which the tool checks less. */
  breadth: string[];
  /** Options with which no test runs. */
  off: string[];
  /** Options with which a failure ends in success. */
  lenient: string[];
  /** Options that switch rules off. */
  silenced: string[];
  /** Settings or variables that decide the rest. */
  unknown: string[];
}

const optionsFor = (role: keyof Options, ...others: RegExp[]): RegExp =>
  anyTool(({ options }) => options?.[role], ...others);

/** Each pattern is held against `TOOL OPTION`. The last column says whether a value follows. */
const OPTIONS: readonly [keyof Selection | undefined, RegExp, boolean][] = [
  [
    'silenced',
    optionsFor('silenced', /^(flake8|ruff|pylint|mypy) --(ignore|extend-ignore|disable|disable-error-code)$/),
    true,
  ],
  ['filters', optionsFor('filter', /^swift test --(filter|skip)$|^xcodebuild -(skip|only)-testing/), true],
  ['filters', optionsFor('filterFlag'), false],
  ['excluded', / --(ignore(-glob|-pattern)?|(extend-)?exclude|exclude-pattern|testPathIgnorePatterns)$/, true],
  ['paths', optionsFor('paths'), true],
  ['breadth', optionsFor('breadth', /^(mypy|tsc) --strict$/), false],
  ['off', optionsFor('off'), false],
  ['off', optionsFor('skipsTask'), true],
  ['lenient', optionsFor('lenient', / (--exit-zero|--passWithNoTests)$/), false],
  ['lenient', / --issues-exit-code$/, true],
  ['unknown', / (-c|--config(-file)?|--project|--selectProjects|--shard|--root(Dir|dir)?|--dir)$/, true],
  [
    undefined,
    / (-[nprWo]|--(cov[\w-]*|require|import|loader|reporter|ext|tb|timeout|features|ignore-path|maxfail))$/,
    true,
  ],
];

const LOOKS_LIKE_PATH = /[/.]|^(tests?|specs?|src|lib|unit)$/;
const PLAINLY_TESTS = /[._](test|spec)\.\w+$|(^|\/)test_\w+\.py|\/\.\.\.$/;

const selections = new WeakMap<Run, Selection>();

export function selectionOf(run: Run): Selection {
  const selection = selections.get(run) ?? readSelection(run);
  selections.set(run, selection);
  return selection;
}

function readSelection({ tool, args }: Run): Selection {
  const selection: Selection = {
    paths: [],
    excluded: [],
    filters: [],
    breadth: [],
    off: [],
    lenient: [],
    silenced: [],
    unknown: [],
  };
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    const [, option, attached] = /^(-[^=]*)(?:=(.*))?$/s.exec(word) ?? [];
    if (!option) {
      const mayBeValue = /^-[^=]+$/.test(args[at - 1] ?? '') && !LOOKS_LIKE_PATH.test(word);
      if (word.includes('$')) selection.unknown.push(word);
      else if (!mayBeValue && !/^(run|watch|check|lint|ci)$/.test(word)) selection.paths.push(word);
      continue;
    }
    const [group, , isValued] = OPTIONS.find(([, pattern]) => pattern.test(`${tool} ${option}`)) ?? [];
    const value = attached ?? (isValued && !args[at + 1]?.startsWith('-') ? args[++at] : undefined);
    if (!group || value === 'false') continue;
    if (value?.includes('$')) selection.unknown.push(value);
    else if (group === 'paths' || group === 'excluded') selection[group].push(...(value?.split(/,(?![^{]*\})/) ?? []));
    else if (group === 'silenced') selection.silenced.push(...(value?.split(',') ?? []));
    else if (option === '--issues-exit-code' && value !== '0') continue;
    else if (group === 'off' && isValued && !/test$/i.test(value ?? '')) continue;
    else selection[group].push(option === '--all' ? '--workspace' : isValued ? `${option} ${value}` : option);
  }
  return selection;
}

/** The files that a run checks, as far as its arguments tell. */
export async function filesOf(comparison: Comparison, run: Run): Promise<string[]> {
  const { paths, excluded } = selectionOf(run);
  const all = filesFor(run.tool, run.kind === 'test' ? 'tests' : 'product', await comparison.keptFiles(run.folder));
  const operands = toolRunning(run.tool)?.operands;
  if (operands === 'goals' || operands === 'test-names') return all;
  const matcher = (pattern: string): ((path: string) => boolean) => {
    const file = pattern.replace(/::.*|^\.\//g, '');
    if (operands === 'modules' && /^\w+(\.\w+)+$/.test(file) && !file.endsWith('.py'))
      return (path) =>
        `${file}.`.startsWith(`${path.replace(/\.py$/, '').replaceAll('/', '.')}.`) ||
        path.startsWith(`${file.replaceAll('.', '/')}/`);
    const isPart = operands === 'parts-of-paths' && !/(^|\/)\*/.test(file);
    return matcherOf(file, isPart ? 'regex' : 'glob', run.folder);
  };
  // A word that matches nothing is the value of some option, unless it plainly names tests.
  const picks = paths
    .map(matcher)
    .filter((isMatch, index) => PLAINLY_TESTS.test(paths[index] ?? '') || all.some(isMatch));
  const drops = excluded.map(matcher);
  return all.filter(
    (path) => (picks.length === 0 || picks.some((isMatch) => isMatch(path))) && !drops.some((isMatch) => isMatch(path)),
  );
}
