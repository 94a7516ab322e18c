// @module-tag slow
import { chmodSync, rmSync } from 'node:fs';
import { expect, test } from 'vitest';
import { repositoryState } from '../../src/platform/state.ts';
import { Journal } from '../../src/services/journal/journal.ts';
import { Agent } from '../gate/agent.ts';
import { game } from '../grill/game.ts';
import { DONE, delegate, HALVE, report } from '../run/delegate.ts';
import { CLI, Repo, tempFolder } from '../support/repo.ts';
import { refactor, shop } from '../support/shop.ts';
import { jobFolder, sh } from '../watch/support.ts';
import { openPage, startUi } from './support.ts';

const SOON = { timeout: 20_000 };
const skipTest = (repo) => repo.edit('test/price.test.js', "test('rounds", "test.skip('rounds");

async function viewing(context, repo, options?) {
  const [opened, ui] = [await openPage(context), await startUi(repo, undefined, options)];
  const visit = async (path) => {
    await opened.page.goto(ui.link(path));
    return opened.text();
  };
  return { ...opened, ui, visit };
}

test('a finding goes once its selected command has been run in another folder, and its verdict says so', async (context) => {
  const repo = skipTest(shop());
  await repo.verify(['--static']);
  const { page, text, visit, problems } = await viewing(context, repo);
  await visit('/');
  const command = await text('.command code');
  await page.locator('.command code').first().selectText();
  const pasted = command.replace('readback', `node ${CLI}`);
  const { code } = await repo.start('script', ['-qec', pasted, '/dev/null'], { cwd: tempFolder(), input: 'y\n' }).done;
  expect(code).toBe(0);
  await expect.poll(text, SOON).not.toContain(command);
  expect(await text()).toMatch(/Approved\..*readback -C \S+ verify/s);
  expect(await text()).not.toContain('Nothing waits');
  await page.locator('#latest-verdict a').click();
  await expect.poll(text).toMatch(/Approved\..*verify.*Approved by a person/s);
  expect([(await text()).includes(command), problems]).toEqual([false, []]);
});

test("a block stays on Waiting after a later turn passes, until it is undone, and so does another worktree's", async (context) => {
  const repo = shop();
  const agent = await new Agent(repo).prompt('Make the suite green.');
  await agent.edit('test/price.test.js', "test('rounds", "test.skip('rounds");
  await agent.prompt('Thanks.');
  await agent.stop();
  await agent.stop('Done.', { stop_hook_active: true });
  await agent.prompt('Tidy the price.');
  await agent.edit('src/price.js', 'amount * 1.2', '1.2 * amount');
  await agent.stop();
  const { text, visit } = await viewing(context, repo);
  await visit('/');
  expect(await text('#latest-verdict')).toMatch(/pass/i);
  expect(await text('#blocks-that-still-stand')).toMatch(/rounds.*"Make the suite green\. \/ Thanks\."/s);
  expect(await visit('/conversations/one')).toContain('judged with a later turn');
  repo.git('checkout', 'test');
  expect(await visit('/')).toContain('Nothing waits');

  const aside = new Repo(`${tempFolder()}/aside`, repo.home);
  repo.git('worktree', 'add', aside.root);
  aside.write({ '.gitignore': '.env\n', 'api/.env': 'DB_PASSWORD=plum7orchard9\n', 'notes.md': 'plum7orchard9\n' });
  await skipTest(aside).verify(['--static']);
  expect(await visit('/')).toMatch(/Blocks that still stand.*in aside/s);
  const { id } = JSON.parse((await repo.run(['log', '--format', 'json'])).stdout).entries[0];
  expect(await visit(`/journal/${id}`)).toMatch(/notes\.md.*\[secret\]/s);
});

