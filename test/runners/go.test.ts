// @module-tag slow
import { beforeEach, expect, test } from 'vitest';
import { readableOutput } from '../../src/tools/results/index.ts';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';

beforeEach((context) => needs(context, 'go'));

const module = { 'go.mod': 'module example.com/shop\n\ngo 1.20\n' };
const source = (body: string, imports = '') => `package p\nimport ("testing"; ${imports})\n${body}\n`;
const passing = source('func TestWorks(t *testing.T) {}');

test('reports tests, subtests, build failures and panics', async () => {
  const files = {
    ...module,
    'a_test.go': source(
      `func TestPrice(t *testing.T) {
        t.Run("adds", func(t *testing.T) { t.Error("2 is not 3") })
        t.Run("later", func(t *testing.T) { t.Skip() })
      }
      func TestUnhooked(t *testing.T) { if strings.Contains(os.Getenv("PATH")+os.Getenv("NODE_OPTIONS"), "scratch") { t.Fail() } }`,
      '"os"; "strings"',
    ),
    'broken/a_test.go': source('func TestA(t *testing.T) { missing() }'),
    'panics/a_test.go': source('func TestPanics(t *testing.T) { panic("boom") }'),
    'untested/a.go': 'package p',
  };
  const result = await run(files, 'go test -failfast ./...');
  expect(result.summary, result.output).toEqual([
    'failed . > TestPrice',
    'failed . > TestPrice > adds',
    'skipped . > TestPrice > later',
    'passed . > TestUnhooked',
    'failed broken',
    'failed panics > TestPanics',
  ]);
  expect(result).toMatchObject({ exitCode: 1, runners: ['go'] });
  expect(result.endedEarly ?? result.hollow).toBeUndefined();
  expect(result.failure('adds')).toMatchObject({ file: 'a_test.go', line: 4, message: 'a_test.go:4: 2 is not 3' });
  expect(result.failure('broken')?.message).toContain('undefined: missing');
  expect(result.failure('TestPanics')?.message).toMatch(/^panic: boom[^\n]*$/);
  expect(readableOutput(result.output)).toContain('\n--- FAIL: TestPrice');
  expect(readableOutput(result.output)).not.toContain('"Action"');
});

test('is hollow when a package exits before its tests', async () => {
  const result = await run(
    { ...module, 'a_test.go': passing, 'a.go': 'package p\nimport "os"\nfunc init() { os.Exit(0) }' },
    'go test',
  );
  expect(result, result.output).toMatchObject({ exitCode: 0, tests: [], hollow: true });
});

test('ends early when a test leaves with 0', { tags: 'everyday' }, async () => {
  const result = await run(
    { ...module, 'a_test.go': source('func TestLeaves(t *testing.T) { syscall.Exit(0) }', '"syscall"') },
    'go test',
  );
  expect(result.endedEarly, result.output).toContain('TestLeaves');
});

test('runs only the focused packages, and leaves other subcommands alone', async () => {
  const files = { 'api/go.mod': module['go.mod'], 'api/a/a_test.go': passing, 'api/b/b_test.go': passing };
  const result = await run(files, 'go version && go -C api test ./...', { focus: { files: ['api/b/b_test.go'] } });
  expect(result.summary, result.output).toEqual(['passed api/b > TestWorks']);
  expect(result.output).toMatch(/^go version/);
});
