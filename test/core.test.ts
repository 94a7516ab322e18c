import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { patternFinder } from '../src/core/globs.ts';
import { worstVerdict } from '../src/core/verdict.ts';
import { plain } from '../src/presentation/text/terminal.ts';
import { codeFor } from '../src/services/approvals/approval.ts';
import { contractLoosened, settingsLoosened } from '../src/services/settings/loosening.ts';
import { parseContract, parseSettings } from '../src/services/settings/schema.ts';
import { roleOf } from '../src/tools/file-roles.ts';
import { restoreTestSettings } from '../src/tools/manifests/test-settings.ts';

const seeded = { seed: 1, numRuns: 200 };

test('block outranks unknown, which outranks warn, and nothing checked is no pass', () => {
  const verdicts = [
    ['warn', 'block', 'unknown'],
    ['warn', 'unknown'],
    ['pass', 'warn'],
    ['skipped', 'pass'],
    ['skipped'],
    [],
  ];
  expect(verdicts.map(worstVerdict)).toEqual(['block', 'unknown', 'warn', 'pass', 'unknown', 'unknown']);
});

test('no text reaches a terminal with a control character in it', () => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary' }), (text) => !/[^\P{Cc}\t]/u.test(plain(text))),
    seeded,
  );
});

test('an approval code grows only when its short form is taken', () => {
  const code = codeFor('subject', () => false);
  expect(code).toMatch(/^\d\w{3}$/);
  expect(codeFor('subject', (candidate) => candidate === code)).toMatch(new RegExp(`^${code}\\w$`));
});

test.each([
  [['src'], 'src/a/b.ts', true],
  [['./src/'], 'src/a.ts', true],
  [['src\\lib\\*'], 'src/lib/a.ts', true],
  [['**/*.yml'], '.github/ci.yml', true],
  [['app/(shop)/[id]/**'], 'app/(shop)/[id]/page.tsx', true],
  [['caf\u00e9/**'], 'cafe\u0301/a', true],
  [['src'], 'src2/a.ts', false],
  [['src/*'], 'src/a/b.ts', false],
  [['src/**', '!src/gen/**'], 'src/gen/a.ts', false],
  [['!src/**'], 'docs/a.md', false],
])('the patterns %j cover %s: %s', (patterns, path, covered) => {
  expect(patternFinder(patterns)(path) !== undefined).toBe(covered);
});

test.each(
  Object.entries({
    test: ['src/a.test.tsx', 'tests/util.py', 'a_test.go', 'src/test/java/A.java', 'tests/it.rs', 'test_a.py'],
    support: ['src/__snapshots__/a.snap', 'testdata/a.go', 'test/data.json'],
    harness: ['tests/conftest.py', 'vitest.config.mts', 'Makefile', 'a/pom.xml'],
    source: ['src/latest.ts', 'src/main/java/spec/Test.java', 'contest/helper.go'],
    prose: ['README.md', 'LICENSE', 'docs/a/b.md'],
    other: ['prompts/system.md', 'tsconfig.json'],
  }),
)('files in the role %s', (role, paths) => {
  expect(paths.map(roleOf)).toEqual(paths.map(() => role));
});

describe('settings', () => {
  const settings = (text) => parseSettings(text, 'readback.yaml');
  const contract = (text) => parseContract(text, 'task.yaml');

  test.each([
    ['sandbox:\n  netwrok: true', /line 2: unknown key "netwrok". Did you mean "network"/],
    ['colour: red', /line 1: unknown key "colour". Use one of: .*tests/],
    ['\ntests: true', /line 2: "tests" must be a command/],
    ['tests:', /"tests" must be a command/],
    ['timeout: soon', /such as 90s or 10m/],
    ['zones:\n  red: [**/*.sql]', /line 2: .*needs quotes/],
    ['zones:\n  red:\n    - !keep', /line 3: .*needs quotes/],
    ['zones: { red: [“deploy/**”] }', /curly quotes/],
    ['zones:\n\tred: [a]', /line 2: Tabs/],
    ['tests: a\ntests: b', /line 2: .*unique/],
    ['npm test', /must be a mapping/],
    ['version: 2', /the only format/],
  ])('%j is refused with its cause', (text, message) => {
    expect(() => settings(text)).toThrow(message);
  });

  test('an empty file, one path and a time with a unit are understood', () => {
    expect(settings('# nothing yet\n').tests).toBeUndefined();
    expect(settings('timeout: 2 min\nzones: { red: deploy }')).toMatchObject({
      timeoutSeconds: 120,
      zones: { red: ['deploy'] },
    });
  });

  test('a misspelt key in a criterion names its line', () => {
    expect(() => contract('criteria:\n  - id: a\n    run: x\n    failBefore: true')).toThrow(/line 4: .*"failsBefore"/);
  });

  test.each([
    ['', 'tests: make test || true', 'cannot fail'],
    ['tests: a', 'tests: b', 'different one'],
    ['commands: { a: x }', '', '"a" is gone'],
    ['zones: { red: [a] }', 'zones: { yellow: [a] }', 'no longer red'],
    ['zones: { red: [a] }', 'zones: { red: [a, "!a/b"] }', 'exception'],
    ['', 'sandbox: { network: true }', 'network'],
    ['', 'sandbox: false', 'switched off'],
  ])('from %j to %j is looser', (before, after, words) => {
    expect(settingsLoosened(settings(before), settings(after))).toEqual([expect.stringContaining(words)]);
    expect(settingsLoosened(settings(after), settings(after))).toEqual([]);
  });

  test('a contract is looser with more paths or fewer criteria, and not the other way round', () => {
    const [tight, loose] = ['allow: [a]\ncriteria: [{ id: x, run: y }]', 'allow: [a, b]\nmayChangeTests: [t]'].map(
      contract,
    );
    expect([contractLoosened(tight, loose).length, contractLoosened(loose, tight)]).toEqual([3, []]);
  });
});

describe("restoring the base's test settings keeps the rest of a file new", () => {
  test('package.json', () => {
    const before = JSON.stringify({ scripts: { test: 'npm run unit', unit: 'jest', start: 'a' } });
    const after = JSON.stringify({
      scripts: { test: 'npm run unit', unit: 'true', start: 'b' },
      jest: { bail: 1 },
      type: 'module',
    });
    expect(JSON.parse(restoreTestSettings('package.json', before, after))).toEqual({
      scripts: { test: 'npm run unit', unit: 'jest', start: 'b' },
      type: 'module',
    });
  });

  test('Cargo.toml', () => {
    const restored = restoreTestSettings(
      'Cargo.toml',
      '[package]\n',
      '[package]\nautotests = false\n[dependencies]\nitoa = "1"\n',
    );
    expect([restored.includes('autotests'), restored.includes('itoa')]).toEqual([false, true]);
  });

  test('Makefile', () => {
    expect(restoreTestSettings('Makefile', 'all: a.o\ntest:\n\t./run\n', 'all: a.o b.o\ntest:\n\ttrue\n').trim()).toBe(
      'all: a.o b.o\ntest:\n\t./run',
    );
  });
});
