import { posix } from 'node:path';
import { languageOf } from '../../languages/language-of.ts';
import { nameParts } from '../../languages/model/source-text.ts';
import type { Baseline } from './baseline.ts';

const MOST_FILES = 8;

/** `src/cart/index.js` and `test/cart.test.js` both give `cart`. */
function subjectOf(path: string): string[] {
  const [stem = ''] = posix.basename(path).split('.');
  return nameParts(/^(index|__init__|main)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem);
}

/**
 * The test files to try first: those that noticed an earlier break, lie in the same Go package, are named after the
 * file, or are part of the change. Empty when that would save nothing.
 */
export function likelyTests({ suiteRuns, head }: Baseline, path: string, proven: readonly string[]): string[] {
  const language = languageOf(path);
  // Cargo, Maven and Gradle are not narrowed, and would run everything twice.
  if (language === 'rust' || language === 'java') return [];
  const all = [...new Set(head.tests.flatMap(({ file, status }) => (status === 'passed' && file) || []))].sort();
  const subject = subjectOf(path);
  const changed = new Set(suiteRuns.edits.tests.map((file) => file.path));
  const isNear = (file: string): boolean =>
    language === 'go'
      ? posix.dirname(file) === posix.dirname(path)
      : subject.length > 0 && subject.every((word) => subjectOf(file).includes(word));
  const own = all.filter((file) => languageOf(file) === language);
  const likely = [
    ...new Set([
      ...own.filter((file) => proven.includes(file)),
      ...own.filter(isNear),
      ...own.filter((file) => changed.has(file)),
    ]),
  ].slice(0, MOST_FILES);
  const units = (files: string[]): number => new Set(language === 'go' ? files.map(posix.dirname) : files).size;
  return units(likely) < units(all) ? likely.sort() : [];
}
