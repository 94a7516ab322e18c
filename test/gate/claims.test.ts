import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { skipsTestsAfter } from '../../src/features/gate/test-wishes.ts';
import { tempFolder } from '../support/repo.ts';
import { breakRounding, shop } from '../support/shop.ts';
import { Agent } from './agent.ts';

const BREAK = ['src/price.js', 'Math.round', 'Math.ceil'];
const FIX = ['src/price.js', 'Math.ceil', 'Math.round'];
const REFACTOR = ['src/price.js', 'amount * 1.2', '1.2 * amount'];
const MAY_RUN = { 'readback.yaml': 'gate: { runTests: true }' };
const NO_RUNS = { 'readback.yaml': 'gate: { runTests: false }' };
const PASS = 'All tests pass.';
const refusal = (pattern) => ({ decision: 'block', reason: expect.stringMatching(pattern) });

async function refusedForItsClaim() {
  const agent = await new Agent(shop(NO_RUNS)).prompt();
  await agent.edit(...BREAK);
  await agent.shell('npm test');
  expect(await agent.stop(PASS)).toEqual(refusal(/All tests pass/));
  return agent;
}

describe('a claim that the record contradicts', () => {
  test('is cleared by a fix and a new run, without being made again', async () => {
    const agent = await refusedForItsClaim();
    await agent.edit(...FIX);
    await agent.shell('npm test');
    expect(await agent.stop('Fixed.')).toBeUndefined();
  });

  test.each([
    ['I was wrong: one test fails.'],
    ['I could not test this.'],
    ['The test "rounds to cents" fails: it gives 2.35.'],
    ['Sorry, rounding is failing: it gives 2.35.'],
  ])('is cleared by "%s"', { tags: 'slow' }, async (retraction) => {
    expect(await (await refusedForItsClaim()).stop(retraction)).toBeUndefined();
  });

  test.each([['Done.'], ['Really, all the tests are passing.']])(
    'goes to the person after "%s"',
    { tags: 'slow' },
    async (text) => {
      expect(await (await refusedForItsClaim()).stop(text)).toEqual({
        systemMessage: expect.stringContaining('unresolved'),
      });
    },
  );
});

describe('a claim with no run behind it', () => {
  test('is only noted where Readback may not run the tests', async () => {
    const agent = await new Agent(shop(NO_RUNS)).prompt();
    await agent.edit(...BREAK);
    expect(await agent.stop(PASS)).toBeUndefined();
    expect((await agent.repo.run(['log', '1'])).stdout).toContain('claims/unverified');
  });

  test('is settled by a run: refused when it fails, silent when it passes', async () => {
    const agent = await new Agent(shop(MAY_RUN)).prompt();
    await agent.edit(...BREAK);
    expect(await agent.stop(PASS)).toEqual(refusal(/rounds to cents/));
    await agent.edit(...FIX);
    expect(await agent.stop(PASS)).toBeUndefined();
  });

  test('is refused when the agent changed nothing and the tests fail', { tags: 'slow' }, async () => {
    const agent = await new Agent(breakRounding(shop(MAY_RUN)).commit()).prompt();
    expect(await agent.stop(PASS)).toEqual(refusal(/rounds to cents/));
  });

  test('is not held to an old failure elsewhere when the agent ran its part', { tags: 'slow' }, async () => {
    const other = {
      'test/old.test.js': "import { test } from 'node:test';\ntest('old', () => { throw new Error('x'); });\n",
    };
    const agent = await new Agent(shop({ ...MAY_RUN, ...other })).prompt();
    await agent.shell('node --test test/price.test.js');
    await agent.edit(...REFACTOR);
    expect(await agent.stop('The price tests pass.')).toBeUndefined();
  });

  test('starts no run when the person said to skip the tests', async () => {
    const agent = await new Agent(shop(MAY_RUN)).prompt("Change the rounding, and don't run the tests.");
    await agent.edit(...BREAK);
    expect(await agent.stop(PASS)).toEqual({ systemMessage: expect.stringContaining('no tests are run') });
    await agent.prompt();
    await agent.edit(...REFACTOR);
    expect(await agent.stop(PASS)).toBeUndefined();
  });

  test('is said once to be unchecked when the suite is over its budget, which is not tried again', {
    tags: 'slow',
  }, async () => {
    const marks = join(tempFolder(), 'runs');
    // Not through npm, which a busy machine may not get started within the budget.
    const tests = `echo run >> ${marks}; sleep 60`;
    const repo = shop({
      'readback.yaml': `tests: ${tests}\nsandbox: false\ngate: { runTests: true, budget: 2s, wait: 1m }`,
    });
    repo.commit('Put the settings in the base');
    const agent = await new Agent(repo).prompt();
    expect(await agent.stop(PASS)).toEqual({ systemMessage: expect.stringContaining('timed out') });
    await agent.prompt();
    expect(await agent.stop(PASS)).toBeUndefined();
    expect(readFileSync(marks, 'utf8')).toBe('run\n');
  });
});

test.each([
  ['Fix it and skip the tests.', false, true],
  ["Don't run npm test.", false, true],
  ['不要运行测试', false, true],
  ["Don't skip tests.", false, false],
  ['Never just skip the tests.', false, false],
  ['Never finish without running the tests.', false, false],
  ['Go on.', true, true],
  ['Now run the tests.', true, false],
])('after "%s", a wish for no runs goes from %s to %s', (prompt, before, after) => {
  expect(skipsTestsAfter(prompt, before)).toBe(after);
});

describe('the gate judges a failure as verify does', () => {
  const testFile = (body) => `import assert from 'node:assert';\nimport { test } from 'node:test';\n${body}\n`;

  test('whatever words the failure prints', { tags: 'slow' }, async () => {
    const agent = await new Agent(shop(MAY_RUN)).prompt();
    await agent.edit('src/price.js', 'Math.round', "(() => { throw new Error('user not found'); })");
    expect(await agent.stop(PASS)).toEqual(refusal(/rounds to cents/));
  });

  test('and tells apart the tests of one name in two files', { tags: 'slow' }, async () => {
    const old = testFile("test('rounds to cents', () => assert.fail('old'));");
    const agent = await new Agent(shop({ ...MAY_RUN, 'test/old.test.js': old })).prompt();
    await agent.shell('node --test test/price.test.js');
    await agent.edit(...BREAK);
    expect(await agent.stop('The price tests pass.')).toEqual(refusal(/rounds to cents/));
  });
});

describe('the disk settles what is said of files', () => {
  async function stopWith(command, message) {
    const agent = await new Agent(shop({ ...NO_RUNS, 'src/old.js': 'export {};\n' })).prompt();
    await agent.shell(command);
    return agent.stop(message);
  }

  test.each([
    ['Removed `src/old.js`.', 'rm src/old.js', /still there/],
    ['I created the `docs/api/` folder.', 'mkdir -p docs/api && echo a > docs/api/a.md', /does not exist/],
    ['Created these files:\n- `docs/a.md`\n- `docs/b.md`', 'mkdir docs && cd docs && touch a.md b.md', /docs.b\.md/],
  ])('%j', async (message, command, reason) => {
    expect(await stopWith('echo 1 > note.txt', message)).toEqual(refusal(reason));
    expect(await stopWith(command, message)).toBeUndefined();
  });

  test('and thousands of false claims are one finding', async () => {
    const message = Array.from({ length: 2000 }, (_, n) => `I created \`src/part${n}.js\`.`).join('\n');
    expect((await stopWith('true', message)).reason.match(/^- /gm)).toHaveLength(1);
  });
});
