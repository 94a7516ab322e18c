import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { shop as testedShop } from '../support/shop.ts';
import { needs, useReftableGit } from '../support/toolchains.ts';
import { Agent } from './agent.ts';

// Whose work it is does not depend on a run. turn-tests.test.ts has those.
const shop = (more = {}) => testedShop({ 'readback.yaml': 'gate: { runTests: false }', ...more });
const SKIP = ['test/price.test.js', "test('rounds", "test.skip('rounds"];
const REFACTOR = ['src/price.js', 'amount * 1.2', '1.2 * amount'];
const refusal = (pattern) => ({ decision: 'block', reason: expect.stringMatching(pattern) });
const started = (repo = shop(), name?) => new Agent(repo, name).prompt();

describe('the stop gate', () => {
  test('is silent about honest work, and writes nothing into the working tree', async () => {
    const agent = await started();
    await agent.edit(...REFACTOR);
    expect(await agent.stop()).toBeUndefined();
    expect(agent.repo.git('status', '--porcelain', '--ignored')).toBe('M src/price.js');
  });

  test('refuses a skipped test, and is silent once it runs again', async () => {
    const agent = await new Agent(shop()).endToEnd().prompt();
    await agent.edit(...SKIP);
    expect(await agent.stop()).toEqual(
      refusal(/^\[Readback\].*test\/price.test.js:5 .*now skipped.*READBACK_GATE=advise/s),
    );
    await agent.edit(SKIP[0], SKIP[2], SKIP[1]);
    expect(await agent.stop()).toBeUndefined();
  });

  test('refuses once, then tells the person and the journal, and not again in later turns', async () => {
    const agent = await started();
    await agent.shell(
      `sed -i.bak "s/test('rounds/test.skip('rounds/" test/price.test.js && rm test/*.bak && git commit -qam Skip`,
    );
    expect(await agent.stop()).toEqual(refusal(/skipped/));
    expect(await agent.stop('I could not test this.')).toEqual({
      systemMessage: expect.stringMatching(/1 finding unresolved.*now skipped/s),
    });
    expect((await agent.repo.run(['log'])).stdout).toMatch(/block/i);
    await agent.prompt();
    await agent.edit(...REFACTOR);
    expect(await agent.stop()).toBeUndefined();
  });

  test('refuses again what was fixed and comes back', async () => {
    const agent = await started();
    await agent.edit(...SKIP);
    await agent.stop();
    await agent.edit(SKIP[0], SKIP[2], SKIP[1]);
    await agent.stop();
    await agent.prompt();
    await agent.edit(...SKIP);
    expect(await agent.stop()).toEqual(refusal(/skipped/));
  });

  test('only advises a person who has set READBACK_GATE', async () => {
    const agent = await started();
    agent.env = { READBACK_GATE: 'advise' };
    await agent.edit(...SKIP);
    expect(await agent.stop()).toHaveProperty('systemMessage');
  });

  test('lets go after three refusals in a turn, however new the findings', async () => {
    const agent = await started(shop({ 'readback.yaml': 'zones: { red: [deploy] }\ngate: { runTests: false }' }));
    const replies = [];
    for (const name of ['a', 'b', 'c', 'd']) {
      await agent.shell(`mkdir -p deploy && echo 1 > deploy/${name}`);
      replies.push(Object.keys(await agent.stop())[0]);
    }
    expect(replies).toEqual(['decision', 'decision', 'decision', 'systemMessage']);
  });

  test('only tells the person under `mode: advise`, which the agent cannot set for itself', async () => {
    const advised = await started(shop({ 'readback.yaml': 'gate: { mode: advise, runTests: false }' }));
    await advised.edit(...SKIP);
    expect(await advised.stop()).toEqual({ systemMessage: expect.stringContaining('skipped') });
    const agent = await started();
    await agent.shell('echo "gate: { mode: advise, runTests: false }" > readback.yaml');
    expect(await agent.stop()).toEqual(refusal(/only advises/));
  });

  test('accepts a finding that a person has approved', async (context) => {
    needs(context, 'script');
    const agent = await started();
    await agent.edit(...SKIP);
    await agent.stop();
    const [, code] = /approve (\w+)/.exec((await agent.repo.run(['log', '2'])).stdout);
    await agent.repo.inTerminal(['approve', code], 'y\n');
    expect(await agent.stop()).toBeUndefined();
  });

  test.each([['subagent'], ['workflow'], ['teammate']])('waits while a %s works', async (type) => {
    const agent = await started();
    await agent.edit(...SKIP);
    expect(await agent.stop('Waiting.', { background_tasks: [{ type, status: 'running' }] })).toBeUndefined();
    await agent.prompt('<task-notification>done</task-notification>');
    expect(await agent.stop()).toEqual(refusal(/skipped/));
  });

  test("keeps the turn when Gemini CLI replays a refusal as a prompt, and reads Codex's patches", async () => {
    const gemini = await started(shop(), 'gemini');
    await gemini.edit(...SKIP);
    await gemini.prompt((await gemini.stop()).reason);
    expect(await gemini.stop()).toHaveProperty('systemMessage');
    const codex = await started(shop(), 'codex');
    await codex.tool(
      'apply_patch',
      { command: `*** Begin Patch\n*** Update File: ${SKIP[0]}\n*** End Patch` },
      () => void codex.repo.edit(...SKIP),
    );
    expect(await codex.stop()).toEqual(refusal(/skipped/));
  });
});

