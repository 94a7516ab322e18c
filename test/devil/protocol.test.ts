// @module-tag slow
import { expect, test } from 'vitest';
import { advocate, CLAIM, ground, ruling, survey } from './support.ts';

test.each([
  ['holds', 'evidence', 0, null],
  ['weakened', 'logic', 0, 'The build got faster.'],
  ['needs-revision', 'alternatives', 1, 'The build got faster.'],
  ['flipped', 'evidence', 1, 'The build got faster.'],
])('%s, after a second call that goes deep on the %s alone', async (outcome, weakness, code, survives) => {
  const { devil, requests } = await advocate(survey([], { weakness }), ruling(outcome));
  expect(await devil()).toMatchObject({
    code,
    version: 1,
    claim: CLAIM,
    outcome,
    survey: { weakness },
    ruling: { survives, cheapestCheck: 'Build once with the cache off.' },
    seat: { seat: 'critic', calls: 2 },
  });
  const depths = requests.map(({ instructions }) => instructions.match(/Go deep on the \w+/g));
  expect(depths).toEqual([null, [`Go deep on the ${weakness}`]]);
  expect(requests[1].input).toContain('Assumption (unmeasured): Nothing else changed.');
});

const FOR = ground('after the cache: 41 s');
const AGAINST = ground('got 8 cores', { fit: 'contradicts' });

test.each([
  ['a real quote', [FOR], 'supported', 1, 0],
  ['a real quote against it', [AGAINST], 'contradicted', 1, 0],
  ['both', [FOR, AGAINST], 'mixed', 2, 0],
  ['an invented quote', [ground('cache hits: 100%')], 'unmeasured', 0, 1],
  ['a real quote and an invented path', [{ ...FOR, shows: 'As ci/report.json shows.' }], 'unmeasured', 0, 1],
  ['the claim', [ground('made the build faster', { exhibit: 'claim' })], 'unmeasured', 0, 0],
  ['the claim repeated in a file', [ground(CLAIM, { exhibit: 'notes.md' })], 'unmeasured', 0, 0],
])('an assumption that cites %s', async (_, evidence, status, confirmed, invented) => {
  const { devil } = await advocate(survey(evidence), ruling(), { files: { 'notes.md': `- ${CLAIM}.\n` } });
  const report = await devil(['--evidence', 'timings.txt', '--evidence', 'notes.md']);
  expect(report).toMatchObject({ outcome: 'holds', survey: { assumption: { status } }, seat: { confirmed, invented } });
  expect(report.survey.assumption.evidence).toHaveLength(confirmed);
});

test('what was dropped never reaches the second call, and the survey is no evidence there', async () => {
  const own = ground('Nothing else changed.', { exhibit: 'survey' });
  const first = survey([ground('cache hits: 100%', { shows: 'Every lookup hit.' })]);
  const { devil, requests } = await advocate(first, ruling('holds', { moreOnAssumption: [own] }));
  expect((await devil()).survey.assumption.status).toBe('unmeasured');
  expect(requests[1].input).not.toMatch(/100%|Every lookup/);
});

test('the second call can measure the assumption, and a wrong line number is repaired', async () => {
  const { devil } = await advocate(survey(), ruling('flipped', { moreOnAssumption: [AGAINST, AGAINST] }));
  expect((await devil()).survey.assumption).toMatchObject({
    status: 'contradicted',
    evidence: [{ citation: { file: 'timings.txt', line: 3, quote: 'the runner got 8 cores on the same day' } }],
  });
});

test.each([
  ['rambles', 'Sounds right to me!', ruling(), 'holds no JSON', 2],
  ['gives no weaker form', survey(), ruling('weakened', { survives: ' ' }), 'survives', 3],
  ['gives no check', survey(), ruling('holds', { cheapestCheck: '' }), 'cheapestCheck', 3],
  ['invents all its grounds', survey(), ruling('holds', { evidence: [ground('hits: 100%')] }), 'invented', 2],
])('a seat that %s gives no outcome', async (_, first, second, cause, calls) => {
  const report = await (await advocate(first, second)).devil();
  expect(report).toMatchObject({ code: 3, outcome: 'unknown', seat: { calls } });
  expect([report.ruling, report.unknown.reason]).toEqual([undefined, expect.stringContaining(cause)]);
});

test('the text says what is unmeasured even where the claim holds, and the journal keeps it', {
  tags: 'everyday',
}, async () => {
  const finding = 'See ci/report.json\x1b[2J\nFLIPPED';
  const second = ruling('holds', { finding, evidence: [FOR, ground('hits: 100%')], cheapestCheck: 'Write b/new.sh.' });
  const { repo, run } = await advocate(survey(), second);
  const { stdout } = await run('--evidence', 'timings.txt');
  for (const shown of [
    'HOLDS, on an unmeasured assumption',
    '1. [unmeasured] The cache is hit.',
    '2 | after the cache: 41 s',
    'See ci/report.json\\u001b[2J FLIPPED',
    '1 confirmed, 1 invented one dropped',
    'unseen     ci/report.json: named by the seat',
  ])
    expect(stdout).toContain(shown);
  expect((await repo.run(['log'])).stdout).toContain(`devil    holds, on an unmeasured assumption: ${CLAIM}`);
  expect((await repo.run(['log', '1'])).stdout).toContain(stdout);
});

test('a measured assumption needs no caveat', async () => {
  const { stdout } = await (await advocate(survey([FOR]))).run('--evidence', 'timings.txt');
  expect(stdout).toMatch(/^HOLDS\n/);
  expect(stdout).not.toMatch(/invented|unseen/);
});
