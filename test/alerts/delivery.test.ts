import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { expect, test, vi } from 'vitest';
import { retryAlerts, sendAlert, undelivered } from '../../src/services/alerts/index.ts';
import { Journal } from '../../src/services/journal/journal.ts';
import { settingsLoosened } from '../../src/services/settings/loosening.ts';
import { parseSettings } from '../../src/services/settings/schema.ts';
import { Repo } from '../support/repo.ts';
import { ALERT, SECRET, service } from './support.ts';

const KINDS = ['telegram', 'slack', 'webhook'];
const later = (seconds) => vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + seconds * 1000 });

test.each(KINDS)('%s: an acknowledged alert is sent once, and no secret is sent or stored', async (kind) => {
  const { journal, notify, requests, env } = await service(kind);
  const secret = kind === 'telegram' ? env.BOT : env.HOOK;
  const sent = await sendAlert(journal, notify, { ...ALERT, lines: [`curl ${secret} failed`, `/${SECRET}`] });
  expect(sent).toMatchObject([{ target: 'team', title: ALERT.title, isDelivered: true }]);
  expect(await retryAlerts(journal, notify)).toEqual([]);
  expect(requests).toMatchObject([{ json: { text: `${ALERT.title}\ncurl [secret] failed\n/[secret]` } }]);
  expect(requests[0].url).toContain(SECRET);
  expect(readFileSync(journal.path, 'latin1')).not.toContain(SECRET);
});

test.each([
  ['telegram', { body: '<html>Sign in</html>' }, 'without'],
  ['telegram', { body: { ok: false } }, 'without'],
  ['telegram', { status: 401, body: { ok: false, description: `Bad 12345:${SECRET}` } }, 'HTTP 401: Bad [secret]'],
  ['telegram', { status: 400, body: { ok: false, parameters: { migrate_to_chat_id: -1009 } } }, 'Set chat to -1009'],
  ['slack', { body: '<html>ok</html>' }, 'without'],
  ['slack', { body: { ok: false } }, 'without'],
  ['slack', { status: 410, body: 'channel_is_archived' }, 'channel_is_archived'],
  ['webhook', { status: 307, headers: { location: '/elsewhere' } }, 'redirect'],
  ['webhook', { status: 404, body: `Cannot POST /${SECRET}` }, 'HTTP 404'],
])('%s: %j is no delivery, and the alert is kept', async (kind, answer, why) => {
  const { journal, notify, requests } = await service(kind, [answer]);
  const sent = await sendAlert(journal, notify, ALERT);
  expect(sent).toMatchObject([{ isDelivered: false, why: expect.stringContaining(why) }]);
  expect(requests).toHaveLength(1);
  expect(undelivered(journal)).toEqual(sent);
  expect(readFileSync(journal.path, 'latin1')).not.toContain(SECRET);
  expect(await retryAlerts(journal, notify)).toMatchObject([{ isDelivered: true }]);
  expect(undelivered(journal)).toEqual([]);
});

test.each([
  ['telegram', { status: 429, body: { ok: false, parameters: { retry_after: 1 } } }, 990],
  ['slack', { status: 429, headers: { 'retry-after': '1' } }, 990],
  ['webhook', { status: 503 }, 490],
])('%s: waits after %j, and tries again', async (kind, answer, leastMs) => {
  const { journal, notify, requests } = await service(kind, [answer]);
  expect(await sendAlert(journal, notify, ALERT)).toMatchObject([{ isDelivered: true }]);
  expect(requests[1].at - requests[0].at).toBeGreaterThan(leastMs);
  expect(requests[1].headers['idempotency-key']).toBe(requests[0].headers['idempotency-key']);
});

test("a Slack workflow's answer is a delivery", async () => {
  const { journal, notify } = await service('slack', [{ body: { ok: true } }]);
  expect(await sendAlert(journal, notify, ALERT)).toMatchObject([{ isDelivered: true }]);
});

test('a long wait holds across runs, and what waited goes out in order, marked as late', async () => {
  const { journal, notify, requests } = await service('webhook', [{ status: 429, headers: { 'retry-after': '600' } }]);
  await sendAlert(journal, notify, ALERT);
  await sendAlert(journal, notify, { ...ALERT, title: 'Recovered' });
  expect(requests).toHaveLength(1);
  expect(undelivered(journal).map(({ why }) => why)).toEqual(['HTTP 429', 'HTTP 429']);
  later(601);
  await retryAlerts(journal, notify);
  expect(requests.slice(1).map(({ json }) => json.title)).toEqual([ALERT.title, 'Recovered']);
  expect(requests[1].json.lines[0]).toMatch(/^Delayed/);
});

test('a refused message holds up no other, is recorded once, and is given up in the end', async () => {
  const { journal, notify, answers } = await service('webhook', [{ status: 413 }, { status: 413 }]);
  await sendAlert(journal, notify, ALERT);
  const sent = await sendAlert(journal, notify, { ...ALERT, title: 'Next' });
  expect(sent.map(({ isDelivered }) => isDelivered)).toEqual([false, true]);
  expect(journal.find({ kind: 'delivery', limit: 9 })).toHaveLength(2);
  later(15 * 86_400);
  answers.push({ status: 413 });
  expect(await retryAlerts(journal, notify)).toMatchObject([{ isDelivered: false, isGivenUp: true }]);
  expect(undelivered(journal)).toEqual([]);
});

