import { isAbsolute, posix } from 'node:path';
import { pathToFileURL } from 'node:url';
import { stripVTControlCharacters } from 'node:util';
import { escapeRegExp } from '../../core/regexp.ts';
import { shorten } from '../../core/words.ts';
import { realRoot } from './hooks.ts';
import type { Stage } from './runner.ts';
import type { TestResult } from './test-run.ts';

const LONGEST_MESSAGE = 2000;
const STACK_NOISE =
  /^\s+at (.*[:(].*|<anonymous>)$|^\s+\.\.\. \d+ (more|lines matching)|^note: run with `RUST_BACKTRACE|^Node\.js v\d|^Error: STACK_TRACE_ERROR$/;

/** Gives a function that makes every path into the copy, within any text, relative to the root. */
export function rootStripper(stage: Stage): (text: string) => string {
  const roots = [...new Set([stage.root, realRoot(stage)])];
  const spellings = roots
    .flatMap((root) => [pathToFileURL(root).href, root])
    .sort((left, right) => right.length - left.length)
    .map(escapeRegExp);
  // The look-behind keeps a root such as /app from matching inside src/app/page.ts.
  const pattern = new RegExp(`(?<![\\w.@/])(?:${spellings.join('|')})(/|(?![\\w.-]))`, 'g');
  return (text) => text.replace(pattern, (_root, slash: string) => (slash ? '' : '.'));
}

function tidyMessage(message: string): string {
  const lines = message.split('\n').filter((line) => !STACK_NOISE.test(line));
  return shorten(
    lines
      .join('\n')
      .replace(/\n{3,}/g, '\n\n')
      .trim(),
    LONGEST_MESSAGE,
  );
}

/** Takes out whatever differs between two copies of the same code, and orders by group. */
export function tidyTests(stage: Stage, tests: TestResult[]): TestResult[] {
  const stripRoot = rootStripper(stage);
  const clean = (text: string): string => stripRoot(stripVTControlCharacters(text));
  return tests
    .map((test) => {
      const tidy: TestResult = { group: clean(test.group) || '.', title: test.title.map(clean), status: test.status };
      const file = test.file && posix.normalize(clean(test.file));
      if (file && !isAbsolute(file) && !file.startsWith('../')) {
        tidy.file = file;
        if (test.line) tidy.line = test.line;
      }
      const message = test.status === 'failed' && tidyMessage(clean(test.message ?? ''));
      if (message) tidy.message = message;
      return tidy;
    })
    .sort((left, right) => compareText(left.group, right.group));
}

/** By code unit, which no locale can change. */
export function compareText(left: string, right: string): number {
  return Number(left > right) - Number(left < right);
}
