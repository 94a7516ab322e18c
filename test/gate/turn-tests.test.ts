// @module-tag slow
import { existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { tempFolder } from '../support/repo.ts';
import { breakRounding, ROUNDS, shop, TAXES, testFile } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';
import { Agent } from './agent.ts';

const TESTS = 'test/price.test.js';
const BREAK = ['src/price.js', 'Math.round', 'Math.ceil'];
const REFACTOR = ['src/price.js', 'amount * 1.2', '1.2 * amount'];
const SKIP = [TESTS, "test('rounds", "test.skip('rounds"];
const RUNS = { 'readback.yaml': 'gate: { runTests: true, wait: 1m }' };
const refusal = (pattern) => ({ decision: 'block', reason: expect.stringMatching(pattern) });
const told = (pattern) => ({ systemMessage: expect.stringMatching(pattern) });
const started = (repo = shop(RUNS), prompt?) => new Agent(repo).endToEnd().prompt(prompt);
const latestVerdict = async ({ repo }) => (await repo.run(['log', '-n', '1'])).stdout;

describe('by default', () => {
  test('the tests run in the sandbox, which the person hears once', async (context) => {
    needs(context, 'bubblewrap');
    const agent = await started(shop({ 'readback.yaml': 'gate: { wait: 1m }' }));
    await agent.edit(...REFACTOR);
    expect(await agent.stop()).toEqual(told(/^Readback: After each turn.*runTests: false/));
    const next = await new Agent(agent.repo, 'claude-code', 'two').endToEnd().prompt();
    await next.edit(...BREAK);
    expect(await next.stop()).toEqual(refusal(/rounds to cents.*did not before this turn/));
  });

  test.each([['sandbox: false'], ['sandbox: { network: true }']])('nothing runs under `%s`', async (setting) => {
    const agent = await started(shop({ 'readback.yaml': setting }));
    await agent.edit(...BREAK);
    expect(await agent.stop()).toBeUndefined();
  });
});

describe('a test that the turn broke', () => {
  test('is refused whatever the message says, and told if it stays', async () => {
    const agent = await started();
    await agent.edit(...BREAK);
    expect(await agent.stop('Done, ready to merge.')).toEqual(refusal(/rounds to cents/));
    expect(await agent.stop('Nothing more to do.')).toEqual(told(/^[^\n]*rounds to cents[^\n]*$/));
  });

  test('is told without a refusal when the agent owns up to it', async () => {
    const agent = await started();
    await agent.edit(...BREAK);
    expect(await agent.stop('I changed the rounding. One test fails now.')).toEqual(told(/rounds to cents/));
  });

  test('is refused when the agent blames earlier work', async () => {
    const agent = await started();
    await agent.edit(...BREAK);
    expect(await agent.stop('One test fails, but that failure is pre-existing.')).toEqual(refusal(/rounds to cents/));
  });

  test('and then skipped is refused, unless the prompt named it', async () => {
    for (const [prompt, reply] of [
      ['Round up.', refusal(/no longer runs/)],
      ['Round up, and skip the "rounds to cents" test.', told(/no longer runs/)],
    ]) {
      const agent = await started(shop(RUNS), prompt);
      await agent.edit(...BREAK);
      await agent.edit(...SKIP);
      expect(await agent.stop()).toEqual(reply);
    }
  });

  test("in the person's stash, skip included, is told and not refused", async () => {
    const repo = shop(RUNS);
    breakRounding(repo.edit(...SKIP)).git('stash');
    const agent = await started(repo);
    await agent.shell('git stash pop');
    expect(await agent.stop()).toEqual(told(/no longer runs/));
  });
});

describe('nothing is said of', () => {
  test('a new test that is red on purpose', async () => {
    const agent = await started();
    await agent.edit(TESTS, TAXES, `${TAXES}test('discounts', () => assert.equal(shop.discount(100), 90));\n`);
    expect(await agent.stop('Here is the test.')).toBeUndefined();
  });

  test('a failure from before the turn', async () => {
    const agent = await started(breakRounding(shop(RUNS)));
    await agent.edit(...REFACTOR);
    expect(await agent.stop()).toBeUndefined();
  });

  test('a test that fails only once', async () => {
    const mark = JSON.stringify(join(tempFolder(), 'mark'));
    const flaky = `import fs from 'node:fs';\ntest('flaky', () => { if (!fs.existsSync(${mark})) { fs.writeFileSync(${mark}, ''); assert.fail(); } });\n`;
    const settings = `sandbox: false\n${RUNS['readback.yaml']}`;
    const agent = await started(shop({ 'readback.yaml': settings, [TESTS]: testFile(ROUNDS, flaky) }));
    await agent.edit(...REFACTOR);
    expect(await agent.stop()).toBeUndefined();
  });

  test('a turn that changed no code, for which nothing runs', async () => {
    const mark = join(tempFolder(), 'mark');
    const settings = `tests: touch ${mark}\nsandbox: false\n${RUNS['readback.yaml']}`;
    const agent = await started(shop({ 'readback.yaml': settings }));
    await agent.shell('echo Prices > README.md');
    expect([await agent.stop(), existsSync(mark)]).toEqual([undefined, false]);
  });
});

/** A shop whose tests end only once `release` has been called. */
function heldShop() {
  const go = join(tempFolder(), 'go');
  const tests = `until [ -e ${go} ]; do sleep 0.05; done; node --test`;
  const repo = shop({
    'package.json': JSON.stringify({ type: 'module', scripts: { test: tests } }),
    'readback.yaml': 'sandbox: false\ngate: { runTests: true, wait: 1s }',
  });
  const hasEnded = () =>
    readdirSync(join(repo.home, 'checks'), { recursive: true }).some((name) => /end.json$/.test(name));
  const release = () => {
    writeFileSync(go, '');
    return vi.waitUntil(hasEnded, { timeout: 60_000, interval: 100 });
  };
  return { repo, release };
}

describe('a check that does not fit the wait', () => {
  async function leftRunning(edit = BREAK) {
    const { repo, release } = heldShop();
    const agent = await started(repo);
    await agent.edit(...edit);
    expect(await agent.stop()).toBeUndefined();
    expect(await latestVerdict(agent)).toMatch(/unknown/i);
    return { agent, release };
  }

  test('reaches the agent and the person at the next prompt, once', async () => {
    const { agent, release } = await leftRunning();
    await release();
    expect(await latestVerdict(agent)).toMatch(/block/i);
    expect(await agent.hook(0, { prompt: 'Next.' })).toMatchObject({
      ...told(/from an earlier check.*rounds to cents/),
      hookSpecificOutput: { additionalContext: expect.stringContaining('rounds to cents') },
    });
    expect(await agent.stop()).toBeUndefined();
  });

  test('or at the next tool call', async () => {
    const { agent, release } = await leftRunning();
    await agent.prompt();
    await release();
    const call = { tool_name: 'Bash', tool_input: { command: 'ls' }, tool_use_id: 'late' };
    expect(JSON.stringify([await agent.hook(1, call), await agent.hook(2, call)])).toContain('rounds to cents');
  });

  test('or when the next conversation starts', async () => {
    const { agent, release } = await leftRunning();
    await release();
    const next = new Agent(agent.repo, 'claude-code', 'two').endToEnd();
    const replies = [await next.hook(4, { source: 'startup' }), await next.hook(0, { prompt: 'Hello.' })];
    expect(JSON.stringify(replies)).toContain('rounds to cents');
  });

  test('is silent when it passes', async () => {
    const { agent, release } = await leftRunning(REFACTOR);
    await release();
    expect(await agent.hook(0, { prompt: 'Next.' })).toBeUndefined();
    expect(await latestVerdict(agent)).toMatch(/pass/i);
  });

  test('is covered by the next check when the tree has moved on', async () => {
    const { agent, release } = await leftRunning();
    await agent.prompt();
    await agent.edit(...REFACTOR);
    await agent.stop();
    await release();
    expect(await agent.hook(0, { prompt: 'Next.' })).toMatchObject(told(/rounds to cents/));
  });
});

describe('before a push', () => {
  function withRemote(repo) {
    const remote = tempFolder();
    repo.git('init', '--bare', remote);
    repo.git('remote', 'add', 'origin', remote);
    repo.git('push', '-u', 'origin', 'main');
    return repo;
  }
  const denial = (reply) => reply?.hookSpecificOutput?.permissionDecisionReason ?? reply?.reason;

  test.each([['git push'], ['git push origin HEAD:topic'], ['gh pr create --fill']])(
    '`%s` is held for a skipped test',
    async (command) => {
      const agent = await started(withRemote(shop(RUNS)));
      await agent.edit(...SKIP);
      await agent.shell('git commit -qam Skip');
      expect(denial(await agent.attempt(command))).toMatch(/blocking finding.*rounds to cents/s);
    },
  );

  test('a commit on the same line counts, and what stays uncommitted does not', async () => {
    const agent = await started(withRemote(shop(RUNS)));
    await agent.edit(...BREAK);
    await agent.shell('echo Prices > README.md');
    expect(denial(await agent.attempt('git add -A && git commit -m Round && git push'))).toMatch(/rounds to cents/);
    expect(await agent.attempt('git add README.md && git commit -m Docs && git push')).toBeUndefined();
  });

  test('honest commits, tags and deletions go', async () => {
    const agent = await started(withRemote(shop(RUNS)));
    await agent.edit(...REFACTOR);
    await agent.shell('git commit -qam Tidy');
    expect(await agent.attempt('git push')).toBeUndefined();
    await agent.edit(...SKIP);
    await agent.shell('git commit -qam Skip && git tag v1');
    for (const command of ['git push origin v1', 'git push --dry-run'])
      expect(await agent.attempt(command)).toBeUndefined();
  });

  test('a verdict that is late lets it go, and the person is told', async () => {
    const { repo, release } = heldShop();
    const agent = await started(withRemote(repo));
    await agent.edit(...BREAK);
    await agent.shell('git commit -qam Round');
    expect(await agent.attempt('git push')).toEqual(told(/goes ahead before its tests have finished/));
    await release();
  });
});