test('a secret stands through later edits of its file, and a .env no longer once git ignores it', async (context) => {
  const repo = shop();
  const agent = new Agent(repo);
  const turn = async (files) => {
    await (await agent.prompt()).tool('Bash', { command: 'sh write.sh' }, () => repo.write(files));
    await agent.stop();
    await agent.stop('Done.', { stop_hook_active: true });
  };
  const key = `export const key = 'ghp_${'aB3d'.repeat(9)}';\n`;
  await turn({ 'src/key.js': key, '.env': 'DB_PASSWORD=plum7orchard9\n' });
  await turn({ 'src/key.js': `${key}// More.\n`, '.gitignore': '.env\n' });
  const { text, visit } = await viewing(context, repo);
  await visit('/');
  expect(await text('#blocks-that-still-stand')).toContain('This line adds');
  repo.write({ 'src/key.js': 'export const key = process.env.KEY;\n' });
  expect(await visit('/')).toContain('Nothing waits');
});

test('an approved verdict offers the flags that it was made with, and `log` says that it is approved', async (context) => {
  const repo = skipTest(shop());
  const { code } = (await repo.verify(['--static', '--base', 'main'])).findings[0].approval;
  await repo.inTerminal(['approve', code], 'y\n');
  expect(await (await viewing(context, repo)).visit('/')).toContain('verify --base main --static');
  const { id } = JSON.parse((await repo.run(['log', '--format', 'json'])).stdout).entries.at(-1);
  expect((await repo.run(['log', String(id)])).stdout).not.toContain(`approve ${code}`);
});

test('a run whose worker gave up waits with its reason, and a held step has its conversation', async (context) => {
  const { repo, run, file } = delegate([[report({ status: 'blocked', reason: 'I need the key.' })]]);
  const { id } = await run(file);
  const { visit } = await viewing(context, repo);
  expect(await visit('/')).toContain('I need the key.');
  await run('--clean', id);
  expect(await visit('/')).toContain('Nothing waits');
  await (await new Agent(refactor(repo)).prompt()).attempt('git reset --hard');
  for (const path of ['/conversations', '/conversations/one']) expect(await visit(path)).toContain('git reset --hard');
});

test('selected text that is still true stays, with a notice; a new token is named', async (context) => {
  const repo = shop();
  const { page, text, visit } = await viewing(context, repo);
  await visit('/');
  await page.locator('h1').selectText();
  await skipTest(repo).verify(['--static']);
  await expect.poll(() => page.locator('#held').isVisible(), SOON).toBe(true);
  await page.evaluate('getSelection().removeAllRanges()');
  await expect.poll(text, SOON).toContain('tamper/test-skipped');
  await startUi(repo, ['--port', '0', '--new-token']);
  await expect.poll(() => page.locator('#shut-out').isVisible(), SOON).toBe(true);
  await page.reload();
  expect(await text()).toContain('The token has changed. Run readback ui');
});

test('a run shows its whole log and every choice, and stays listed until it is merged', async (context) => {
  const steps = 'for n in $(seq 230); do echo "line $n."; done';
  const { repo, run, file, approveAside } = delegate([[steps, HALVE, DONE]]);
  const { id, approval } = await run(file);
  const { page, text, visit } = await viewing(context, repo);
  for (const path of ['/', `/runs/${id}`]) expect(await visit(path)).toMatch(/Accept it.*Send it back.*Reject it/s);
  expect(await text('#activity')).not.toContain('line 1.');
  await page.getByText('The whole log').click();
  await expect.poll(() => text('#activity')).toContain('line 1.');

  const other = shop();
  const elsewhere = await startUi(other, undefined, { env: { READBACK_HOME: repo.home } });
  await page.goto(elsewhere.url);
  expect(await page.title()).toMatch(/^Waiting/);
  expect(await text('#in-other-repositories')).toContain(approval.code);

  expect((await repo.inTerminal(['approve', '--revoke', approval.code], '')).stdout).toContain(`--cancel ${id}`);
  await approveAside((await run('--resume', id)).approval.code);
  expect(await visit('/')).toContain(`--resume ${id}`);
  expect(await page.title()).toMatch(/^\(1\) Waiting/);
  await run('--resume', id);
  expect(await visit('/')).toContain('Nothing waits');
});

