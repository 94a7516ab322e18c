import { expect, test } from 'vitest';
import { readAnswer } from '../../src/features/grill/protocol/answers.ts';
import { questionAfter } from '../../src/features/grill/protocol/questions.ts';

const attacks = [{ id: 'A1.1', severity: 'major', says: 'It is slow.', citations: [], rules: [] }];
const question = questionAfter([{ number: 1, advocate: { attacks, repeats: [] }, defences: [], turns: [] }]);

test.each([
  ['', 'nothing'],
  ['１', 'nothing'],
  ['Yes, I agree.', 'nothing'],
  ['No, looks good to me.', 'nothing'],
  ['네', 'nothing'],
  ['2.', 'upholds'],
  ['No, I accept that risk', 'waives'],
  ['2, since precision matters a lot to us', 'upholds'],
  ['3, because it is rare', 'waives'],
  ['3, what risk would I be accepting?', 'question'],
  ['3 - 4 retries would lose orders, that is not acceptable', 'concern'],
  ['2 files must not be touched at all', 'concern'],
  ['No objections from me, please go ahead.', 'unclear'],
  ['Perfect, ship it!', 'unclear'],
  ['yes, but it is slow on a large board', 'unclear'],
  ['kill the old process before you start', 'concern'],
  ['本当に必要ですか？', 'question'],
  ['no', undefined],
  ['7', undefined],
])('the answer "%s" counts as %s', (text, is) => {
  expect(readAnswer(question, text)?.is).toBe(is);
});
