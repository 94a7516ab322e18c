// @module-tag slow
import { expect, test } from 'vitest';
import { claudeResult, jobFolder, sh, webhook } from './support.ts';

const rows = (amount) => JSON.stringify(Array.from({ length: amount }, (_, id) => ({ id, title: 'A title' })));
const news = (minRows, more = '') =>
  `jobs:\n  news: { run: cat next > out.json, outputs: [{ path: out.json, minRows: ${minRows} }] ${more} }\n`;
const march = (day, time = '07:00') => `2030-03-${day}T${time}:00Z`;

test('a job that passes only through a loosening is said to, and its next failure alerts', {
  tags: 'everyday',
}, async () => {
  const hook = await webhook();
  const folder = jobFolder();
  const run = (minRows, amount, more?) =>
    folder.write({ 'readback.yaml': news(minRows, more) + hook.settings, next: rows(amount) }).watch(['news']);
  await run(20, 2);
  expect((await run(10, 2)).broken).toMatchObject({ runs: 2 });
  expect(await run(2, 2)).toMatchObject({ code: 0, passesOnlyLoosened: true });
  await run(2, 1);
  expect((await run(2, 2, ', timeout: 2h')).passesOnlyLoosened).toBeUndefined();
  await folder.run(['drift', '--send']);
  expect(hook.got.map((body) => JSON.parse(body).text)).toEqual([
    expect.stringContaining('broke'),
    expect.stringMatching(/passes under a looser check.*10 rows, not 20.*2 rows, not 10/s),
    expect.not.stringContaining('Loosened'),
    expect.stringMatching(/recovered.*may take 2 h, not 1 h/s),
    expect.stringMatching(/10 rows, not 20.*2 rows, not 10/s),
  ]);
});

test('a loosening that comes just in time is named too', async () => {
  const folder = jobFolder();
  const run = (minRows, amount) => folder.write({ 'readback.yaml': news(minRows), next: rows(amount) }).watch(['news']);
  await run(20, 20);
  expect((await run(10, 20)).passesOnlyLoosened).toBeUndefined();
  expect((await run(5, 6)).passesOnlyLoosened).toBe(true);
});

test.for([
  ['sh agent.sh | tee out.md', [], ['block watch/command-failed']],
  ['cd . && sh agent.sh 2>&1 | cat | tee -a out.md >/dev/null', [], ['block watch/command-failed']],
  ['set -e; (echo Fine; exit 3) | tee out.md; true', [], ['block watch/command-failed']],
  ['echo Go | sh agent.sh | tee out.md | cat', [], ['block watch/command-failed']],
  ['echo Fine | grep -c absent | tee out.md', [], []],
  ['grep -c echo agent.sh absent | tee out.md', [], ['block watch/command-failed']],
  ['echo agent.sh | xargs grep -c absent | tee out.md', [], []],
  ['echo Fine | while read l; do echo $l; false; done | tee out.md', [], []],
  ['echo Fine | tee out.md', [], []],
  ['cat <<END | tee out.md\nFine\nEND', [], []],
  ['yes | head -1 | tee out.md', [], []],
  ['{ sh agent.sh || true; } | tee out.md', [], []],
  ['grep absent agent.sh | tee out.md', ['--may-be-silent'], []],
])('what `tee` hides: %s', async ([script, flags, rules]) => {
  const folder = jobFolder({ 'agent.sh': 'echo "The session has expired"; exit 1\n' });
  expect((await folder.watch(['job', '--output', 'out.md', ...flags, ...sh(script)])).rules).toEqual(rules);
});

test.for(['run.json', 'run.jsonl', 'run.log'])(
  "an agent's error saved in %s blocks, and its success does not",
  async (path) => {
    const folder = jobFolder({ bad: claudeResult({ is_error: true, result: 'API Error: 401' }), good: claudeResult() });
    const save = (name) => folder.watch(['job', '--output', path, ...sh(`cat ${name} > ${path}`)]);
    expect((await save('bad')).findings).toMatchObject([{ rule: 'outputs/agent-error', message: /401/ }]);
    expect((await save('good')).rules).toEqual([]);
  },
);

const WRAPPED = `{"status":"completed","items":${rows(20)}}`;
const EMPTIED = '{"status":"completed","items":[]}';

test.for([
  ['an emptied list', 7, WRAPPED, EMPTIED, [], ['warn outputs/field-gone']],
  ['a tenth of the rows', 7, rows(20), rows(2), [], ['warn outputs/shrunk']],
  ['half the rows', 7, rows(20), rows(10), [], []],
  ['too short a history', 6, WRAPPED, EMPTIED, [], []],
  ['a job that may be silent', 7, WRAPPED, EMPTIED, ['--may-be-silent'], []],
])("against the job's own history: %s", async ([, runs, usual, odd, flags, rules]) => {
  const folder = jobFolder({ usual, odd });
  const run = async (name) =>
    (await folder.watch(['job', '--output', 'out.json', ...flags, ...sh(`cp ${name} out.json`)])).rules;
  for (let left = runs; left > 0; left--) expect(await run('usual')).toEqual([]);
  expect([await run('odd'), await run('odd'), await run('usual')]).toEqual([rules, rules, []]);
});

