// @module-tag slow
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { game } from '../grill/game.ts';
import { Seated } from '../mail/seat.ts';
import { DONE, delegate, HALVE } from '../run/delegate.ts';
import { tempFolder } from '../support/repo.ts';
import { shop } from '../support/shop.ts';
import { ASK, item, TAX_SHOWN, witnessed } from '../witness/support.ts';
import { openPage, startUi } from './support.ts';

const MARKUP = '</code><img src=x onerror=alert(1)><script>alert(2)</script>';
const SOON = { timeout: 20_000 };
const overflows = (page) => page.evaluate('document.documentElement.scrollWidth > innerWidth');

test('a verdict is reached by keyboard, and shows the diff, the request and what the witness saw', async (context) => {
  const { page, problems, text } = await openPage(context);
  const { repo, verify } = await witnessed([TAX_SHOWN, { ...item('missing', 'add a discount'), what: MARKUP }]);
  repo.edit('test/price.test.js', "test('rounds", `test.skip('${MARKUP}\u202e rounds`);
  await verify();
  const ui = await startUi(repo);
  await page.goto(ui.url);
  expect(page.url()).toBe(`${ui.origin}/`);
  expect(await text('.command code')).toMatch(/^readback -C \S+ approve \w{4}$/);

  const press = (key, address) => Promise.all([page.waitForURL(address), page.keyboard.press(key)]);
  await press('2', '**/verdicts');
  await page.keyboard.press('/');
  await page.keyboard.type('price.test 2');
  await press('Enter', /q=price\.test\+2/);
  expect(await text()).toContain('Nothing matches');
  await page.goto(`${ui.origin}/verdicts?verdict=block&q=price.test`);
  await page.keyboard.press('j');
  await press('Enter', /journal\/\d+$/);

  const sides = () =>
    Promise.all(['before', 'after'].map((side) => page.locator(`.finding .${side}.changed`).first().boundingBox()));
  const [before, after] = await sides();
  expect([after.y, after.x > before.x]).toEqual([before.y, true]);
  expect(await text('.finding .after.changed')).toContain(`${MARKUP}\\u202e`);
  expect(await text('#asked-for')).toContain(MARKUP);
  expect(await page.locator('main img, main script').count()).toBe(0);

  const background = () => page.evaluate('getComputedStyle(document.body).backgroundColor');
  const light = await background();
  await page.emulateMedia({ colorScheme: 'dark' });
  expect(await background()).not.toBe(light);
  await page.setViewportSize({ width: 400, height: 800 });
  const [upper, lower] = await sides();
  expect([lower.x, lower.y > upper.y, await overflows(page)]).toEqual([upper.x, true, false]);

  await page.getByText('Read what it was sent').click();
  await expect.poll(text).toContain(ASK);
  expect(problems).toEqual([]);
});

test('the HTML report stands alone, and holds no prompt', async (context) => {
  const { page, problems, text } = await openPage(context);
  const { repo, requests } = await witnessed([TAX_SHOWN]);
  repo.write({ '<b>.txt': MARKUP });
  const { stdout } = await repo.run(['verify', '--static', '--witness', '--ask', ASK, '--format', 'html']);
  const file = join(tempFolder(), 'report.html');
  writeFileSync(file, stdout);
  await page.goto(pathToFileURL(file).href);
  for (const shown of ['amount * 1.25', '<b>.txt', MARKUP]) expect(await text('#the-change')).toContain(shown);
  expect(await page.locator('script, img, a:not([href^="#"])').count()).toBe(0);
  expect(stdout).not.toContain(requests[0].instructions.slice(0, 30));
  expect(problems).toEqual([]);
});

test('a run is followed live, up to the command that merges it', async (context) => {
  const { page, problems, text } = await openPage(context);
  const { repo, run, file, notes } = delegate([[HALVE, 'until [ -e $NOTES/go ]; do sleep 0.1; done', DONE]]);
  const ui = await startUi(repo);
  await page.goto(ui.link('/runs'));
  const running = run(file);
  try {
    await page.getByText('Add a function that halves').click();
    await expect.poll(text, SOON).toMatch(/RUNNING.*touches src\/price\.js/s);
  } finally {
    writeFileSync(join(notes, 'go'), '');
  }
  const { approval } = await running;
  await expect.poll(text, SOON).toContain(`readback -C ${repo.root} approve ${approval.code}`);
  expect(await text('#criteria')).toMatch(/holds\s+Half of 10 is 5/);
  expect(problems).toEqual([]);
  await ui.stop();
  await expect.poll(() => page.locator('#offline').isVisible(), SOON).toBe(true);
});

test('a grilling shows its question, then each round', async () => {
  const { repo, relay, grill } = await game();
  const { id, question } = await relay([]);
  const ui = await startUi(repo);
  expect(await ui.get('/')).toContain(question.split('"')[0]);
  await grill('--answer', 'kill');
  expect(await ui.get('/')).not.toContain(question.split('"')[0]);
  expect(await ui.get(`/grillings/${id}`)).toMatch(/Killed.*Round 1.*A1\.1.*browser storage.*concedes.*Thrown out/s);
});

test("seats, mail and an agent's held command are shown, and a lapsed message is not recorded by looking", async () => {
  const repo = shop();
  const [lead] = [await Seated.start(repo, 'lead'), await Seated.start(repo, 'tests')];
  await lead.mail('send', '--to', 'tests', '--about', 'src/price.js', 'Cover the rounding.');
  const ui = await startUi(repo);
  expect(await ui.get('/mail')).toMatch(/1 unread.*lead → tests.*Cover the rounding/s);
  repo.edit('src/price.js', '1.2', '1.3');
  expect(await ui.get('/mail')).toMatch(/Void: .*has changed/);
  expect((await repo.run(['log'])).stdout).not.toContain('void');
  await lead.tool('PreToolUse', { tool_input: { command: 'git reset --hard' } });
  expect(await ui.get('/')).toMatch(/git reset --hard.*discards.*readback -C \S+ approve \w{4}/s);
});
