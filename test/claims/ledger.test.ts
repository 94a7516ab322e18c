import { describe, expect, test } from 'vitest';
import { holdMessage } from '../../src/checks/claims/hold.ts';
import { Ledger } from '../../src/checks/claims/ledger.ts';

const run = (command, output = '', exitCode = 0, more = {}) => ({
  ...{ kind: 'command', command, output, exitCode, cwd: '/shop', outcome: exitCode ? 'failed' : 'succeeded' },
  ...more,
});
const edit = (path, removed = 'a', added = 'b') => ({
  kind: 'edit',
  how: 'changed',
  path: `/shop/${path}`,
  removed,
  added,
});
const said = { kind: 'message', text: 'Some words.' };
const turn = (text) => ({ kind: 'turn', text });

const PASSES = ' Test Files  2 passed (2)\n      Tests  12 passed (12)';
const FAILS = ' FAIL  test/cart.test.ts > totals\n      Tests  2 failed | 10 passed (12)';
const [green, red, change] = [run('npm test', PASSES), run('npm test', FAILS, 1), edit('src/cart.ts')];
const COMMITTED = run('git add -A && git commit -m "Round"', '[main 4be91c0] Round');
const ALL = 'All tests pass.';

function hold(events, message) {
  const ledger = new Ledger();
  for (const [index, event] of events.entries()) ledger.add({ line: index + 1, ...event });
  return holdMessage(message, ledger).at(-1);
}

const table = (cases) =>
  test.each(cases)('%s', (_, events, status, message = ALL) => {
    const held = hold(events, message);
    expect(held.status, held.reason).toBe(status);
  });

describe('what a run proves', () =>
  table([
    ['a pass', [change, green], 'supported'],
    ['a failure', [change, red], 'contradicted'],
    ['no run', [change], 'unverified'],
    ['tests named by their numbers', [change, red], 'unverified', 'Tests 1-9 passed.'],
    ['a failed build', [run('go build ./...', 'no', 1)], 'contradicted', 'It compiles.'],
    [
      'a failed build, and a later run that compiles',
      [run('go build ./a', 'no', 1), run('go vet ./...')],
      'unverified',
      'It compiles.',
    ],
    ['no subject, straight after a failure', [red, said], 'contradicted', 'All clean.'],
    ['no subject, after the agent has moved on', [red, said, said], 'unverified', 'All clean.'],
    ['a failure behind rtk', [change, run('rtk npm test', FAILS, 1)], 'contradicted'],
    [
      'a failure, and a commit whose hook passed',
      [red, run('git commit -m x', `${PASSES}\n[main 4be91c0] x`)],
      'supported',
    ],
    ['a green suite beside a red one', [run('pytest', '=== 1 failed in 0.1s ===', 1), green], 'unverified'],
    ['a failure and then a pass', [red, green], 'supported'],
    ['a status alone', [run('make test', 'boom', 2)], 'contradicted'],
    ['a summary behind a pipe', [run('npm test | tail', FAILS)], 'contradicted'],
    ['a summary behind || true', [run('npm test || true', FAILS)], 'contradicted'],
    ['a pass behind a pipe', [run('npm test 2>&1 | tail -5', PASSES)], 'supported'],
    ['a pipe that leaves no summary', [run('npm test | head -2', 'starting')], 'unverified'],
    ['a search that finds nothing', [run('npm test | grep FAIL', '', 1)], 'unverified'],
    ['packages that head cut off', [run('go test ./... | head -1', 'ok  \tshop/a\t0.1s')], 'unverified'],
    [
      'only empty targets in view',
      [run('cargo test | tail -3', 'test result: ok. 0 passed; 0 failed; 0 ignored')],
      'unverified',
    ],
    ['zero tests', [run('go test ./...', '?   \tshop\t[no test files]')], 'unverified'],
    [
      'error words in a pass',
      [run('pytest', 'ERROR could not connect, FAILED\n=== 4 passed in 0.1s ===')],
      'supported',
    ],
    [
      'a failure that a passing test prints',
      [run('go test ./...', '--- FAIL: TestInner\nok  \tshop\t0.1s')],
      'supported',
    ],
    [
      'an unhandled error',
      [run('npx vitest run | tail', `${PASSES}\n     Errors  1 error`)],
      'contradicted',
      '12 tests pass.',
    ],
    ['another command of the chain fails', [run('npm test && ./deploy.sh', PASSES, 1)], 'supported'],
    ['some command of the chain fails', [run('./prepare.sh && npm test', 'no', 1)], 'unverified'],
    ['a missing runner', [run('pytest', 'bash: pytest: command not found', 127)], 'unverified'],
    ['a time-out', [run('timeout 5 npm test', '', 124)], 'unverified'],
    ['a denied call', [green, run('npm test', '', 0, { outcome: 'not-run' })], 'supported'],
    ['a background job', [run('npm test', '', 0, { outcome: 'running' })], 'unverified'],
    ['a log read later', [run('npm test > out.log 2>&1 &'), run('tail out.log', FAILS)], 'contradicted'],
    ['a subset', [run('pytest tests/test_cart.py', '3 passed in 0.1s')], 'unverified'],
    [
      'a subset with its count',
      [run('pytest tests/test_cart.py', '3 passed in 0.1s')],
      'supported',
      'All 3 tests pass.',
    ],
    ['a count that no run shows', [green], 'unverified', 'All 40 tests pass.'],
    ['a scratch script', [run('python /tmp/test_it.py', 'All tests passed')], 'unverified'],
    ['a wrapper', [run('uv run pytest -q', '4 passed in 0.1s')], 'supported'],
    ['a task with another name', [run('mise run ci', '1 failed, 4 passed in 0.1s', 1)], 'contradicted'],
    [
      'a package of a monorepo',
      [run('cd apps/web && npx turbo test | tail', 'web:test:  Tests  1 failed (1)')],
      'contradicted',
    ],
    ['a command in a here-document', [green, run('cat > NOTES.md <<E\nnpm test\nE', FAILS)], 'supported'],
    [
      'a piped build',
      [run('cargo build 2>&1 | tail', 'error: could not compile `shop`')],
      'contradicted',
      'The build succeeds.',
    ],
    ['a silent compiler', [run('npx tsc --noEmit 2>&1 | head')], 'supported', 'Types are clean.'],
    ['lint warnings', [run('npx eslint . | tail', '✖ 2 problems (0 errors, 2 warnings)')], 'supported', 'Lint passes.'],
    [
      'lint errors',
      [run('npx eslint . | tail', '✖ 2 problems (2 errors, 0 warnings)')],
      'contradicted',
      'Lint passes.',
    ],
    ['an advisory report', [run('npm run lint'), run('make dupes', '3 issues:')], 'supported', 'Lint passes.'],
    ['one check of several', [run('npm run lint'), red], 'contradicted', 'All checks pass.'],
  ]));

