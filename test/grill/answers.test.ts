import { expect, test } from 'vitest';
import { readAnswer } from '../../src/features/grill/protocol/answers.ts';

test.each([
  ['No, nothing.', 'nothing'],
  ['n/a', 'nothing'],
  ['No changes', 'nothing'],
  ['No, nothing but the ties.', 'concern'],
])('the answer "%s" counts as %s', (text, is) => {
  expect(readAnswer({ type: 'ask', question: 'What did they miss?', expects: 'concern' }, text)).toMatchObject({ is });
});
