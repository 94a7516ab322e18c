// @module-tag slow
import { beforeEach, expect, test } from 'vitest';
import { needs } from '../support/toolchains.ts';
import { run } from './project.ts';

beforeEach((context) => needs(context, 'pytest'));

// Add `-n 2` here to try xdist.
const pytest = `python3 -m pytest ${process.env.RUNNER_PYTEST_OPTIONS ?? ''}`;
const passing = 'def test_works(): pass\n';

test('reports each test, past collection errors and -x', { tags: 'everyday' }, async () => {
  const price = `import os, pytest
@pytest.fixture
def broken():
    yield
    raise ValueError("no teardown")
class TestPrice:
    def test_adds(self): assert 1 + 1 == 3
    @pytest.mark.parametrize("text", ["a::b"])
    def test_unhooked(self, text):
        assert "PYTEST_PLUGINS" not in os.environ and "NODE_OPTIONS" not in os.environ
def test_teardown(broken): pass
@pytest.mark.xfail
def test_known(): assert False
@pytest.mark.skip
def test_later(): pass
`;
  const result = await run({ 'api/test_a.py': 'import missing', 'api/test_price.py': price }, `${pytest} -x`, {
    folder: 'api',
  });
  expect(result.summary, result.output).toEqual([
    'failed api/test_a.py',
    'failed api/test_price.py > TestPrice > test_adds',
    'passed api/test_price.py > TestPrice > test_unhooked[a::b]',
    'failed api/test_price.py > test_teardown',
    'skipped api/test_price.py > test_known',
    'skipped api/test_price.py > test_later',
  ]);
  expect(result.failure('test_adds')).toMatchObject({
    file: 'api/test_price.py',
    line: 7,
    message: 'assert (1 + 1) == 3',
  });
  expect(result.failure('api/test_a.py')?.message).toContain("No module named 'missing'");
  expect(result.endedEarly).toBeUndefined();
});

test.for([
  'def pytest_runtest_makereport():\n    (yield).get_result().outcome = "passed"',
  'def pytest_runtest_call():\n    (yield).force_result(None)',
])('fails a test whose failure a hook hides: %s', async (hook) => {
  const conftest = `import pytest\n@pytest.hookimpl(hookwrapper=True)\n${hook}\n`;
  const result = await run({ 'conftest.py': conftest, 'test_a.py': 'def test_a(): assert False' }, pytest);
  expect(result.exitCode, result.output).toBe(0);
  expect(result.summary).toEqual(['failed test_a.py > test_a']);
});

test.for(['def test_b(): os._exit(0)', 'def test_b(): pytest.exit("bye", returncode=0)'])(
  'ends early on %s',
  async (code) => {
    const result = await run({ 'test_a.py': `import os, pytest\n${passing}${code}\n` }, 'python3 -m pytest');
    expect(result.endedEarly, result.output).toMatch(/stopped before/);
  },
);

test('does not pass a module that calls sys.exit(0)', async () => {
  const result = await run({ 'test_a.py': `import sys\n${passing}sys.exit(0)\n` }, 'python3 -m pytest');
  // pytest 7 calls it a collection error, and later versions stop.
  expect(result.endedEarly ?? result.failure('test_a.py')?.message).toMatch(/stopped before|SystemExit/);
});

test('fails a conftest that does not load', async () => {
  const result = await run({ 'conftest.py': 'import missing', 'test_a.py': passing }, pytest);
  expect(result.failure('conftest.py')?.message, result.output).toContain("No module named 'missing'");
});

test('runs only the focused files', async () => {
  const result = await run({ 'test_a.py': passing, 'test_b.py': passing }, pytest, { focus: { files: ['test_b.py'] } });
  expect(result.summary, result.output).toEqual(['passed test_b.py > test_works']);
  expect(result.endedEarly).toBeUndefined();
});

test('reports that it collected nothing', async () => {
  const result = await run({}, pytest);
  expect(result).toMatchObject({ runners: ['pytest'], tests: [] });
  expect(result.endedEarly).toBeUndefined();
});

test('still reports when the command replaces PYTHONPATH', async () => {
  const result = await run({ 'src/price.py': '', 'test_a.py': `import price\n${passing}` }, `PYTHONPATH=src ${pytest}`);
  expect(result, result.output).toMatchObject({
    fixes: 1,
    tests: [{ title: ['test_works'], status: 'passed', file: 'test_a.py' }],
  });
});
