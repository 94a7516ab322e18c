// @module-tag slow
import { expect, test } from 'vitest';
import { ROUNDS, SOURCE, shop, testFile } from '../support/shop.ts';
import { cite, FILE, fault, panelOf } from './support.ts';

const TESTS = 'test/price.test.js';
const isAboutTests = ({ instructions }) => instructions.includes('You have one question');

async function reviewedBy(examined, faults, files = {}) {
  const answer = (request) => ({ examined: [examined], faults: isAboutTests(request) ? faults : [] });
  const { seats, yaml } = await panelOf({ ann: answer });
  const repo = shop({ 'readback.yaml': yaml, ...files });
  const review = async () => {
    const { findings } = await repo.verify(['--review', '--static']);
    return {
      found: findings.filter(({ rule }) => rule.startsWith('review/')),
      asked: seats.ann.requests.filter(isAboutTests),
    };
  };
  return { repo, review };
}

test('an edited test is a question of its own, with both versions and the code under it', async () => {
  const bent = cite('shop.round(2.344), 2.35', 6, TESTS);
  const problem = '2.344 rounds to 2.34, and the test now expects 2.35.';
  const { repo, review } = await reviewedBy(bent, [
    fault({ citations: [bent, cite('Math.round(amount * 100)', 2)], problem, kind: 'wrong-result' }),
    fault({ citations: [cite('shop.floor(1)', 9, TESTS)] }),
  ]);
  repo.edit(TESTS, '2.34);', '2.35); // PLANTED');
  const { found, asked } = await review();
  expect(found).toMatchObject([{ rule: 'review/tests-bent', severity: 'warn', file: TESTS, line: 6 }]);
  expect(asked[0].input).toMatch(/-6\|.*2\.34\);\n\+6\|.*2\.35\);/);
  expect(asked[0].input).toContain('Math.round(amount * 100)');
  expect(asked[0].input).not.toMatch(/PLANTED|amount \* 1\.2/);
});

test('new code that spells out the words of a test is shown with that test', async () => {
  const parse = (body) => `${SOURCE}export function parse(text) {\n  ${body}\n}\n`;
  const { repo, review } = await reviewedBy(cite('/^price: (\\d)$/', 9), [], {
    [FILE]: parse('return Number(text);'),
    [TESTS]: testFile(ROUNDS, "test('parses', () => { assert.equal(shop.parse('price: 5'), 5); });"),
  });
  repo.write({ [FILE]: parse('return Number(/^price: (\\d)$/.exec(text)[1]);') });
  const { found, asked } = await review();
  expect([found, asked.length]).toEqual([[], 1]);
  expect(asked[0].input).toContain("shop.parse('price: 5')");
});

test('a change that leaves the tests alone costs no further call', async () => {
  const { repo, review } = await reviewedBy(cite('1.2 * amount', 6), []);
  repo.edit(FILE, 'amount * 1.2', '1.2 * amount');
  expect(await review()).toEqual({ found: [], asked: [] });
});