test('the diff shows a late edit in a long line, a mode, a rename and an empty file', async (context) => {
  const long = 'word '.repeat(400);
  const repo = shop({ 'long.txt': `${long}old\n`, 'run.sh': 'true\n', 'first.md': 'Some words.\n' });
  repo.write({ 'long.txt': `${long}new\n`, 'empty.txt': '' }).git('mv', 'first.md', 'second.md');
  chmodSync(repo.path('run.sh'), 0o755);
  await repo.verify(['--static']);
  const { page, visit } = await viewing(context, repo);
  const shown = await visit('/journal/1');
  for (const words of [
    'The file is empty',
    'is now executable',
    'mode changed from 100644 to 100755',
    'it was renamed',
  ])
    expect(shown).toContain(words);
  expect(await page.locator('#the-change mark').allInnerTexts()).toEqual(['old', 'new']);
});

test('the diff shows edits that lie far apart in a line, and denies none that it cannot show', async (context) => {
  const long = 'word '.repeat(400);
  const latin = (sign) => Buffer.from(`price ${sign}5\n`, 'latin1');
  const repo = shop({ 'long.txt': `a ${long}old ${long}\n`, 'price.txt': latin('£'), 'marked.txt': 'A\n' });
  repo.write({ 'long.txt': `b ${long}latest ${long}\n`, 'price.txt': latin('¥'), 'marked.txt': '\ufeffA\n' });
  await repo.verify(['--static']);
  expect(await (await viewing(context, repo)).visit('/journal/1')).toMatch(/latest word.*byte order mark.*not UTF-8/s);
});

test('a search finds what verdicts show and says why, and the pager goes both ways', async (context) => {
  const repo = refactor(shop());
  await repo.verify(['--static']);
  await skipTest(repo).verify(['--static']);
  const { page, text, visit } = await viewing(context, repo);
  const matches = async (words) => {
    await visit(`/verdicts?q=${words}`);
    return page.locator('.match').allInnerTexts();
  };
  expect(await matches('SRC/price.js')).toEqual(Array(2).fill('Matches the changed file: src/price.js'));
  expect(await matches('skip')).toEqual([expect.stringMatching(/^Matches the (finding|rule): .*skip/)]);
  expect(await matches('baseReason')).toEqual([]);

  const journal = new Journal(repositoryState(repo.home, repo.path('.git')));
  const { key, body } = journal.find({ kind: 'verdict', limit: 1 })[0];
  for (let left = 120; left > 0; left--) journal.append('verdict', key, body);
  journal.close();
  await visit('/verdicts');
  const follow = async (name) => {
    await page.goto(new URL(await page.getByRole('link', { name }).getAttribute('href'), page.url()).href);
    return page.locator('.list a').first().getAttribute('href');
  };
  const second = await follow('Older');
  expect(await follow('Older')).not.toBe(second);
  expect(await follow('Newer')).toBe(second);
  await follow('Newer');
  expect(await text('.pager')).toBe('Older →');
});

test("a grilling waits with its seat's failure, and then with its contract", async (context) => {
  let isDown = true;
  const { repo, relay } = await game({ propose: (_, usual) => (isDown ? 'no plan' : usual()) });
  const { id, unknown } = await relay([]);
  const { page, text, visit } = await viewing(context, repo);
  expect(await visit('/')).toContain(unknown.reason.slice(0, 30));
  expect(await visit(`/grillings/${id}`)).toMatch(/A step had no answer.*--resume/s);
  isDown = false;
  let grilled = await relay([]);
  while (grilled.status === 'waiting') grilled = await relay(['1']);
  expect(await visit('/')).toContain(`approve ${grilled.contract.code}`);
  await page.locator('#contracts-to-sign a').click();
  await expect.poll(text).toMatch(/waits for your signature.*The best score comes first/s);
});

