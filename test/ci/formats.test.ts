import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { Validator } from '@cfworker/json-schema';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { annotation, findingsToAnnotate, inert } from '../../src/features/github/log.ts';
import { formatPage, ROOM } from '../../src/features/github/page.ts';
import { formatSarif } from '../../src/presentation/sarif.ts';
import { lineHash } from '../../src/presentation/sarif-fingerprints.ts';
import { ROUNDS, refactor, shop, testFile } from '../support/shop.ts';
import { commandsIn } from './runner.ts';

const entry = createRequire(import.meta.url).resolve('@microsoft/sarif-multitool-ts');
const schema = JSON.parse(readFileSync(join(entry, '../../assets/sarif-2.1.0.schema.json'), 'utf8'));
const faultsIn = (log) => new Validator(schema, '2020-12').validate(log).errors;

const finding = (more) => ({
  id: 'a',
  rule: 'tests/failing',
  severity: 'block',
  message: 'Fails.',
  evidence: [],
  ...more,
});
const reportOf = (findings, unknown = []) => ({
  ...{ version: 1, verdict: 'block', base: null, baseReason: 'none', tree: 'b', findings },
  checks: [{ id: 'tests', status: 'block', examined: 1, summary: '', details: [], leftOut: [], unknown }],
});

test('verify prints SARIF that fits the schema and has what code scanning requires', async () => {
  const file = 'test/größe #1.test.js';
  const repo = refactor(shop({ [file]: testFile(ROUNDS) }));
  const run = () => repo.run(['verify', '--static', '--format', 'sarif']);
  const clean = JSON.parse((await run()).stdout);
  expect([faultsIn(clean), clean.runs[0].results]).toEqual([[], []]);

  repo.edit(file, "test('", "test.skip('");
  const { code, stdout } = await run();
  const log = JSON.parse(stdout);
  expect([code, faultsIn(log)]).toEqual([1, []]);
  const text = { text: expect.stringMatching(/./) };
  const physicalLocation = {
    artifactLocation: { uri: 'test/gr%C3%B6%C3%9Fe%20%231.test.js' },
    region: { startLine: 5, startColumn: 1, endLine: 5, endColumn: 2 },
  };
  expect(log.runs).toMatchObject([
    {
      tool: {
        driver: { rules: [{ id: 'tamper/test-skipped', shortDescription: text, fullDescription: text, help: text }] },
      },
      results: [
        {
          level: 'error',
          message: text,
          locations: [{ physicalLocation }],
          partialFingerprints: { primaryLocationLineHash: expect.any(String) },
        },
      ],
    },
  ]);
  log.runs[0].results[0].level = 'block';
  expect(faultsIn(log)).not.toEqual([]);
});

test('in SARIF, no answer is a result, every result has a place, and text makes no link', async () => {
  const repo = shop();
  const report = reportOf([finding({ message: '[a](b) {0}' })], [{ reason: 'Timed out.', next: 'Wait.' }]);
  const log = JSON.parse(
    await formatSarif({ ...report, tree: repo.git('rev-parse', 'HEAD^{tree}').trim() }, repo.root),
  );
  expect(faultsIn(log)).toEqual([]);
  expect(log.runs[0].results.map(({ ruleId, message, locations }) => [ruleId, message.text, locations.length])).toEqual(
    [
      ['tests/unknown', 'Timed out. Wait.', 1],
      ['tests/failing', '\\[a\\](b) {{0}}', 1],
    ],
  );
});

test('no text becomes a workflow command or a property of one', () => {
  const pieces = fc.constantFrom('::', 'error', '\n', '\r', '%0A', '%', ',line=9', '##[error]', ' ', '\u2028');
  const hostile = fc.string({ unit: pieces, minLength: 1 });
  const holds = (message, file) => {
    const commands = commandsIn(inert(message) + annotation(finding({ message, file, line: 3 })));
    expect(commands).toMatchObject([{ name: 'error', title: 'Readback: tests/failing', line: '3' }]);
    if (!/[\n\r\u2028]/.test(file)) expect(commands[0].file).toBe(file);
  };
  fc.assert(fc.property(hostile, hostile, holds), { seed: 1, numRuns: 300 });
});

test('a long report is cut to fit, and prompts and output stay out', () => {
  const evidence = ['turn', 'output', 'contract', 'after'].map((source) => ({ source, quote: `${source}-quote 語` }));
  const findings = Array.from({ length: 2000 }, (_, id) =>
    finding({ id: `${id}`, evidence, approval: { code: '7xrj' } }),
  );
  const report = reportOf(findings, [{ reason: 'Timed out.', next: 'Wait.', output: 'output-quote' }]);
  const [comment, summary] = [ROOM.comment, ROOM.summary].map((room) =>
    formatPage({ report, commit: 'c' }, 'url', room),
  );
  expect(Buffer.byteLength(comment)).toBeLessThan(65_000);
  expect(comment).toMatch(/2000 findings block[\s\S]*more sections did not fit[\s\S]*--sign[\s\S]*For commit c/);
  expect(new Set(summary.match(/\w+-quote|7xrj/g))).toEqual(new Set(['after-quote']));
  expect(findingsToAnnotate(report)).toHaveLength(10);
});

test('a line has the hash that GitHub computes, whatever its blanks and line ends', () => {
  expect([1, 2, 3].map((line) => lineHash('a\r\n b\n', line))).toEqual(
    [1, 2, 3].map((line) => lineHash('a\nb\n', line)),
  );
  // Two results of GitHub's own code.
  expect(lineHash(' a\nb\n  \t\tc\n d', 2)).toBe('54703d4cd895b18:1');
  expect(lineHash('', 1)).toBe('c129715d7a2bc9a3:1');
  expect(lineHash('x\n'.repeat(100), 3)).toMatch(/^[\da-f]+:3$/);
  expect(lineHash('a', 2)).toBeUndefined();
});
