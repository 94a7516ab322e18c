import { mkdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { measureDrift } from '../../src/features/drift/drift.ts';
import { repositoryState, stateHome } from '../../src/platform/state.ts';
import { Journal } from '../../src/services/journal/journal.ts';
import { Machine } from '../setup/machine.ts';
import { Repo, tempFolder } from '../support/repo.ts';
import { breakRounding, shop } from '../support/shop.ts';

const DAY = 86_400_000;
const STATUSES = { '.': 'pass', w: 'pass', x: 'block', '?': 'unknown', i: 'pass' };
afterEach(() => vi.useRealTimers());

/** A verdict a day up to today, a letter each: `.` passed, `x` failed, `?` unknown, `w` waived, `i` with an invented citation. */
async function driftOf(history, { id = 'tests', drills = [], folder = tempFolder() } = {}) {
  const journal = new Journal(folder);
  const now = Date.now();
  const letters = [...history.replaceAll(' ', '')];
  vi.useFakeTimers({ toFake: ['Date'] });
  for (const [index, letter] of letters.entries()) {
    vi.setSystemTime(now - (letters.length - 1 - index) * DAY);
    const seats = id === 'witness' ? [{ seat: 'eye', confirmed: 2, invented: Number(letter === 'i') }] : undefined;
    const findings = letter === 'w' ? [{ rule: `${id}/failed`, approval: { approvedAt: 'then' } }] : [];
    journal.append('verdict', 'here', { checks: [{ id, status: STATUSES[letter], seats }], findings });
  }
  for (const [daysAgo, result] of drills) {
    vi.setSystemTime(now - daysAgo * DAY);
    journal.append('drill', 'here', { checks: [{ id, result }] });
  }
  vi.useRealTimers();
  const drift = await measureDrift(journal, undefined).finally(() => journal.close());
  return { ...drift, rules: drift.findings.map(({ rule }) => rule.replace('drift/', '')) };
}

const CLEAN_MONTH = '.'.repeat(35);

describe.each([
  ['a check that never fails', CLEAN_MONTH, {}, ['never-fails']],
  ['one that a drill saw fail', CLEAN_MONTH, { drills: [[3, 'caught']] }, []],
  ['one whose drill is old', CLEAN_MONTH, { drills: [[40, 'caught']] }, ['never-fails']],
  ['one that failed lately', `${CLEAN_MONTH}x...`, {}, []],
  ['one that passed its planted fault', '....', { drills: [[1, 'not-a-check']] }, ['not-a-check']],
  ['a rate that climbs', 'xxx.... x...... .......', {}, ['climbing']],
  ['one that climbed and stays', 'xxx.... x...... ....... .......', {}, ['climbing']],
  ['a break that was fixed', '....... xxxx... ....... .......', {}, []],
  ['a sharp fall', '....... ....... ....... ......x xx.xx.x', { drills: [[3, 'caught']] }, ['falling']],
  ['a bad day or two', '....... ....... .....xx', {}, []],
  ['a steady rate', 'x...... ..x.... .....x.', {}, []],
  ['growing waivers', '......x ..w...x .w.w.w.', {}, ['more-waivers']],
  ['steady waivers', 'w.w.w.. w.w.w.. w.w.w..', {}, []],
  ['growing unknowns', 'x...... ....... ..?.???', {}, ['more-unknowns']],
  ['one unknown', 'x...... ....... ......?', {}, []],
  ['a seat that invents', 'i.i.i.i', { id: 'witness' }, ['invents']],
  ['a seat that slipped once', '..i....', { id: 'witness' }, []],
])('%s', (_, history, options, rules) => {
  test(rules.length > 0 ? 'is warned of' : 'is left alone', async () => {
    expect((await driftOf(history, options)).rules).toEqual(rules);
  });
});

test('counts stand week by week, and too little data is no pass', async () => {
  const { series, verdict } = await driftOf('xx?.... w......');
  expect(series[0].weeks.slice(-2)).toMatchObject([
    { failed: 2, unknown: 1, passed: 4 },
    { waived: 1, passed: 6 },
  ]);
  expect([verdict, (await driftOf('x...... x...... x......')).verdict]).toEqual(['unknown', 'pass']);
});

test('real verdicts are counted and drawn', async () => {
  const repo = shop();
  expect(await repo.run(['drift'])).toMatchObject({ code: 3, stdout: expect.stringContaining('no verdict') });
  await driftOf('x...... xxx.... .......', { folder: repositoryState(stateHome(repo.home), repo.path('.git')) });
  breakRounding(repo);
  await repo.verify();
  const { code, stdout } = await repo.run(['drift', '--by-week']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/check tests +·····▇▅▇ +17 +- +5 +- +-\n/);
  expect(stdout).toMatch(/check secrets +·······█ +1 .*too little data/);
});

test('settings that loosen over commits are listed with their dates, and one step is no warning', {
  tags: 'slow',
}, async () => {
  const repo = Repo.create({ 'readback.yaml': 'zones: { red: [a, b, c] }\nsandbox: false\n' });
  const driftAfter = async (text) => {
    repo.write({ 'readback.yaml': text }).commit();
    return JSON.parse((await repo.run(['drift', '--format', 'json'])).stdout);
  };
  expect(await driftAfter('zones: { red: [a, b] }\n')).toMatchObject({
    findings: [],
    loosenings: [{ says: 'c is no longer red' }],
  });
  await driftAfter('zones: {{');
  const { findings } = await driftAfter('zones: { red: [a, d] }\n');
  expect(findings[0].evidence.map(({ quote }) => quote)).toEqual(
    ['c', 'b'].map((zone) => expect.stringMatching(new RegExp(`^\\d{4}-\\d\\d-\\d\\d  ${zone} is no longer red`))),
  );
  expect((await repo.run(['drift', '--strict'])).code).toBe(1);
});

test('hooks are silent only if their agent was in use meanwhile', async () => {
  const machine = Machine.create({ 'a.txt': 'a' });
  await machine.run(['init', '--agent', 'claude-code', '--yes']);
  mkdirSync(join(machine.home, 'hooks'), { recursive: true });
  const fired = { moment: 'stop', time: new Date(Date.now() - 10 * DAY).toISOString() };
  writeFileSync(join(machine.home, 'hooks/claude-code.json'), JSON.stringify({ version: 1, fired }));
  const rulesWith = async (daysAgo) => {
    const time = new Date(Date.now() - daysAgo * DAY);
    for (const name of ['one', 'two']) {
      const file = `../home/.claude/projects/${machine.root.replace(/\W/g, '-')}/${name}.jsonl`;
      machine.write({
        [file]: `${JSON.stringify({ type: 'user', cwd: machine.root, timestamp: time.toISOString() })}\n`,
      });
      utimesSync(machine.path(file), time, time);
    }
    return JSON.parse((await machine.run(['drift', '--format', 'json'])).stdout).findings.map(({ rule }) => rule);
  };
  expect([await rulesWith(11), await rulesWith(2)]).toEqual([[], ['drift/silent-hooks']]);
});
