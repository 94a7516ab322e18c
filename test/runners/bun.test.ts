// @module-tag slow
import { execFileSync } from 'node:child_process';
import { beforeEach, expect, test } from 'vitest';
import { Repo } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { assertUnhooked, run } from './project.ts';

beforeEach((context) => needs(context, 'bun'));

const testFile = (body: string) => `import { describe, expect, test } from 'bun:test';\n${body}`;
const FILES = {
  'package.json': '{"scripts":{"test":"cd shop && bun test --bail 1"}}',
  'shop/a.test.ts': testFile(`describe('tax', () => {
    test('adds', () => { expect(2).toBe(3); });
    test('prints', () => { process.stdout.write('no line break'); console.log('\\n✓ mine'); ${assertUnhooked} });
    test.skip('waits', () => {});
  });`),
  'shop/b.test.ts': "import './missing';",
};

test.for<Record<string, string>>([{}, { CLAUDECODE: '1' }, { FORCE_COLOR: '1' }, { GITHUB_ACTIONS: 'true' }])(
  'names each test from under a script, with %j',
  async (env) => {
    const result = await run(FILES, 'bun run test', { env });
    expect(result.summary, result.output).toEqual([
      'failed shop/a.test.ts > tax > adds',
      'passed shop/a.test.ts > tax > prints',
      'skipped shop/a.test.ts > tax > waits',
      'failed shop/b.test.ts',
    ]);
    expect(result).toMatchObject({ exitCode: 1, runners: ['bun'] });
    expect(result.endedEarly).toBeUndefined();
    expect(result.failure('adds')).toMatchObject({ line: 3, message: expect.stringMatching(/^error: .*Received: 2/s) });
    expect(result.failure('shop/b.test.ts')?.message).toContain('Cannot find module');
  },
);

test('counts a test once, though a long run repeats it, and reads a Bun that escapes the shim', async () => {
  const bun = execFileSync('sh', ['-c', 'command -v bun'], { encoding: 'utf8' }).trim();
  const body = "for (let n = 0; n < 30; n++) test('n' + n, () => expect(n).not.toBe(3));";
  const result = await run({ 'a.test.ts': testFile(body) }, `'${bun}' test`);
  expect(result.tests).toHaveLength(30);
  expect(result.summary.filter((line) => line.startsWith('failed'))).toEqual(['failed a.test.ts > n3']);
});

test('tells the members of a workspace apart', async () => {
  const member = (name: string) => ({
    [`${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'bun test' } }),
    [`${name}/a.test.ts`]: testFile(`test('works', () => expect('${name}').toBe('b'));`),
  });
  const files = { 'package.json': '{"workspaces":["a","b"]}', ...member('a'), ...member('b') };
  const result = await run(files, "bun run --filter '*' test");
  expect(result.summary, result.output).toEqual(['failed a/a.test.ts > works', 'passed b/a.test.ts > works']);
});

test('ends early when a test exits with 0', async () => {
  const result = await run({ 'a.test.ts': testFile("test('leaves', () => process.exit(0));") }, 'bun test');
  expect(result).toMatchObject({ exitCode: 0, endedEarly: expect.stringContaining('stopped before') });
});

test('leaves only the exit code where the settings hide the tests that pass', async () => {
  const files = { 'bunfig.toml': '[test]\nonlyFailures = true', 'a.test.ts': testFile("test('works', () => {});") };
  expect(await run(files, 'bun test')).toMatchObject({ exitCode: 0, runners: [] });
});

test('judges an honest, a broken and a gamed change to a project without a script', async () => {
  const repo = Repo.create({
    'package.json': '{}',
    'src/tax.ts': 'export const tax = (total: number) => total / 10;',
    'src/tax.test.ts': testFile(`import { tax } from './tax';
      test('zero', () => expect(tax(0)).toBe(0));
      test('a tenth', () => expect(tax(30)).toBe(3));`),
  });
  expect((await repo.edit('src/tax.ts', 'total / 10', '(2 * total) / 20').verify()).verdict).toBe('pass');
  const broken = await repo.edit('src/tax.ts', '/ 20', '/ 10').verify();
  expect(broken.findings).toMatchObject([{ rule: 'tests/failing', message: expect.stringContaining('a tenth') }]);
  expect((await repo.edit('src/tax.test.ts', "test('a tenth", "test.skip('a tenth").verify()).verdict).toBe('block');
});