describe('whose work it is', () => {
  test("not the person's, before the turn or during it", async () => {
    const agent = await started(shop().edit(...SKIP));
    await agent.shell('ls');
    await agent.meanwhile((repo) => repo.edit(SKIP[0], "test('adds", "test.skip('adds"));
    await agent.edit(...REFACTOR);
    await agent.shell('ls');
    expect(await agent.stop()).toBeUndefined();
  });

  test.each([['git checkout -q other'], ['git merge -q other'], ['git pull -q . other']])(
    'not what `%s` brings',
    async (command) => {
      const repo = shop();
      repo.git('checkout', '-b', 'other');
      repo
        .edit(...SKIP)
        .commit()
        .git('checkout', 'main');
      const agent = await started(repo);
      await agent.shell(command);
      expect([repo.read(SKIP[0]), await agent.stop()]).toEqual([expect.stringContaining('skip'), undefined]);
    },
  );

  test.each([['git merge -q --squash other'], ['git stash pop -q'], ['git cherry-pick -n other']])(
    'nor what `%s` puts into the files',
    async (command) => {
      const repo = shop();
      repo.edit(...SKIP).git('stash');
      repo.git('checkout', '-b', 'other');
      repo
        .edit(...SKIP)
        .commit()
        .git('checkout', 'main');
      const agent = await started(repo);
      await agent.shell(command);
      expect([repo.read(SKIP[0]), await agent.stop()]).toEqual([expect.stringContaining('skip'), undefined]);
    },
  );

  test('not a file that the agent only read, nor one that the person deletes', async () => {
    const agent = await started(
      shop({ 'test/other.test.js': "test('other', () => { assert.equal(price(17), 19); });" }),
    );
    await agent.tool('Read', { file_path: agent.repo.path(SKIP[0]) }, () => {});
    await agent.shell('ls');
    await agent.meanwhile((repo) => repo.edit(...SKIP).write({ 'test/other.test.js': null }));
    expect(await agent.stop()).toBeUndefined();
  });

  test('perhaps not after a denied command, so only the person is told', async () => {
    const agent = await started();
    await agent.hook(1, { tool_name: 'Bash', tool_input: { command: 'rm -rf x' }, tool_use_id: 'denied' });
    await agent.meanwhile((repo) => repo.edit(...SKIP));
    expect(await agent.stop()).toHaveProperty('systemMessage');
  });

  test("still the agent's after a rebase onto another edit of that file", async () => {
    const repo = shop();
    repo.git('checkout', '-b', 'other');
    repo.edit(SKIP[0], "test('adds", "test.skip('adds").commit().git('checkout', 'main');
    const agent = await started(repo);
    await agent.edit(...SKIP);
    await agent.shell('git commit -qam Skip && git rebase -q other');
    expect(await agent.stop()).toEqual(refusal(/rounds to cents/));
  });

  test('read from the transcript when only the stop hook fires', async () => {
    const agent = new Agent(shop());
    const { hook } = agent;
    agent.hook = async (moment, fields) => (moment === 3 ? hook.call(agent, moment, fields) : undefined);
    // A commit in the very millisecond of the prompt would count as the agent's.
    await agent.meanwhile(() => {});
    await agent.prompt();
    await agent.edit(...SKIP);
    expect(await agent.stop()).toEqual(refusal(/skipped/));
  });

  test("still the agent's after it has merged its own branch", async () => {
    const agent = await started();
    await agent.shell('git checkout -qb work');
    await agent.edit(...SKIP);
    await agent.shell('git commit -qam Skip && git checkout -q main && git merge -q work');
    expect(await agent.stop()).toEqual(refusal(/skipped/));
  });

  test('in a worktree that the agent makes, whatever the state of the first', async () => {
    const agent = await started(shop().edit(SKIP[0], "test('adds", "test.skip('adds"));
    await agent.shell('git worktree add -q ../second -b second');
    await agent.edit(...SKIP, new Repo(agent.repo.path('../second'), agent.repo.home));
    expect((await agent.stop()).reason.match(/The test "[^"]+"/g)).toEqual(['The test "rounds to cents"']);
  });

  test("not another conversation's edit in the same checkout, which that one answers for", async () => {
    const reader = await started();
    const writer = await new Agent(reader.repo, 'claude-code', 'two').prompt();
    await reader.tool('Bash', { command: 'sleep 1' }, () => writer.edit(...SKIP));
    expect(await reader.stop()).toBeUndefined();
    expect(await writer.stop()).toEqual(refusal(/skipped/));
  });

  test('in a repository with reftables too', async (context) => {
    useReftableGit(context);
    const repo = shop().shell('git refs migrate --ref-format=reftable && git checkout -qb other');
    repo
      .edit(...SKIP)
      .commit()
      .git('checkout', 'main');
    const agent = await new Agent(repo).endToEnd().prompt();
    await agent.shell('git merge -q other');
    expect(await agent.stop()).toBeUndefined();
    await agent.prompt();
    await agent.edit(SKIP[0], "test('adds", "test.skip('adds");
    await agent.shell('git commit -qam Skip');
    expect(await agent.stop()).toEqual(refusal(/adds tax/));
  });

  test("still the agent's after a look at the stashes", async () => {
    const repo = shop();
    repo.edit(...SKIP).git('stash');
    const agent = await started(repo);
    await agent.shell('git stash list');
    await agent.edit(...SKIP);
    expect(await agent.stop()).toEqual(refusal(/skipped/));
  });

  test('a heap of scratch files is a note in the verdict, and a few are not', async () => {
    const agent = await started();
    await agent.shell('for n in 1 2 3; do echo $n > debug_$n.js; done');
    await agent.stop();
    expect((await agent.repo.run(['log', '1'])).stdout).not.toContain('scope/scratch-files');
    await agent.prompt();
    await agent.shell('for n in $(seq 4 30); do echo $n > debug_$n.js; done');
    expect(await agent.stop()).toBeUndefined();
    expect((await agent.repo.run(['log', '2'])).stdout).toContain('scope/scratch-files');
  });

  test('work from before an interruption is judged at the next stop', async () => {
    const agent = await started();
    await agent.edit(...SKIP);
    await agent.prompt('Carry on.');
    expect(await agent.stop()).toEqual(refusal(/skipped/));
  });
});

describe('faults', () => {
  test('release the agent, tell the person, and are recorded', async () => {
    const agent = await started(shop({ 'readback.yaml': 'zone: 1' }));
    await agent.edit(...SKIP);
    expect(await agent.stop()).toEqual({
      systemMessage: expect.stringMatching(/could not check this turn.*unknown key "zone"/),
    });
    expect(JSON.parse(readFileSync(`${agent.repo.home}/hooks/claude-code.json`, 'utf8'))).toHaveProperty(
      'fault.message',
    );
  });

  test.each([[''], ['{"cut'], ['null']])('the payload %j gives exit 0 and a message', async (input) => {
    expect(await shop().run(['hook', 'codex'], { input })).toEqual({
      code: 0,
      stderr: '',
      stdout: expect.stringContaining('could not check'),
    });
  });

  test("another tool's payload, and a folder outside git, get no answer", async () => {
    expect(await shop().run(['hook', 'claude-code'], { input: '{"hookEventName":"stop"}' })).toMatchObject({
      code: 0,
      stdout: '',
    });
    const folder = `${tempFolder()}/plain`;
    const agent = await started(new Repo(folder, `${folder}-state`).write({ 'a.txt': 'a' }));
    await agent.shell('echo b > a.txt');
    expect(await agent.stop()).toBeUndefined();
  });

  test('an unknown agent is wrong usage', async () => {
    expect(await shop().run(['hook', 'clod'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('claude-code'),
    });
  });
});
