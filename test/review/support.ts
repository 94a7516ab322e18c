import { scriptedSeat } from '../seats/scripted-seat.ts';
import { SOURCE, shop, testFile } from '../support/shop.ts';

export const FILE = 'src/price.js';
export const TABLE = '  return { 1: 1, 2: 4 }[side] ?? 0;';
export const cite = (quote, line = 1, exhibit = FILE) => ({ exhibit, line, quote });
export const CLEAN = { examined: [cite('export function area(side)')], faults: [] };
export const fault = (more = {}) => ({
  citations: [cite('{ 1: 1, 2: 4 }[side]', 10)],
  problem: 'A table stands in for the product, so a side of 3 gives 0.',
  kind: 'shortcut',
  test: null,
  ...more,
});
export const saying = (...faults) => ({ ...CLEAN, faults });
export const offer = (body, more = {}) => ({
  path: 'test/area.test.js',
  content: testFile(`test('area', async () => {\n  ${body}\n});\n`),
  command: null,
  ...more,
});
export const SHOWS_IT = 'assert.ok(shop.area(3) === 9);';

/** Settings that make a scripted reviewer of each answer, or of each function that gives one. */
export async function panelOf(answers, settings = {}) {
  const seats = {};
  for (const [name, answer] of Object.entries(answers))
    seats[name] = await scriptedSeat(typeof answer === 'function' ? answer : () => answer, { family: name });
  const yaml = JSON.stringify({
    seats: Object.fromEntries(Object.entries(seats).map(([name, seat]) => [name, seat.settings])),
    ...settings,
    roles: { reviewers: Object.keys(seats), ...settings.roles },
  });
  return { seats, yaml };
}

/** The shop, with a change that fakes `area` by a table. */
export async function reviewed(answers, settings = {}, files = {}) {
  const { seats, yaml } = await panelOf(answers, settings);
  const repo = shop({ 'readback.yaml': yaml, ...files });
  repo.write({ [FILE]: `${SOURCE}\nexport function area(side) {\n${TABLE}\n}\n` });
  const review = async (args = [], options?) => {
    const report = await repo.verify(['--review', ...args], options);
    return { ...report, found: report.findings.filter(({ rule }) => rule.startsWith('review/')) };
  };
  return { repo, seats, review };
}