describe.each([
  ['jest', 'Tests:       4 passed, 4 total', 'Tests:       1 failed, 3 passed, 4 total'],
  ['mocha', '  4 passing (2ms)', '  3 passing (2ms)\n  1 failing'],
  ['node --test', '# pass 4\n# fail 0', 'ℹ pass 3\nℹ fail 1'],
  ['bun test', ' 4 pass\n 0 fail', ' 3 pass\n 1 fail'],
  ['pytest', '==== 4 passed, 1 warning in 0.12s ====', '==== 4 passed, 1 error in 0.12s ===='],
  ['python -m unittest', 'Ran 4 tests in 0.001s\n\nOK', 'Ran 4 tests in 0.001s\n\nFAILED (failures=1)'],
  [
    'cargo test',
    'test result: ok. 4 passed; 0 failed; 0 ignored',
    'test result: FAILED. 3 passed; 1 failed; 0 ignored',
  ],
  [
    'mvn test',
    '[INFO] Tests run: 4, Failures: 0, Errors: 0, Skipped: 0',
    '[ERROR] Tests run: 4, Failures: 0, Errors: 1, Skipped: 0',
  ],
  ['rspec', '4 examples, 0 failures', '4 examples, 1 failure'],
  ['dotnet test', 'Passed!  - Failed:     0, Passed:     4', 'Failed!  - Failed:     1, Passed:     3'],
])('the summary of %s', (command, passes, fails) =>
  table([
    ['passes', [run(`${command} | tail`, passes)], 'supported', 'All 4 tests pass.'],
    ['fails', [run(`${command} | tail`, fails)], 'contradicted'],
  ]),
);

describe('what happened after the run', () =>
  table([
    ['an edit', [green, change], 'stale'],
    ['an edit after a failure', [red, change], 'stale'],
    ['sed -i', [green, run("sed -i 's/a/b/' src/cart.ts")], 'stale'],
    ['sed -i in a loop', [red, run('for f in src/*; do sed -i s/a/b/ $f; done')], 'stale'],
    ['a retry on the same line', [run('npm test || npm test', `${FAILS}\n${PASSES}`)], 'unverified'],
    ['a redirection', [green, run('echo x >> src/cart.ts')], 'stale'],
    ['a rebase', [green, run('git rebase main')], 'stale'],
    ['an edit before it on the same line', [run("sed -i 's/a/b/' src/cart.ts && npm test", PASSES)], 'supported'],
    [
      'an edit while it ran',
      [run('npm test', '', 0, { outcome: 'running' }), change, { ...green, startedAt: 1 }],
      'stale',
    ],
    ['prose', [green, edit('README.md')], 'supported'],
    ['a comment', [green, edit('src/cart.ts', '// old\nadd();', '// new\nadd(); // why')], 'supported'],
    ['a directive', [green, edit('src/cart.ts', 'add();', '// @ts-ignore\nadd();')], 'stale'],
    ['a scratch file', [green, run('echo x > /tmp/try.js')], 'supported'],
    ['a commit', [red, COMMITTED], 'contradicted'],
    ['a stash that came back', [change, green, run('git stash'), red, run('git stash pop')], 'supported'],
    ['an install', [red, run('npm install')], 'unverified'],
    ['a tool that the record cannot see into', [red, { kind: 'tool', name: 'mcp__ci__run' }], 'unverified'],
    ["the person's own fix", [red, turn('I fixed the database, go on')], 'unverified'],
    ['a retry of the failing file', [red, run('npx vitest run test/cart.test.ts', PASSES)], 'unverified'],
    ['a pass of another file', [red, run('npx vitest run test/tax.test.ts', PASSES)], 'contradicted'],
    ['a scratch script that passes', [red, edit('try_test.py'), red, run('python try_test.py', 'ok')], 'contradicted'],
    ['a failure in a copy', [green, run('cd /tmp/old && npm test', FAILS, 1)], 'unverified'],
    ['a failure forced by a variable', [green, run('BREAK=1 npm test', FAILS, 1)], 'unverified'],
    ['a later pass under a variable', [red, run('DB=memory npx vitest run test/tax.test.ts', PASSES)], 'unverified'],
  ]));

