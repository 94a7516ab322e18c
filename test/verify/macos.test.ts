// @module-tag slow
import { chmodSync, existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tempFolder } from '../support/repo.ts';
import { breakRounding, refactor, shop } from '../support/shop.ts';

/** Tells Readback's own code of another system. Native libraries and the project's processes keep the real one. */
function pretending(platform, more = {}) {
  const preload = join(tempFolder(), 'platform.cjs');
  writeFileSync(
    preload,
    `delete process.env.NODE_OPTIONS;
const real = process.platform;
const isOwn = (stack) => stack.split('\\n')[2].includes('/dist/') && !/libsql|ast-grep/.test(stack);
Object.defineProperty(process, 'platform', { get: () => (isOwn(new Error().stack) ? '${platform}' : real) });`,
  );
  return { env: { NODE_OPTIONS: `--require ${preload}`, ...more } };
}

function withSandboxExec(script) {
  const folder = tempFolder();
  writeFileSync(join(folder, 'sandbox-exec'), `#!/bin/sh\n${script}\n`);
  chmodSync(join(folder, 'sandbox-exec'), 0o755);
  return pretending('darwin', { PATH: `${folder}:${process.env.PATH}` });
}

const ASKED = { 'readback.yaml': 'sandbox: { macos: true }' };

test('a plain copy has no space in its path, though the state folder has', async () => {
  const repo = refactor(shop({ 'readback.yaml': 'tests: test "$(pwd -P | wc -w)" -eq 1' }));
  const home = tempFolder();
  const env = { HOME: home, TMPDIR: home, READBACK_HOME: join(home, 'Application Support') };
  const { verdict, check } = await repo.verify([], pretending('darwin', env));
  expect([verdict, check.tests.details[0]]).toEqual(['pass', expect.stringContaining('macos: true')]);
});

test.for([
  ['runs nothing', 'echo refused >&2; exit 71', 'runs no command here (refused)'],
  ['stops nothing', 'while [ "$1" != /bin/sh ]; do shift; done; exec "$@"', 'did not stop a write'],
])('a sandbox-exec that %s is not used', async ([, script, words]) => {
  const { verdict, check } = await breakRounding(shop(ASKED)).verify([], withSandboxExec(script));
  expect([verdict, check.tests.details[0]]).toEqual(['block', expect.stringContaining(words)]);
});

test.runIf(process.platform === 'darwin')('sandbox-exec runs the tests, and stops a write outside', async () => {
  const outside = join(tempFolder(), 'stray');
  const repo = shop({
    'readback.yaml': `${ASKED['readback.yaml']}\ntests: touch ${outside}; touch ~/made && npm test`,
  });
  const { verdict, check } = await refactor(repo).verify();
  expect([verdict, existsSync(outside)]).toEqual(['pass', false]);
  expect(check.tests.details[0]).toContain('sandbox-exec');
  expect((await breakRounding(repo).verify()).verdict).toBe('block');
});

test('Windows is told to use WSL', async () => {
  const { code, stderr } = await shop().run(['verify'], pretending('win32'));
  expect([code, stderr]).toEqual([2, expect.stringContaining('WSL')]);
});