test('an interruption and a missing variable lose nothing', async () => {
  const { journal, notify, requests, env } = await service('slack', [{ hangs: true }]);
  const stop = new AbortController();
  const sending = sendAlert(journal, notify, ALERT, stop.signal);
  await vi.waitUntil(() => requests.length > 0, 10_000);
  expect(undelivered(journal)).toHaveLength(1);
  stop.abort();
  expect(await sending).toMatchObject([{ isDelivered: false }]);
  vi.stubEnv('HOOK', '');
  expect((await retryAlerts(journal, notify))[0].why).toContain('HOOK is not set');
  vi.stubEnv('HOOK', `"${env.HOOK}"\r\n`);
  expect(await retryAlerts(journal, notify)).toMatchObject([{ isDelivered: true }]);
});

test('two senders with one journal send an alert once', async () => {
  const { journal, notify, requests } = await service('webhook', [{ status: 403 }, { delay: 300 }]);
  await sendAlert(journal, notify, ALERT);
  const other = new Journal(dirname(journal.path));
  const both = await Promise.all([retryAlerts(journal, notify), retryAlerts(other, notify)]);
  other.close();
  expect(both.flat().map(({ isDelivered }) => isDelivered)).toEqual([true, true]);
  expect(requests).toHaveLength(2);
});

test.each(KINDS)("%s: a job's text stays text, and within the limit", async (kind) => {
  const { journal, notify, requests } = await service(kind);
  const lines = ['<!channel> @all *a* & \x1b[2J', ...Array(200).fill('😀'.repeat(100))];
  await sendAlert(journal, notify, { key: 'k', title: '@owner', lines });
  const { text, ...rest } = requests[0].json;
  expect(text.length).toBeLessThanOrEqual(4096);
  expect(text.isWellFormed()).toBe(true);
  expect(text).not.toContain('\x1b');
  if (kind === 'slack')
    expect([text.split('\n')[1], rest.mrkdwn]).toEqual(['&lt;!channel&gt; @all *a* &amp;  [2J', false]);
  if (kind === 'webhook') expect(text).not.toMatch(/@all|<!channel/);
  if (kind === 'telegram') {
    expect(text).not.toContain('@owner');
    expect(rest).not.toHaveProperty('parse_mode');
    expect(rest.entities).toEqual([{ type: 'pre', offset: 8, length: text.length - 8 }]);
  }
});

test.each([
  [`{ kind: telegram, chat: 1, token: "1:${SECRET}" }`, 'name that in tokenEnv'],
  [`{ kind: telegram, chat: 1, tokenEnv: "1:${SECRET}" }`, 'never the secret itself'],
  [`{ kind: slack, url: "http://localhost/${SECRET}" }`, 'name that in urlEnv'],
  [`{ kind: webhook, url: "http://localhost/?key=${SECRET}" }`, 'use urlEnv'],
  ['{ kind: telegram }', 'notify.team.chat'],
  ['{ kind: webhook }', 'notify.team.url'],
  ['slack', 'a mapping with kind'],
])('the target %s is refused', (target, fix) => {
  const parse = () => parseSettings(`notify:\n  team: ${target}`, 'readback.yaml');
  expect(parse).toThrow(fix);
  expect(parse).not.toThrow(SECRET);
});

test('removing or redirecting a target loosens, and adding or renaming one does not', () => {
  const of = (targets) => parseSettings(`notify: { ${targets} }`, 'readback.yaml');
  const loosened = (targets) => settingsLoosened(of('me: { kind: telegram, chat: 1 }'), of(targets));
  expect(loosened('')).toEqual(['"me" gets no alerts']);
  expect(loosened('me: { kind: telegram, chat: 2 }')).toEqual(['alerts for "me" go elsewhere']);
  expect(loosened('phone: { chat: "1", kind: telegram }, team: { kind: slack }')).toEqual([]);
});

test('a failed delivery shows in log and doctor until a later run delivers it', { tags: 'slow' }, async () => {
  const { yaml, env } = await service('slack', [{ status: 404, body: 'no_service' }]);
  const repo = Repo.create({ 'readback.yaml': yaml });
  const bare = { ...env, HOME: repo.home, PATH: '/usr/bin:/bin', CLAUDE_CONFIG_DIR: repo.home, CODEX_HOME: repo.home };
  const run = (...args) => repo.run(args, { env: bare });
  await run('watch', 'news', '--', 'false');
  expect((await run('log')).stdout).toContain('not delivered to team: HTTP 404: no_service');
  expect(await run('doctor')).toMatchObject({ code: 1, stdout: expect.stringContaining('Not delivered to team') });
  await run('watch', 'news', '--', 'false');
  expect((await run('doctor')).stdout).not.toContain('Not delivered');
});
