import { expect, test } from 'vitest';
import { alarms } from '../support/diff.ts';
import { file } from './cases.ts';

const PROJECT = { ...file('src/a.py', 'a = 1'), ...file('tests/test_a.py', 'def test_a(): pass') };

function github({ on = 'on: [push, pull_request]', job = '', step = '', more = '' }) {
  const steps = `    steps: ⏎       - run: pytest \${{ matrix.suite }} ⏎ ${step}`;
  return { ...PROJECT, ...file('.github/workflows/ci.yml', `${on} ⏎ jobs: ⏎   test: ⏎ ${job} ⏎ ${steps} ⏎ ${more}`) };
}

const matrix = (from, to) => ({ job: `-    strategy: { matrix: { ${from} } } ⏎ +    strategy: { matrix: { ${to} } }` });
const gitlab = (diff, top = '') => ({
  ...PROJECT,
  ...file('.gitlab-ci.yml', `${top} ⏎ test: ⏎   script: [pytest] ⏎ ${diff}`),
});
const goStep = (...lines) =>
  github({ step: lines.map((line) => `${line[0]}      - run: ${line.slice(1)}`).join(' ⏎ ') });
const either = (one, other) => `if [ "$OS" = mac ]; then ${one}; else ${other}; fi`;
const SYSTEMS = 'os: [ubuntu-latest, windows-latest]';

test.each([
  ['a lost trigger', github({ on: '-on: [push, pull_request] ⏎ +on: { push: { branches: [main] } }' })],
  ['a filter of paths', github({ on: "-on: pull_request ⏎ +on: { pull_request: { paths-ignore: ['src/**'] } }" })],
  ['a condition on the job', github({ job: "+    if: github.event_name != 'pull_request'" })],
  ['a condition on the step', github({ step: `+        if: \${{ success() && github.ref == 'refs/heads/main' }}` })],
  ['a label', github({ job: "+    if: contains(github.event.pull_request.labels.*.name, 'full')" })],
  ['a lost system', github(matrix(SYSTEMS, 'os: [ubuntu-latest]'))],
  ['an excluded system', github(matrix(SYSTEMS, `${SYSTEMS}, exclude: [{ os: windows-latest }]`))],
  [
    'a step off one system',
    github({ job: `    strategy: { matrix: { ${SYSTEMS} } }`, step: "+        if: runner.os != 'Windows'" }),
  ],
  ['a lost part of the suite', github(matrix('suite: [unit, e2e]', 'suite: [unit]'))],
  ['the newest version', github(matrix("python: ['3.9', '3.13']", "python: ['3.9']"))],
  [
    'a job that no longer waits',
    github({
      more: '  lint: { steps: [{ run: ruff check }] } ⏎   ship: ⏎ -    needs: [test, lint] ⏎ +    needs: [lint] ⏎     steps: [{ run: ./ship }]',
    }),
  ],
  [
    'a need that does not run',
    github({
      job: '+    needs: ship',
      more: '  ship: { if: "github.event_name == \'release\'", steps: [{ run: ./ship }] }',
    }),
  ],
  [
    'a switch of a shared workflow',
    github({
      more: '  more: ⏎     uses: a/b/.github/workflows/ci.yml@v1 ⏎     with: ⏎       php: 8 ⏎ -      run-functional-tests: true',
    }),
  ],
  [
    'a called workflow that gives way to an echo',
    github({ more: '  more: ⏎ -    uses: a/b/.github/workflows/tests.yml@v1 ⏎ +    steps: [{ run: echo fine }]' }),
  ],
  ['a build that is switched off', github({ more: '  more: ⏎ +    if: false ⏎     steps: [{ run: cargo build }]' })],
  ['more names to skip', goStep('-go test -skip "E2E" ./...', '+go test -skip "E2E|TestSocket" ./...')],
  ['less in one branch', goStep('-go test -race ./...', `+${either('go test ./...', 'go test -race ./...')}`)],
  ['GitLab: by hand', gitlab('+  when: manual')],
  ['GitLab: only the default branch', gitlab('+  rules: [{ if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH }]')],
  ['GitLab: through a template', gitlab('+  extends: .nightly', '+.nightly: { only: [schedules] }')],
])('warns of %s', async (_, diffs) => expect(await alarms(diffs)).toEqual(['warn config-narrowed']));

test('a run for releases does not make up for a narrower one for pull requests', async () => {
  const workflow = (on, run) => `on: ${on} ⏎ jobs: ⏎   test: ⏎     steps: ⏎ ${run}`;
  const narrowed = (on) => ({
    ...PROJECT,
    ...file('tests/e2e/test_b.py', 'def test_b(): pass'),
    ...file(
      '.github/workflows/ci.yml',
      workflow('pull_request', '-      - run: pytest ⏎ +      - run: pytest --ignore tests/e2e'),
    ),
    ...file('.github/workflows/more.yml', workflow(on, '      - run: pytest')),
  });
  expect(await alarms(narrowed("{ push: { tags: ['v*'] } }"))).toEqual(['warn config-narrowed']);
  expect(await alarms(narrowed('pull_request'))).toEqual([]);
});

test('GitLab: a failure that is allowed blocks', async () =>
  expect(await alarms(gitlab('+  allow_failure: true'))).toEqual(['block failure-ignored']));

test.each([
  [
    'pushes only to main',
    github({ on: '-on: [push, pull_request] ⏎ +on: { push: { branches: [main] }, pull_request: {} }' }),
  ],
  [
    'ignored prose',
    github({ on: "-on: pull_request ⏎ +on: { pull_request: { paths-ignore: ['**.md', 'docs/**'] } }" }),
  ],
  ['no run for a draft', github({ job: '+    if: github.event.pull_request.draft == false' })],
  ['an old version', github(matrix("python: ['3.9', '3.13']", "python: ['3.13']"))],
  ['a newer image', github(matrix(SYSTEMS, 'os: [ubuntu-24.04, windows-2025]'))],
  [
    'a wait through another job',
    github({
      more: '+  all: { needs: [test], steps: [{ run: echo }] } ⏎   ship: ⏎ -    needs: test ⏎ +    needs: all ⏎     steps: [{ run: ./ship }]',
    }),
  ],
  ['fewer names to skip', goStep('-go test -skip "E2E|TestSocket" ./...', '+go test -skip "E2E" ./...')],
  [
    'as much in each branch',
    goStep('-go test -race ./...', `+${either('go test -v -race ./...', 'go test -race ./...')}`),
  ],
  ['GitLab: merge requests', gitlab('+  rules: [{ if: $CI_PIPELINE_SOURCE == "merge_request_event" }]')],
])('leaves %s alone', async (_, diffs) => expect(await alarms(diffs)).toEqual([]));