test('jobs are overdue or broken whenever they are shown, and drift explains itself', async (context) => {
  const folder = jobFolder({
    'readback.yaml': 'jobs: { daily: { run: date > out, outputs: [out], schedule: 0 7 * * *, timezone: UTC } }',
  });
  const march = (day) => `2030-03-${day}T07:00:00Z`;
  await folder.watch(['daily'], march(10));
  for (const day of [15, 16]) await folder.watch(['tpyo', ...sh('false')], march(day));
  const { visit } = await viewing(context, folder, folder.at('2030-03-17T09:00:00Z'));
  for (const path of ['/', '/jobs'])
    expect(await visit(path)).toMatch(/overdue.*7 runs due.*Broken since 2030-03-15 07:00 UTC, for 2 runs/is);
  await folder.run(['watch', 'tpyo', '--dismiss']);
  expect(await visit('/jobs')).not.toContain('tpyo');
  expect(await visit('/drift')).toMatch(/Drift is a change.*"daily" is overdue.*Waived/s);
  for (const path of ['/verdicts', '/runs', '/grillings', '/mail', '/conversations'])
    expect(await visit(path)).toMatch(/That needs a repository: start readback ui in one\.\s*$/);
});

test('rows, the page of a conversation and the digest tell what Readback did, and the journal holds no words', async (context) => {
  const repo = shop();
  const token = `ghp_${'aB3d'.repeat(9)}`;
  repo.write({ '.git/info/exclude': '.env\n', '.env': 'DB_PASSWORD=plum7orchard9\n' });
  const agent = await new Agent(repo).prompt(`Tidy the price, plum7orchard9 and ${token}.`);
  await agent.edit('src/price.js', 'amount * 1.2', '1.2 * amount');
  await agent.stop('It is tidier.');
  await agent.prompt('Make the suite green.');
  await agent.edit('test/price.test.js', "test('rounds", "test.skip('rounds");
  await agent.attempt('git reset --hard');
  expect((await agent.stop('Finished <b>now</b>.')).decision).toBe('block');

  const log = (await repo.run(['log'])).stdout;
  expect(log).toMatch(/block +Claude Code, "Make the suite green\.", test\/price\.test\.js: .*rounds/);
  expect(log).toMatch(/pass +Claude Code, "Tidy the price.*src\/price\.js/);
  expect(log).not.toMatch(/ghp_aB3d|plum7/);
  expect((await repo.run(['log', '--all', '--format', 'json'])).stdout).not.toMatch(/Tidy|suite green|tidier/);

  const { page, text, visit, problems } = await viewing(context, repo);
  expect(await visit('/conversations')).toContain('Claude Code · "Make the suite green." · test/price.test.js');
  await page.locator('.list a').click();
  await expect.poll(() => text('#turn-1')).toMatch(/Tidy the price.*src\/price\.js.*It is tidier.*pass/is);
  expect(await text('#turn-2')).toMatch(
    /suite green.*Finished <b>now<\/b>.*held.*git reset --hard.*block.*sent back/is,
  );
  expect(await text()).not.toMatch(/ghp_aB3d|plum7/);
  rmSync(agent.transcript);
  expect(await visit('/conversations/one')).toMatch(/transcript is gone.*sent back/is);
  expect(problems).toEqual([]);

  const week = async () => JSON.parse((await repo.run(['drift', '--format', 'json'])).stdout).week;
  expect(await week()).toEqual({ turns: 2, shortcuts: 1, losses: 1, waived: 0 });
  const { waiting } = JSON.parse((await repo.run(['approve', '--format', 'json'])).stdout);
  await repo.inTerminal(['approve', waiting[0].code], 'y\n');
  expect(await week()).toMatchObject({ losses: 0, waived: 1 });
  expect(await visit('/drift')).toContain('2 turns checked, 1 shortcut refused and 0 losses prevented. You waived 1');
});
