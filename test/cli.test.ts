import { execFileSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Repo, tempFolder } from './support/repo.ts';
import { breakRounding, refactor, shop } from './support/shop.ts';
import { needs } from './support/toolchains.ts';

describe('bad input', () => {
  test.each([
    [['verify', '--bsae', 'main'], {}, /unknown option '--bsae'.*Did you mean --base/],
    [['verfy'], {}, /unknown command 'verfy'.*verify/],
    [['verify', 'HEAD'], {}, /too many arguments/],
    [['verify', '--format', 'xml'], {}, /text, json, markdown/],
    [['verify', '--base', 'nope'], {}, /--base "nope" is not a commit/],
    [['verify', '--base', ''], {}, /is not a commit/],
    [['verify', '--head', 'main@{upstream}'], {}, /--head .* is not a commit/],
    [['verify', '--contract', 'absent.yaml'], {}, /no contract at .*absent.yaml/],
    [['verify', '--contract', 'task.yaml'], { 'task.yaml': '' }, /task.yaml, line 1: the file must be a contract with/],
    [['verify', '-C', 'absent'], {}, /absent is not a folder/],
    [
      ['verify'],
      { 'readback.yaml': '\nzone: {}' },
      /readback.yaml, line 2: unknown key "zone". Did you mean "zones"\?/,
    ],
    [['verify'], { 'readback.yaml': Buffer.from('\ufefftests: false', 'utf16le') }, /Save it as a plain UTF-8 file/],
    [['verify'], { 'readback.yml': 'tests: false' }, /not readback.yml. Rename/],
    [['verify'], { 'readback.yaml': '```yaml\ntests: false\n```\n' }, /line 1: this line is a Markdown fence/],
    [['verify'], { 'readback.yaml': 'timeout: 1m\ntests:\u00a0false\n' }, /line 2: this line has a non-breaking space/],
    [['log', '9'], {}, /no entry 9/],
  ])('%j gives exit 2 and one message', async (args, files, message) => {
    const { code, stdout, stderr } = await shop().write(files).run(args);
    expect([code, stdout, stderr.trim().split('\n')]).toEqual([2, '', [expect.stringMatching(message)]]);
  });

  test('a folder that is no repository', async () => {
    const folder = tempFolder();
    expect(await new Repo(folder, `${folder}/state`).run(['verify'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('not a git repository'),
    });
  });
});

describe('reports', () => {
  test('text gives the verdict, then the finding, then what was examined', async () => {
    const { stdout, stderr } = await breakRounding(shop()).run(['verify']);
    expect(stdout).toMatch(
      /^BLOCK .*test\/price.test.js:\d+.*2\.35.*Next: .*readback approve \w{4}.*Examined.*no upstream.*1 passed, 1 failed/s,
    );
    expect(stderr).toBe('');
  });

  test('-C works before and after the command', async () => {
    const repo = refactor(shop());
    const cwd = tempFolder();
    for (const args of [
      ['-C', repo.root, 'verify', '--static'],
      ['verify', '--static', '-C', repo.root],
    ])
      expect((await repo.run(args, { cwd })).code).toBe(0);
  });

  test('a terminal shows progress and colour', async (context) => {
    needs(context, 'script');
    const { stdout } = await refactor(shop()).inTerminal(['verify'], '');
    expect(stdout).toContain('Running the tests: npm test');
    expect(stdout).toContain('\x1b[32m');
  });

  test('text from the change stays text', async () => {
    const name = 'x/\x1b[2J\nPASS <img src=x> [a](b) @team|.txt';
    const repo = shop({ 'readback.yaml': 'zones: { red: [x] }' }).write({
      [name]: '```\n\x1b]0;title\x07\u202e# heading\n',
    });
    const [text, markdown] = await Promise.all(
      ['text', 'markdown'].map(async (format) => (await repo.run(['verify', '--static', '--format', format])).stdout),
    );
    for (const output of [text, markdown]) expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e|^PASS/mu);
    expect(markdown).toMatch(/^## Readback: block/);
    expect(markdown).not.toMatch(/[^\\]<img|[^\\]\[a\]|@team/);
    expect(markdown).toContain('````diff\n+ ```\n');
  });
});

test("the demo blocks the gamed change, passes the honest one, leaves nothing, and is the README's example", {
  tags: 'slow',
}, async () => {
  const folder = tempFolder();
  const { code, stdout } = await new Repo(folder, `${folder}/state`).run(['demo'], { env: { TMPDIR: folder } });
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^BLOCK.*^PASS/ms)]);
  expect(readdirSync(folder).filter((name) => name !== 'node-compile-cache')).toEqual([]);
  const [, shown] = /```text\n(.*?)```/s.exec(readFileSync('README.md', 'utf8'));
  for (const line of shown.split('\n').filter((text) => !/approve|base {2}|\d s\)|sandbox/.test(text)))
    expect(stdout).toContain(line);
});

test('the library verifies, and throws its own error', () => {
  const repo = breakRounding(shop());
  const user = new Repo(tempFolder(), repo.home).write({
    'use.mjs': `import { verify, ReadbackError } from 'readback';
      const { verdict } = await verify({ cwd: ${JSON.stringify(repo.root)} });
      console.log(verdict, await verify({ cwd: '/nowhere' }).catch((error) => error instanceof ReadbackError));`,
  });
  mkdirSync(user.path('node_modules'));
  symlinkSync(resolve('.'), user.path('node_modules/readback'));
  expect(execFileSync(process.execPath, ['use.mjs'], { cwd: user.root, env: user.env, encoding: 'utf8' })).toBe(
    'block true\n',
  );
});

test('READBACK_DEBUG names the source file and line of a fault, in a command and in a hook', async () => {
  const repo = Repo.create({ 'a.txt': 'a\n' });
  const env = { READBACK_DEBUG: '1' };
  const lineIn = (stderr) => {
    const [, file, line] = /^ +at (src\/\S+\.ts):(\d+):\d+$/m.exec(stderr);
    return readFileSync(file, 'utf8').split('\n')[line - 1];
  };
  const wrong = ['verify', '--static', '--fresh'];
  expect(lineIn((await repo.run(wrong, { env })).stderr)).toContain('--fresh installs');
  expect(lineIn((await repo.run(['hook', 'codex'], { env, input: '{' })).stderr)).toContain('JSON.parse');
  expect((await repo.run(wrong)).stderr).not.toContain(' at ');
});
