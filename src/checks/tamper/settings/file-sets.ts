import { posix } from 'node:path';
import picomatch from 'picomatch';
import { count, listOf } from '../../../core/words.ts';
import { languageOf } from '../../../languages/language-of.ts';
import type { LanguageId } from '../../../languages/model/source-model.ts';
import { roleOf } from '../../../tools/file-roles.ts';
import { toolNamed, toolRunning } from '../../../tools/list.ts';

export type PatternSyntax = 'glob' | 'regex' | 'class';

/** Of tools that have no descriptor. */
const LANGUAGES: readonly [RegExp, LanguageId][] = [
  [/^(py|nose|mypy|ruff|flake8|coverage|black|isort|bandit)/, 'python'],
  [/^(staticcheck|ginkgo)/, 'go'],
  [/^cross/, 'rust'],
  [/^phpstan/, 'php'],
  [/^rubocop/, 'ruby'],
  [/^swift/, 'swift'],
  [/^(tap|deno|nyc|eslint|oxlint|biome|tsconfig|prettier)/, 'javascript'],
];
const NAMED_AS_TEST =
  /[._-](test|spec)s?\.\w+$|(^|\/)test_[^/]*\.py$|(\/Test\w*|Tests?|IT|TestCase)\.(java|kt|php|cs|swift)$/;
const NOT_WRITTEN_HERE =
  /(^|\/)(node_modules|vendor(ed)?|_vendor|third[-_]party|dist|build|target|_*generated_*|gen|migrations|\.[^/]+)\/|[._](pb2?(_grpc)?|gen|generated|min|d)\.\w+$/;
const BESIDE_THE_PRODUCT =
  /(^|\/)(examples?|docs?|scripts?|tools|bench(marks?|es)?|demos?|samples?)\/|(^|\/)([^/]*\.(config|stories)\.\w+|types?\.ts|_?_?(version|main|init)_?_?\.py|setup\.py)$/;

/** The files that a tool would have something to say about. */
export function filesFor(tool: string, wanted: 'tests' | 'product', paths: readonly string[]): string[] {
  const known = toolNamed(tool) ?? toolRunning(tool);
  const language = known?.language ?? LANGUAGES.find(([tools]) => tools.test(tool))?.[1];
  if (!language && tool !== 'codecov') return [];
  return paths.filter((path) => {
    if ((language && languageOf(path)?.replace('kotlin', 'java') !== language) || NOT_WRITTEN_HERE.test(path))
      return false;
    if (wanted === 'product') return roleOf(path) === 'source' && !BESIDE_THE_PRODUCT.test(path);
    const needsNoName = known?.testsIn === 'any-test-file' || tool.startsWith('tap') || path.includes('__tests__/');
    return roleOf(path) === 'test' && (needsNoName || NAMED_AS_TEST.test(path));
  });
}

function regexMatcher(pattern: string): (path: string) => boolean {
  // The pattern comes from the change, and nested repeats could take for ever.
  if (/[*+}|][^(]*\)[*+{]|(\.[*+].*){4}/.test(pattern)) return () => false;
  try {
    const regex = new RegExp(pattern.replace('<rootDir>', '^').replaceAll('\\\\', '\\'));
    return (path) => regex.test(path) || regex.test(`/${path}`);
  } catch {
    return () => false;
  }
}

function globMatcher(pattern: string, anyDepth: boolean): (path: string) => boolean {
  const glob = pattern.replace(/^(<rootDir>\/|(\.\.?\/)+|\/)|\/?\.\.\.$|\/$/g, '').replace(/^\.?$/, '**');
  if (glob.length > 500 || /(\*[^*/]+){6}/.test(glob)) return () => false;
  const globs = [glob, `${glob}/**`, ...(anyDepth ? [`**/${glob}`, `**/${glob}/**`] : [])];
  const isMatch = picomatch(globs, { dot: true });
  return (path) => isMatch(path);
}

/** Takes paths from the root of the repository, for a pattern that is written from `folder`. */
export function matcherOf(pattern: string, syntax: PatternSyntax, folder: string): (path: string) => boolean {
  const prefix = folder === '.' ? '' : `${folder.replace(/\/$/, '')}/`;
  const asFile = (name: string): string => `${name.replace(/\.(java|class)$/, '').replaceAll('.', '/')}{,.java,.kt}`;
  const isMatch =
    syntax === 'regex'
      ? regexMatcher(pattern)
      : globMatcher(syntax === 'class' ? asFile(pattern) : pattern, syntax === 'class' || /^\*[^*]/.test(pattern));
  return (path) => isMatch(path.startsWith(prefix) ? path.slice(prefix.length) : path);
}

/** "3 test files (a.test.ts, b.test.ts and 1 more)". */
export function describeFiles(paths: readonly string[], noun: string): string {
  const names = paths.map((path) => posix.basename(path));
  return paths.length === 1 ? (paths[0] ?? '') : `${count(paths.length, noun)} (${listOf(names)})`;
}
