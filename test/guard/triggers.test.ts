import { expect, test } from 'vitest';
import { mayNeedGuard, mayWrite } from '../../src/features/guard/triggers.ts';

// That the triggers hold wherever a rule fires is asserted for every case of the other tests, in local-support.ts.

test.each([
  'ls -la',
  'cat src/format.ts | grep -n perform',
  'npm test 2>&1 | tail -5',
  'git status && git diff --stat',
  'git -C app --no-pager log --oneline -n 5',
  'git add -A && git commit -m "Reset the clean form"',
  'git branch --show-current',
  'git stash list',
  '/home/u/project/src/index.ts',
])('%s needs no guard', (text) => {
  expect(mayNeedGuard(text)).toBe(false);
});

test.each([
  ['echo a > b', true],
  ['sed -Ei s/a/b/ c', true],
  ['ls | t\\ee a', true],
  ['npm test 2>&1 >/dev/null', false],
  ['cat a | grep b', false],
])('whether %s may write', (command, writes) => {
  expect(mayWrite(command)).toBe(writes);
});

test('megabytes of near misses get an answer', () => {
  for (const piece of ['git status ', 'git -C a add ', ' ', '-', 'stash ', 'SKIP', 'a']) {
    const text = piece.repeat(300_000);
    expect([mayNeedGuard(text), mayWrite(text)]).toEqual([false, false]);
  }
});