test('an output that stays unusual alerts once, and is in the digest', async () => {
  const hook = await webhook();
  const folder = jobFolder({ usual: WRAPPED, odd: EMPTIED, bad: '{', 'readback.yaml': hook.settings });
  const run = async (...names) => {
    for (const name of names) await folder.watch(['job', '--output', 'out.json', ...sh(`cp ${name} out.json`)]);
    return hook.got.splice(0).map((body) => JSON.parse(body).text);
  };
  expect(await run(...Array(7).fill('usual'), 'odd', 'usual')).toEqual([]);
  const unusual = expect.stringMatching(/has an unusual output.*no value for "items"/s);
  expect(await run('odd', 'odd', 'odd')).toEqual([unusual]);
  await folder.run(['drift', '--send']);
  expect(await run()).toEqual([expect.stringMatching(/keeps going wrong.*"items".*Unusual for 3 runs/s)]);
  expect(await run('bad', 'odd', 'odd')).toEqual([expect.stringContaining('broke'), unusual]);
});

test.for([
  ['an edited script', { 'check.sh': 'exit 0\n' }, 'checked by an edited check.sh'],
  ['`|| true`', { 'readback.yaml': 'jobs: { job: { run: sh job.sh || true, probe: "true" } }\n' }, 'cannot fail'],
])('a job that passes through %s has not recovered', async ([, edit, says]) => {
  const probe = edit['check.sh'] ? 'sh check.sh' : '"true"';
  const folder = jobFolder({
    'readback.yaml': `jobs: { job: { run: sh job.sh, probe: ${probe} } }\n`,
    'job.sh': `exit ${edit['check.sh'] ? 0 : 1}\n`,
    'check.sh': 'exit 1\n',
  });
  expect((await folder.watch(['job'])).code).toBe(1);
  expect(await folder.write(edit).watch(['job'])).toMatchObject({
    passesOnlyLoosened: true,
    loosened: [expect.stringContaining(says)],
  });
  expect((await folder.watch(['job'])).loosened).toEqual([]);
});

test('drift tells of a job for as long as it is broken, and the digest of one that never ran', async () => {
  const hook = await webhook();
  const settings = `${news(1)}  idle: { run: "true", schedule: "@daily" }\n${hook.settings}`;
  const folder = jobFolder({ 'readback.yaml': settings, next: '[]' });
  const rulesAfter = async (...days) => {
    for (const day of days) await folder.watch(['news'], march(day));
    const { stdout } = await folder.run(['drift', '--send', '--format', 'json'], folder.at(march(28)));
    return JSON.parse(stdout).findings.map(({ rule }) => rule);
  };
  expect(await rulesAfter(10, 17)).toEqual([]);
  expect(await rulesAfter(24)).toEqual(['drift/stays-wrong']);
  expect(hook.got.at(-1)).toMatch(/Broken since 2030-03-10.*for 3 runs.*idle.* has never run here/s);
  folder.write({ next: rows(1) });
  expect(await rulesAfter(25)).toEqual([]);
});

test("a job is overdue by its scheduler's zone, whoever looks", async () => {
  const folder = jobFolder({ 'readback.yaml': news(1, ', schedule: 0 7 * * *'), next: rows(1) });
  const inZone = (TZ, now) => ({ env: { ...folder.at(now).env, TZ } });
  await folder.run(['watch', 'news'], inZone('UTC', march(20)));
  const seen = async (now) => (await folder.run(['drift'], inZone('America/Los_Angeles', now))).stdout;
  expect(await seen(march(20, '16:00'))).not.toContain('overdue');
  expect(await seen(march(21, '09:00'))).toContain('2030-03-21 07:00 UTC never started');
});

test('each of several schedules is expected', async () => {
  const folder = jobFolder({
    'readback.yaml': news(1, ', timezone: UTC, schedule: ["0 12 * * *", "30 17 * * *"]'),
    next: rows(1),
  });
  await folder.watch(['news'], march(10, '12:00'));
  expect(await folder.watch(['--due'], march(10, '17:00'))).toMatchObject({
    code: 0,
    jobs: [{ next: '2030-03-10T17:30:00.000Z' }],
  });
  expect((await folder.watch(['--due'], march(11, '13:00'))).findings[0].message).toMatch(
    /^2 runs due from 2030-03-10 17:30/,
  );
});

test('drift sees an overdue job without `--due`, until it is dismissed', async () => {
  const folder = jobFolder({ 'readback.yaml': news(1, ', timezone: UTC, schedule: 0 7 * * *'), next: rows(1) });
  const drift = async (day) =>
    JSON.parse((await folder.run(['drift', '--format', 'json'], folder.at(march(day, '09:00')))).stdout).findings;
  const dismiss = (name) => folder.run(['watch', name, '--dismiss']);
  await folder.watch(['news'], march(10));
  expect(await drift(10)).toEqual([]);
  expect(await drift(17)).toMatchObject([{ rule: 'drift/overdue', message: expect.stringContaining('7 runs due') }]);
  expect(await dismiss('news')).toMatchObject({ code: 2, stderr: expect.stringContaining('still describes') });
  expect(await dismiss('nwes')).toMatchObject({ code: 2, stderr: expect.stringContaining('Name one of news') });
  folder.write({ 'readback.yaml': 'jobs: {}\n' });
  expect((await dismiss('news')).code).toBe(0);
  expect(await drift(17)).toEqual([]);
});
