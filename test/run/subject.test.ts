import { expect, test } from 'vitest';
import { subjectFrom } from '../../src/features/run/commit-message.ts';

test.for([
  '1. Add a half price.\n2. Test it.',
  '---\ntitle: x\n---\nadd a half price. Test it.',
  '# Plan\n\nAdd a half price',
  'Do this:\n- Add a half price',
  '# Add a half price\n\nSoon.',
])('the subject of %j names the work', (task) => {
  expect(subjectFrom(task)).toBe('Add a half price');
});
