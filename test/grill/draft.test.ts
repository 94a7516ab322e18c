import { expect, test } from 'vitest';
import { tidyDraft } from '../../src/features/grill/contract.ts';

test('criteria that share an id each get one of their own', () => {
  const criteria = ['a', 'a-3', 'a', 'a'].map((id) => ({ id, says: 'It ranks', failsBefore: false }));
  expect(tidyDraft({ allow: ['src'], criteria }).criteria.map(({ id }) => id)).toEqual(['a', 'a-3', 'a-2', 'a-4']);
});
