// @module-tag slow
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { CLI } from '../support/repo.ts';
import { item, TAX_SHOWN, witnessed } from '../witness/support.ts';

async function judged(answer = [TAX_SHOWN, item('missing', 'add a discount function')]) {
  const { repo, verify } = await witnessed(answer);
  await verify();
  const standing = async () => JSON.parse((await repo.run(['sample', '--format', 'json'])).stdout);
  return { repo, verify, standing };
}

test('a person marks a verdict, sees the agreement, and can change the mark', { tags: 'everyday' }, async () => {
  const { repo, verify, standing } = await judged();
  await verify();
  expect(await standing()).toEqual({ version: 1, marked: [], unmarked: 1, agreement: [] });
  const { code, stdout } = await repo.inTerminal(['sample'], 'y\n');
  expect(code).toBe(0);
  for (const shown of ['add a discount function', 'amount * 1.25', 'Your mark counts for witness (judge).'])
    expect(stdout).toContain(shown);
  expect(stdout).toMatch(/witness \(judge\) +1 of 1 \(100%\) right/);
  expect(repo.git(.../The change: git (.*\w)/.exec(stdout)[1].split(' '))).toContain('+  return amount * 1.25;');
  expect((await repo.inTerminal(['sample'], '')).stdout).not.toContain('Was it right?');

  const [, entry] = /Verdict (\d+) is marked right/.exec(stdout);
  await repo.inTerminal(['sample', '--mark', entry, 'wrong'], '');
  expect((await standing()).agreement).toEqual([{ check: 'witness', seat: 'judge', right: 0, wrong: 1 }]);
});

test('only a yes makes a mark', async () => {
  const { repo, standing } = await judged();
  for (const typed of ['\n\n', 'n\nn\n'])
    expect((await repo.inTerminal(['sample'], typed)).stdout).toContain('1 verdict has no mark');
  await repo.inTerminal(['sample'], 'n\ny\n');
  expect(await standing()).toMatchObject({ unmarked: 0, agreement: [{ right: 0, wrong: 1 }] });
});

test.each([
  ['Ctrl-C', '\x03'],
  ['Ctrl-D', '\x04'],
])('%s at the question marks nothing', async (_, key) => {
  const { repo, standing } = await judged();
  // Typed only once it asks: until then the terminal keeps these keys for itself.
  const options = { cwd: repo.root, env: { ...repo.env, TERM: 'xterm' } };
  const child = spawn('script', ['-qec', `'${process.execPath}' '${CLI}' sample`, '/dev/null'], options);
  onTestFinished(() => child.kill());
  let shown = '';
  child.stdout.on('data', (text) => {
    shown += text;
    if (shown.includes('Was it right?') && child.stdin.bytesWritten === 0) child.stdin.write(key);
  });
  await once(child, 'close');
  expect(shown).toContain('1 verdict has no mark');
  expect(await standing()).toMatchObject({ unmarked: 1, agreement: [] });
});

const entryOf = async (repo) => /\d+/.exec((await repo.run(['log'])).stdout)[0];

test('nothing is marked without a terminal', async () => {
  const { repo, standing } = await judged();
  expect((await repo.run(['sample'], { input: 'y\n' })).stdout).toContain('at a terminal of their own');
  const { code, stderr } = await repo.run(['sample', '--mark', await entryOf(repo), 'right']);
  expect([code, stderr]).toEqual([2, expect.stringContaining('Marking needs a person')]);
  expect(await standing()).toMatchObject({ unmarked: 1, agreement: [] });
});

test('an unknown verdict, a missing entry and half a mark are refused', async () => {
  const { repo, standing } = await judged([]);
  for (const [args, words] of [
    [['--mark', await entryOf(repo), 'right'], 'neither right nor wrong'],
    [['--mark', '999', 'right'], 'is not a verdict'],
    [['right'], 'the verdict and the mark together'],
  ]) {
    const { code, stdout } = await repo.inTerminal(['sample', ...args], '');
    expect([code, stdout]).toEqual([2, expect.stringContaining(words)]);
  }
  expect(await standing()).toMatchObject({ unmarked: 0, agreement: [] });
});
