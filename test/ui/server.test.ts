// @module-tag slow
import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { refactor, shop } from '../support/shop.ts';
import { startUi } from './support.ts';

const LISTS = ['/', '/verdicts', '/runs', '/grillings', '/mail', '/jobs', '/drift', '/journal'];

test('a page needs the token and a loopback name, and only reads', { tags: 'everyday' }, async () => {
  const ui = await startUi(shop());
  const statusFor = async (host) => (await once(get(ui.url, { headers: { host } }), 'response'))[0].resume().statusCode;
  expect(ui.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\da-f]{32}$/);
  for (const path of [...LISTS, '/?token=', `/?token=${'0'.repeat(32)}`]) {
    const refused = await fetch(ui.origin + path);
    expect(refused.status).toBe(401);
    expect(await refused.text()).not.toContain('project');
  }
  expect(await statusFor(`localhost:${ui.port}`)).toBe(200);
  expect(await statusFor(`127.0.0.1.example.com:${ui.port}`)).toBe(403);
  expect((await fetch(ui.url, { method: 'POST' })).status).toBe(405);
  for (const path of ['/nothing', '/journal/9', '/journal/x', '/runs/none', '/grillings/none'])
    expect((await fetch(ui.link(path))).status).toBe(404);
  expect(await ui.get('/exchanges/..%2Fui.json')).toContain('no longer kept');
  const { headers } = await fetch(ui.url);
  expect(headers.get('content-security-policy')).toContain("default-src 'none'");
  expect(headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Strict/);
});

test('the address stays the same until --new-token, and a taken port is named', async () => {
  const repo = shop();
  const first = await startUi(repo, []);
  const beside = await startUi(repo, []);
  expect(beside.port).not.toBe(first.port);
  expect((await beside.stop()).stderr).toContain('is taken');
  expect((await repo.run(['ui', '--port', first.port])).stderr).toContain('Name another port');
  await first.stop();
  const again = await startUi(repo, []);
  expect(again.url).toBe(first.url);
  const renewed = await startUi(repo, ['--port', '0', '--new-token']);
  for (const { origin } of [renewed, again]) {
    expect((await fetch(`${origin}/?token=${first.token}`)).status).toBe(401);
    expect((await fetch(`${origin}/?token=${renewed.token}`)).status).toBe(200);
  }
});

test("a run's worker and a wrong port are refused", async () => {
  const repo = shop();
  const worker = await repo.run(['ui'], { env: { READBACK_RUN: 'some-run' } });
  expect([worker.code, worker.stdout]).toEqual([2, '']);
  expect(worker.stderr).toContain('may not use `readback ui`');
  expect((await repo.run(['ui', '--port', '70000'])).stderr).toContain('from 0 to 65535');
});

test('outside a repository no page suggests what needs one, and jobs show with paging and filters', async () => {
  const place = new Repo(tempFolder(), tempFolder());
  const ui = await startUi(place);
  for (const path of LISTS)
    expect(await ui.get(path)).toMatch(/card empty(?!.*class="command"><code>[^<]*(verify|drill|init))/s);
  const watch = (text) =>
    place.run(['watch', 'digest', '--output', 'd.json', '--', 'sh', '-c', `echo '${text}' > d.json`]);
  await watch('[1]');
  expect(await ui.get('/')).toContain('Nothing waits');
  await watch('[]');
  expect(await ui.get('/')).toMatch(/Broken jobs.*d\.json is empty/s);
  expect(await ui.get('/jobs')).toMatch(/digest.*d\.json is empty/s);
  expect(await ui.get('/drift?weeks=nonsense')).toContain('50% of 2 runs passed');
  const listed = async (query) =>
    [...(await ui.get(`/journal?${query}`)).matchAll(/href="\/journal\/(\d+)"/g)].map(([, id]) => id);
  const [broken, good] = await listed('kind=watch&key=digest');
  expect(await ui.get(`/journal/${broken}`)).toContain('outputs/empty');
  expect(await listed('verdict=pass')).toEqual([good]);
  expect(await listed('q=IS+EMPTY')).toEqual([broken]);
  expect(await listed(`kind=watch&before=${broken}`)).toEqual([good]);
  for (const text of ['%25', 'd_json', "'"]) expect(await listed(`kind=watch&q=${text}`)).toEqual([]);
});

test('looking adds nothing to the journal, and the last drill is shown', async () => {
  const repo = shop();
  await repo.run(['drill']);
  await refactor(repo).verify(['--static']);
  const chain = async () => (await repo.run(['log', '--check'])).stdout;
  const before = await chain();
  const ui = await startUi(repo);
  for (const path of [...LISTS, '/journal/1', '/journal/2']) expect((await fetch(ui.link(path))).status).toBe(200);
  expect(await ui.get('/drift')).toMatch(/The last drill.*planted faults caught/s);
  expect(await chain()).toBe(before);
});
