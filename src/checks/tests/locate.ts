import { posix } from 'node:path';
import type { ParsedFile, TestCase } from '../../languages/model/source-model.ts';
import type { TestResult } from '../../tools/results/test-run.ts';

/** Where a test that a runner named is written. */
export interface Located {
  file: ParsedFile;
  testCase: TestCase;
}

export function mayLiveIn({ group, file }: TestResult, path: string): boolean {
  const { dir, name, ext } = posix.parse(path);
  if (path === group || path === file) return true;
  if (ext === '.go') return dir === (group === '.' ? '' : group);
  if (ext === '.java')
    return group
      .replace(/\$.*/, '')
      .split(/[./ :]/)
      .includes(name);
  // Cargo names the target, which says little about the file.
  return ext === '.rs' && !/\.(py|[cm]?[jt]sx?)$/.test(group);
}

/** Titles of tables and templates (`adds %i`, `${name}`) stand for many tests. */
function titleMatches(written: string, reported: string): boolean {
  if (
    written === reported ||
    written === reported.replace(/[[(].*$/s, '') ||
    written.replaceAll(' ', '_') === reported.replace(/#\d+$/, '')
  )
    return true;
  const pieces = written.split(/%[a-z#$]|\$\{[^}]*\}|\$[\w.]+/);
  return pieces.length > 1 && pieces.every((piece) => reported.includes(piece));
}

/** The deepest test that matches; a subtest made from a table falls back on its parent. */
export function locate(result: TestResult, files: readonly ParsedFile[]): Located | undefined {
  const candidates = files.filter(({ path }) => mayLiveIn(result, path));
  const reported = result.title.flatMap((part) => part.split('::'));
  for (let depth = reported.length; depth > 0; depth--) {
    const context = reported.slice(0, depth);
    const matches = candidates.flatMap((file) =>
      file.model.tests
        .filter(({ title }) => titleMatches(title.at(-1) ?? '', context.at(-1) ?? ''))
        .map((testCase) => ({ file, testCase })),
    );
    const agreement = ({ file, testCase }: Located): number =>
      [posix.parse(file.path).name, ...testCase.title].filter((written) =>
        context.some((part) => titleMatches(written, part)),
      ).length + Number(testCase.title.at(-1) === context.at(-1));
    if (matches.length > 0) return matches.reduce((best, match) => (agreement(match) > agreement(best) ? match : best));
  }
  return undefined;
}