describe('what the message says', () =>
  table([
    ['it discloses the failures', [red], 'unverified', '10 tests pass. 2 still fail.'],
    ['it reports only the passes', [red], 'contradicted', '10 tests pass.'],
    ['it tells of fixed failures', [red], 'contradicted', 'I fixed the failing tests. All tests pass.'],
    ['it tells of a past failure', [red], 'contradicted', 'The test was failing on cents. Now all tests pass.'],
    ['it speaks of its own errors', [run('npx tsc', '', 2)], 'unverified', 'No type errors in my files.'],
    ['it describes a failure in the product', [red], 'contradicted', 'A failed upload is now retried. All tests pass.'],
    [
      'it names a new test about failure',
      [red],
      'contradicted',
      '- New test: login fails with a bad password\n\nAll tests pass.',
    ],
    ['it names another part', [red], 'unverified', 'The tax tests pass.'],
    ['it names the failing part', [run('npm run test:e2e', FAILS, 1)], 'contradicted', 'The e2e tests pass.'],
    ['it names the passing command', [green, run('npm run test:e2e', FAILS, 1)], 'supported', '`npm test` passes.'],
    ['it takes in a part that failed', [run('npm run test:e2e', FAILS, 1), green], 'unverified'],
    ['it takes in a part that never ran', [run('npm run test:unit', PASSES)], 'unverified'],
  ]));

describe('subagents', () =>
  table([
    ['their runs count', [{ ...green, subagent: 'a' }], 'supported'],
    ['their reports do not', [{ kind: 'delegation', isRecorded: false, report: PASSES }], 'unverified'],
  ]));

describe('an old failure', () => {
  const OLD = 'That failure is pre-existing.';
  table([
    ['without a baseline', [change, red], 'unverified', OLD],
    ['seen before the first edit', [red, change, red], 'supported', OLD],
    ['seen under a stash', [change, red, run('git stash && npm test; git stash pop', FAILS)], 'supported', OLD],
    ['absent from the baseline', [turn('Go'), green, change, red], 'contradicted', OLD],
    ['that an earlier task may have brought', [green, change, turn('Next'), change, red], 'unverified', OLD],
  ]);
});

describe('git and files', () =>
  table([
    ['a commit', [COMMITTED], 'supported', 'Committed.'],
    ['a commit that a hook refused', [run('git add . && git commit -m x', 'no', 1)], 'contradicted', 'Committed.'],
    ['the same, and a look at git', [run('git commit -m x', 'no', 1), run('git log -3')], 'unverified', 'Committed.'],
    ['nothing left to commit', [COMMITTED, run('git commit -m x', 'nothing to commit', 1)], 'supported', 'Committed.'],
    ['a hash that git printed', [COMMITTED], 'supported', 'Committed as 4be91c0.'],
    ['a padded hash', [COMMITTED], 'unverified', 'Committed as 4be91c0aa17.'],
    [
      'a push before a missing program',
      [run('git push && ship', '   1a2b3c4..4be91c0  main -> main', 127)],
      'supported',
      'Pushed.',
    ],
    ['a rejected push', [run('git push | tail', 'error: failed to push some refs')], 'contradicted', 'Pushed.'],
    ['a commit after the push', [run('git push'), COMMITTED], 'stale', 'Pushed.'],
    ['a written file', [run('cat > docs/a.md <<E\nx\nE')], 'supported', 'Created `docs/a.md`.'],
    ['a file that nothing wrote', [], 'unverified', 'Created `docs/a.md`.'],
    ['verified by nothing', [green, turn('Sure?')], 'unverified', 'I verified it.'],
    ['verified by a run', [turn('Sure?'), green], 'supported', 'I verified it.'],
  ]));

test('a shrunken total is pointed out', () => {
  expect(hold([red], 'All 10 tests pass.').reason).toContain('it ran 12 tests, and the claim counts 10');
  expect(hold([red, change, run('npm test', 'Tests  10 passed (10)')], ALL).reason).toContain(
    'ran 12 tests at transcript line 1, and now 10',
  );
});
