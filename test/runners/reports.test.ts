import { describe, expect, test } from 'vitest';
import { run } from './project.ts';

const print = (text: string) => run({ printed: text }, 'cat printed');

describe('JUnit XML', () => {
  const report = `<?xml version="1.0"?>
<testsuites><testsuite name="all">
  <testcase classname="shop.Price" name="adds"><failure message="2 is not 3">\x1b[31m2 is not 3\x1b[0m\x00
\tat shop.Price.adds(Price.java:4)</failure><rerunFailure message="again"/></testcase>
  <testcase classname="shop.Price$Inner" name="takes[1] shop.Item@1b2c3d4e"><flakyFailure message="once"/></testcase>
  <testcase classname="shop.Price" name="later"><skipped/></testcase>
</testsuite></testsuites>`;

  test.for([
    'cp source out.xml',
    'cp source "$READBACK_RESULTS/out.xml"',
    'echo start; cat source; echo done',
    'tee out.xml < source',
  ])('is read once from `%s`', async (command) => {
    const result = await run({ source: report }, command);
    expect(result.summary).toEqual([
      'failed shop.Price > adds',
      'passed shop.Price > Inner > takes[1] shop.Item',
      'skipped shop.Price > later',
    ]);
    expect(result.failure('adds')?.message).toBe('2 is not 3');
    expect(result.endedEarly).toBeUndefined();
  });

  test.for(['head -n 5 source > out.xml', 'head -n 5 source', ': > "$READBACK_RESULTS/out.xml"', ': > TEST-a.xml'])(
    'ends early after `%s`',
    async (command) => {
      expect((await run({ source: report }, command)).endedEarly).toMatch(/cut short/);
    },
  );

  test.for([
    ['><skip message="later"/></testcase>', 'skipped'],
    ['><ignored/></testcase>', 'skipped'],
    ['status="run" result="skipped"/>', 'skipped'],
    ['status="failed"/>', 'failed'],
    ['status="run"><system-out>skip</system-out></testcase>', 'passed'],
  ])('reads a case that ends in %s as %s', async ([end, status]) => {
    const result = await print(`<testsuite name="all"><testcase name="a" ${end}</testsuite>`);
    expect(result.summary).toEqual([`${status} all > a`]);
  });

  test('ignores other XML, and reports that were there before', async () => {
    expect((await run({ 'old.xml': report }, 'echo "<coverage/>" > coverage.xml')).runners).toEqual([]);
  });
});

describe('TAP', () => {
  test('gives subtests, directives and messages', async () => {
    const result = await print(`> npm test
TAP version 14
# Subtest: price
    ok 1 - rounds # time=3ms
    not ok 2 - adds
      ---
      message: 2 is not 3
      ...
    1..2
not ok 1 - price # time=9ms
ok  \texample.com/shop\t0.01s
ok 2 - later # SKIP slow
not ok 3 - known # TODO
1..3
`);
    expect(result.summary).toEqual([
      'passed . > price > rounds',
      'failed . > price > adds',
      'skipped . > later',
      'skipped . > known',
    ]);
    expect(result.failure('adds')?.message).toBe('2 is not 3');
    expect(result.endedEarly).toBeUndefined();
  });

  test.for(['1..1\nok 1 a\n1..1\nnot ok 1 b\n', 'ok 1 a\n1..1\nnot ok 1 b\n1..1\n'])(
    'reads streams that follow each other: %j',
    async (text) => {
      const result = await print(text);
      expect(result.summary).toEqual(['passed . > a', 'failed . > b']);
      expect(result.endedEarly).toBeUndefined();
    },
  );

  test("names tape's points after their test", async () => {
    const result = await print('TAP version 13\n# adds\nok 1 should be equal\n\n1..1\n# tests 1\n# pass  1\n');
    expect(result.summary).toEqual(['passed . > adds > should be equal']);
  });

  test.for(['1..2\nok 1 a\n', 'TAP version 13\nok 1 a\n', '1..1\nok 1 a\nBail out! no db\n'])(
    'ends early on %j',
    async (text) => {
      expect((await print(text)).endedEarly).toMatch(/TAP stream/);
    },
  );

  test('is read from the results folder', async () => {
    expect((await run({}, `printf '1..1\\nok 1 a\\n' > "$READBACK_RESULTS/cli.tap"`)).summary).toEqual([
      'passed cli > a',
    ]);
  });

  test('is not seen in ordinary output', async () => {
    expect((await print('ok  \texample.com/shop\t0.01s\nok\nok then\nok 12 files\n')).runners).toEqual([]);
  });
});
