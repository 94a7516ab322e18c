// @module-tag slow
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { advocate, CLAIM, ground, ruling, survey, TIMINGS } from './support.ts';

const refusal = (words) => ({ code: 2, stdout: '', stderr: expect.stringContaining(words) });

test('secrets in the claim and the evidence are neither sent nor kept', { tags: 'everyday' }, async () => {
  const token = ['ghp', 'wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx'].join('_');
  const { repo, requests } = await advocate(survey(), ruling(), {
    files: { 'ci.log': `using \x1b[1m${token}\x1b[0m\n` },
  });
  const { code, stdout } = await repo.run(['devil', `${token} is valid`, '--evidence', 'ci.log', '--format', 'json']);
  expect([code, JSON.parse(stdout).claim]).toEqual([0, '[secret] is valid']);
  expect(requests[0].input).toContain('using [secret]');
  expect(JSON.stringify(requests)).not.toContain(token);
});

test('a log with a byte order mark, CRLF and colours reads as a clean one', async () => {
  const { repo, devil, requests } = await advocate();
  await devil();
  repo.write({ 'timings.txt': `\ufeff${TIMINGS.replaceAll('\n', '\r\n').replace('41', '\x1b[32m41\x1b[0m')}` });
  await devil(['--evidence', './timings.txt', '--evidence', repo.path('timings.txt')]);
  expect(requests[2].input).toBe(requests[0].input);
});

test('a file named like the claim is still evidence', async () => {
  const first = survey([ground('41 s', { exhibit: './claim' })]);
  const { devil } = await advocate(first, ruling(), { files: { claim: TIMINGS } });
  expect((await devil(['--evidence', 'claim'])).survey.assumption.status).toBe('supported');
});

test('bad input is refused before any call', async () => {
  const half = 'line\n'.repeat(120_000);
  const files = { empty: '\n', wide: Buffer.from(TIMINGS, 'utf16le'), '.env': 'A=1', a: half, b: half };
  const { repo, run, requests } = await advocate(survey(), ruling(), { files });
  symlinkSync('.env', repo.path('link'));
  for (const [names, words] of [
    [['absent'], 'absent does not exist'],
    [['.'], 'is not a plain file'],
    [['empty'], 'is empty'],
    [['wide'], 'Save it as UTF-8'],
    [['link'], 'file for credentials'],
    [['a', 'b'], 'b takes the total over 1 MB'],
    [Array.from({ length: 21 }, (_, index) => `${index}`), 'more than 20 files'],
  ])
    expect(await run(...names.flatMap((name) => ['--evidence', name]))).toMatchObject(refusal(words));
  expect(await run('--seat', 'critik')).toMatchObject(refusal('no seat "critik"'));
  expect(await repo.run(['devil', ' '])).toMatchObject(refusal('The claim is empty'));
  expect(await repo.run(['devil', 'x'.repeat(4001)])).toMatchObject(refusal('longer than 4000'));
  expect(await repo.run(['devil', ...CLAIM.split(' ')])).toMatchObject(refusal('needs quotes'));
  expect(requests).toEqual([]);
});

test('evidence that the seat has no room for is never cut', async () => {
  const setup = { files: { 'timings.txt': TIMINGS.repeat(400) }, seat: { context: 8000 } };
  const { devil, requests } = await advocate(survey(), ruling(), setup);
  expect(await devil()).toMatchObject({ code: 3, unknown: { next: expect.stringContaining('less evidence') } });
  expect(requests).toEqual([]);
});

test('--seat goes before the role', async () => {
  const { devil } = await advocate();
  expect(await devil(['--seat', 'other'])).toMatchObject({ code: 3, seat: { seat: 'other' } });
});

const CACHE = 'export const cacheIsOn = false;\n';
const OFF = ground('cacheIsOn = false', { exhibit: 'src/cache.js', fit: 'contradicts' });
const reading = ({ input }) =>
  input.includes('=== "src/cache.js"') ? { answer: survey([OFF]) } : { lookUps: [{ path: 'src/cache.js' }] };

test('in a repository the seat reads the working tree, and both calls may cite what it read', async () => {
  const { repo, devil } = await advocate(reading, ruling('flipped', { evidence: [OFF] }), { inRepository: true });
  repo.write({ 'src/cache.js': CACHE });
  expect(await devil([])).toMatchObject({
    code: 1,
    lookedUp: ['src/cache.js (lines 1 to 1 of 1)'],
    survey: { assumption: { status: 'contradicted', evidence: [{ citation: { file: 'src/cache.js', line: 1 } }] } },
    seat: { calls: 3, confirmed: 2, invented: 0 },
  });
});

test.each([
  ['the claim', 'notes.md', CLAIM, 'unmeasured'],
  ['a measurement', 'timings.txt', 'after the cache: 41 s', 'supported'],
])('a search that finds %s is cited by its file', async (_, exhibit, quote, status) => {
  const searching = ({ input }) => {
    return input.includes('found by a search')
      ? { answer: survey([ground(quote, { exhibit })]) }
      : { lookUps: [{ search: 'the cache' }] };
  };
  const { devil } = await advocate(searching, ruling(), { inRepository: true, files: { 'notes.md': CLAIM } });
  expect(await devil([])).toMatchObject({ survey: { assumption: { status } }, seat: { invented: 0 } });
});

test('outside a repository nothing can be looked up', async () => {
  const { devil, requests } = await advocate(reading, ruling(), { files: { 'src/cache.js': CACHE } });
  expect(await devil([])).toMatchObject({ code: 3, lookedUp: [] });
  expect(JSON.stringify(requests)).not.toContain('cacheIsOn');
});

test('an edit that would choose another seat must be in force first; any other need not be', async () => {
  const { repo, run, requests } = await advocate(survey(), ruling(), { inRepository: true });
  repo.edit('readback.yaml', '"roles"', '"tests":false,"roles"');
  expect((await run()).code).toBe(0);
  repo.edit('readback.yaml', '"advocate":"critic"', '"advocate":"other"');
  expect(await run()).toMatchObject(refusal('The seat "other" is part of an edit'));
  repo.edit('readback.yaml', '"advocate":"other"', '').commit().edit('readback.yaml', 'scripted', 'another');
  expect(await run()).toMatchObject(refusal('The choice of seat is part of an edit'));
  expect(requests).toHaveLength(2);
});
