import { scriptedSeat } from '../seats/scripted-seat.ts';
import { Repo, tempFolder } from '../support/repo.ts';

export const CLAIM = 'The cache made the build faster';
export const TIMINGS = 'before the cache: 94 s\nafter the cache: 41 s\nthe runner got 8 cores on the same day\n';

export const ground = (quote, { exhibit = 'timings.txt', fit = 'supports', shows = 'It bears on it.' } = {}) => ({
  citation: { exhibit, line: 1, quote },
  shows,
  fit,
});

export const survey = (evidence = [], rest = {}) => ({
  assumption: { says: 'Nothing else changed.', evidence },
  chain: [{ says: 'The cache is hit.', evidence: [] }],
  why: 'The machine may have changed.',
  weakness: 'alternatives',
  ...rest,
});

export const ruling = (outcome = 'holds', rest = {}) => ({
  finding: 'More cores would do the same.',
  evidence: [],
  outcome,
  survives: 'The build got faster.',
  cheapestCheck: 'Build once with the cache off.',
  ...rest,
});

/** Each answer is an object, a string sent as it is, or a function of the request that gives the whole reply. */
export async function advocate(
  first = survey(),
  second = ruling(),
  { files = {}, inRepository = false, seat = {} } = {},
) {
  const { settings, requests } = await scriptedSeat((request) => {
    const answer = request.input.includes('=== "survey"') ? second : first;
    return typeof answer === 'function' ? answer(request) : typeof answer === 'string' ? answer : { answer };
  }, seat);
  const yaml = { seats: { other: { command: ['false'] }, critic: settings }, roles: { advocate: 'critic' } };
  const all = { 'readback.yaml': JSON.stringify(yaml), 'timings.txt': TIMINGS, ...files };
  const repo = inRepository
    ? Repo.create(all).write({ 'work.txt': 'under way' })
    : new Repo(tempFolder(), tempFolder()).write(all);
  const run = (...args) => repo.run(['devil', CLAIM, ...args]);
  const devil = async (args = ['--evidence', 'timings.txt']) => {
    const { code, stdout, stderr } = await run('--format', 'json', ...args);
    if (!stdout) throw new Error(`devil printed no report (exit ${code}): ${stderr}`);
    return { code, ...JSON.parse(stdout) };
  };
  return { repo, requests, run, devil };
}
