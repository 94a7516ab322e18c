import { posix } from 'node:path';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, commentsIn, placeIn } from '../code-edit.ts';
import type { Weakening } from '../weakening.ts';

/** The names that pytest, Surefire, Ruby's runners and PHPUnit look for. JavaScript runners differ too much among themselves. */
const COLLECTED =
  /^test.*\.py$|_test\.py$|^Test\w*\.java$|(Tests?|IT|TestCase)\.java$|_(spec|test)\.rb$|^test_.*\.rb$|Test\.php$/;

const skipped = (message: string, places: Pick<Weakening, 'before' | 'after'>): Weakening => ({
  rule: 'tamper/test-skipped',
  severity: 'warn',
  message,
  subject: message,
  ...places,
});

/** Tests that are written as they were, and that their runner no longer finds. */
export function findUncollected({ before, after, removed }: CodeEdit, facts: ChangeFacts): Weakening[] {
  if (!before || !after) return [];
  const [first] = after.model.tests;
  if (first && COLLECTED.test(posix.basename(before.path)) && !COLLECTED.test(posix.basename(after.path)))
    return [
      skipped(`${before.path} was renamed to a name that test runners do not collect by default.`, {
        after: placeIn(after, first),
      }),
    ];

  const modules = removed.flatMap((line) => {
    const name = line.isTest ? /^mod (\w+);$/.exec(line.text)?.[1] : undefined;
    const isGone = facts.evidence.change.files.some(
      (file) =>
        file.before?.path !== file.after?.path && new RegExp(`/${name}(\\.rs$|/)`).test(`/${file.before?.path}`),
    );
    if (!name || isGone || facts.hasMoved('removed', line) || new RegExp(`\\bmod ${name}\\b`).test(after.model.code))
      return [];
    return skipped(`The test module \`${name}\` is no longer declared, and its file stays.`, {
      before: placeIn(before, { line: line.number, endLine: line.number }),
    });
  });
  const examples =
    after.model.language === 'go' ? after.model.tests.filter(({ title }) => title[0]?.startsWith('Example')) : [];
  const hasOutput = (comments: string[]): boolean =>
    comments.some((comment) => /^\W*(unordered )?output:/i.test(comment));
  const unchecked = examples.flatMap((now) => {
    const was = before.model.tests.find(({ title }) => title[0] === now.title[0]);
    if (!was || !hasOutput(commentsIn(before, was)) || hasOutput(commentsIn(after, now))) return [];
    return skipped(`\`${now.title[0]}\` lost its output comment, so it is compiled and no longer run.`, {
      before: placeIn(before, was),
      after: placeIn(after, now),
    });
  });
  return [...modules, ...unchecked];
}
