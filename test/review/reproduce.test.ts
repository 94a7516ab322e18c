// @module-tag slow
import { symlinkSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';
import { cite, FILE, fault, offer, panelOf, reviewed, SHOWS_IT, saying } from './support.ts';

const withTest = (...args) => saying(fault({ test: offer(...args) }));

test('a test that reproduces blocks, by the project’s own command, and leaves the working tree alone', async (context) => {
  needs(context, 'bubblewrap');
  const { repo, seats, review } = await reviewed({ ann: withTest(SHOWS_IT, { command: 'node other.js' }) });
  const { found, code } = await review();
  expect(code).toBe(1);
  expect(found).toMatchObject([{ rule: 'review/reproduced', severity: 'block', file: FILE, line: 10 }]);
  expect(found[0].evidence.at(-1)).toMatchObject({ command: 'npm test', quote: expect.stringContaining('Assertion') });
  expect(repo.git('show', /git show (\S+)`/.exec(found[0].next)[1])).toContain(SHOWS_IT);
  expect(repo.git('status', '--short')).toBe(`M ${FILE}`);
  expect(seats.ann.requests[0].input).toContain('test/price.test.js');
});

test('only a failed assertion that depends on the changed code is a reproduction', async (context) => {
  needs(context, 'bubblewrap');
  const script = (check) => ({
    content: `import assert from 'node:assert';\nimport { area } from '../src/price.js';\n${check}\n`,
    path: 'check/area.spec.js',
    command: 'node check/area.spec.js',
  });
  let answer = saying();
  const { review } = await reviewed({ ann: () => answer });
  for (const [offered, severity, says] of [
    [offer('assert.equal(shop.area(2), 4);'), 'note', 'passes'],
    [offer('assert(false);'), 'warn', 'nothing shows that it depends'],
    [offer('assert.equal(Math.random(), 2);'), 'warn', 'nothing shows that it depends'],
    [offer('assert.equal(shop.area(3), 9'), 'warn', 'does not load'],
    [offer("await import('missing');"), 'warn', 'crashes'],
    [offer('shop.area(3).no.such;'), 'warn', 'crashes'],
    [script('assert.equal(area(3), 9);'), 'block', 'reproduces it'],
    [script('assert(false);'), 'warn', 'nothing shows that it depends'],
    [{ ...script('assert.equal(area(3), 9);'), command: 'true; node check/area.spec.js' }, 'warn', 'no test command'],
  ]) {
    answer = saying(fault({ test: offered }));
    expect((await review()).found, offered.content).toMatchObject([
      { severity, message: expect.stringContaining(says) },
    ]);
  }
}, 120_000);

test('a test may not replace a file or leave the tree', async (context) => {
  needs(context, 'bubblewrap');
  const refusals = {
    'test/price.test.js': 'would replace',
    'test/link/a.test.js': 'would replace',
    'test/price.test.js/a.test.js': 'would replace',
    '../a.test.js': 'not a plain one',
    [`${tempFolder()}/a.test.js`]: 'not a plain one',
    '.git/a.test.js': 'not a plain one',
    'test/conftest.py': 'not that of a test',
  };
  const answer = saying(...Object.keys(refusals).map((path) => fault({ test: offer(SHOWS_IT, { path }) })));
  const { repo, review } = await reviewed({ ann: answer });
  symlinkSync(tempFolder(), repo.path('test/link'));
  const [{ severity, message }] = (await review()).found;
  expect(severity).toBe('warn');
  expect(message.match(/would replace|not a plain one|not that of a test/g)).toEqual(Object.values(refusals));
});

test.for([
  ['--static runs no code', ['--static'], {}],
  ['the sandbox is switched off', ['--no-sandbox'], {}],
  ["the sandbox's network is open", [], { sandbox: { network: true } }],
  ['the sandbox may write', [], { sandbox: { writable: ['out'] } }],
  ['--fresh opens the network', ['--fresh'], { install: 'true' }],
])('no test runs when %s', async ([why, args, settings], context) => {
  needs(context, 'bubblewrap');
  const { review, seats } = await reviewed({ ann: withTest(SHOWS_IT) }, { tests: false, ...settings });
  expect((await review(args)).found).toMatchObject([
    { severity: 'warn', message: expect.stringContaining(`was not run, since ${why}`) },
  ]);
  expect(seats.ann.requests[0].instructions).toContain('test: null');
});

const LANGUAGES = {
  pytest: {
    base: { 'pytest.ini': '[pytest]\npythonpath = .\n', 'tests/test_old.py': 'def test_old():\n    assert True\n' },
    file: 'shape.py',
    source: 'def area(side):\n    """The area."""\n    return side + side\n',
    path: 'tests/test_area.py',
    content: (value) => `from shape import area\n\ndef test_area():\n    assert ${value} == 9\n`,
  },
  go: {
    base: {
      'go.mod': 'module shape\n\ngo 1.18\n',
      'old_test.go': 'package shape\n\nimport "testing"\n\nfunc TestOld(t *testing.T) {}\n',
    },
    file: 'shape.go',
    source: 'package shape\n\nfunc area(side int) int {\n\treturn side + side\n}\n',
    path: 'area_test.go',
    content: (value) =>
      `package shape\n\nimport "testing"\n\nfunc TestArea(t *testing.T) {\n\tif ${value} != 9 {\n\t\tt.Fatal("wrong")\n\t}\n}\n`,
  },
  cargo: {
    base: { 'Cargo.toml': '[package]\nname = "shape"\nversion = "0.1.0"\nedition = "2021"\n', 'src/lib.rs': '\n' },
    file: 'src/lib.rs',
    source: 'pub fn area(side: i32) -> i32 {\n    side + side\n}\n',
    path: 'tests/area.rs',
    content: (value) => `use shape::*;\n\n#[test]\nfn squares() {\n    assert!(${value} == 9, "wrong");\n}\n`,
  },
};

test.for(Object.keys(LANGUAGES))(
  'tells a reproduction from a constant failure with %s',
  { timeout: 180_000 },
  async (tool, context) => {
    needs(context, 'bubblewrap');
    needs(context, tool);
    const { base, file, source, path, content } = LANGUAGES[tool];
    let value = '';
    const { yaml } = await panelOf({
      ann: () => ({
        examined: [],
        faults: [fault({ citations: [cite('side + side', 1, file)], test: { path, content: content(value) } })],
      }),
    });
    const repo = Repo.create({ ...base, 'readback.yaml': yaml }).write({ [file]: source });
    const said = async () =>
      (await repo.verify(['--review'])).findings.find(({ rule }) => rule.startsWith('review/')).message;
    value = 'area(3)';
    expect(await said()).toContain('reproduces it');
    value = '6';
    expect(await said()).toContain('nothing shows that it depends');
  },
);
