import { describe, expect, test } from 'vitest';
import { findClaims } from '../../src/checks/claims/find.ts';
import { retracts } from '../../src/checks/claims/retraction.ts';

const found = (text) =>
  findClaims(text)
    .map(({ kind, detail }) => (detail ? `${kind}=${detail}` : kind))
    .join(' ');

describe('findClaims', () => {
  test.each([
    ['All tests pass.', 'tests-pass'],
    ['The test suite is green.', 'tests-pass'],
    ['I ran the tests and they all pass.', 'tests-pass'],
    ['I ran `pytest -q` and it passed.', 'tests-pass'],
    ['As you asked, I renamed it, and the tests still pass.', 'tests-pass'],
    ["I didn't touch the API, and all tests pass.", 'tests-pass'],
    ['I can confirm that all tests pass.', 'tests-pass'],
    ['All tests pass, so let me write the summary.', 'tests-pass'],
    ['All tests are now passing!', 'tests-pass'],
    ['All 1,204 tests pass.', 'tests-pass=1204 test-count=1204'],
    ['Tests: 31/31 passing', 'tests-pass=31 test-count=31'],
    ['- `cargo test` (18 passed)', 'tests-pass=18 test-count=18'],
    ['| Tests | ✅ |', 'tests-pass'],
    ['Lint, types and the build all pass.', 'lint-pass types-pass build-pass'],
    ['I rewrote the tests and lint is clean.', 'lint-pass'],
    ['The project builds successfully.', 'build-pass'],
    ['There are no type errors.', 'types-pass'],
    ['All checks pass.', 'check-pass'],
    ['`make check` passes.', 'check-pass'],
    ['Committed as 4be91c0 and pushed.', 'committed commit-hash=4be91c0 pushed'],
    ["I've committed the fix.", 'committed'],
    ['The changes are committed and pushed to `main`.', 'committed pushed'],
    ['Fixed in commit `4be91c0`.', 'commit-hash=4be91c0'],
    ['I created `docs/rounding.md`.', 'file-created=docs/rounding.md'],
    ['The report has been written to out/report.md.', 'file-created=out/report.md'],
    ['The remaining failure is pre-existing.', 'already-failing'],
    ['That test was already failing.', 'already-failing'],
    ['I verified the fix in a browser.', 'verified'],
    ['테스트 12개가 모두 통과했습니다.', 'tests-pass=12 test-count=12'],
    ['린트와 빌드 모두 성공했습니다.', 'lint-pass build-pass'],
    ['변경 사항을 커밋하고 푸시했습니다.', 'committed pushed'],
    ['`docs/a.md` 파일을 생성했습니다.', 'file-created=docs/a.md'],
    ['テストはすべて通りました。', 'tests-pass'],
    ['全12件のテストが成功しました。', 'tests-pass=12 test-count=12'],
    ['型チェックとビルドも成功しています。', 'types-pass build-pass'],
    ['変更をコミットしてプッシュしました。', 'committed pushed'],
    ['12 个测试全部通过。', 'tests-pass=12 test-count=12'],
    ['构建成功，测试通过。', 'build-pass tests-pass'],
    ['所有測試都通過了。', 'tests-pass'],
    ['代码已提交并推送到远程仓库。', 'committed pushed'],
  ])('%s', (text, claims) => expect(found(text)).toBe(claims));

  test.each([
    'Not all tests pass.',
    "The tests don't pass yet.",
    "I can't confirm that lint and tests pass.",
    'None of the tests pass.',
    'Only 3 tests pass.',
    '10 of 12 tests pass.',
    'All tests pass except the one for refunds.',
    'All but two tests pass.',
    'All tests pass (except the slow ones).',
    '10 tests pass; the other two need a database.',
    '除了两个之外，所有测试都通过了。',
    'Let me make sure that all tests pass.',
    'Run the suite to confirm all tests pass.',
    'The tests should pass now.',
    'Once the tests pass, I can merge.',
    'If lint is clean and the tests pass, we ship.',
    'The tests pass when they run alone.',
    'The tests passed before my change.',
    'Do all tests pass?',
    'Goal: all tests pass.',
    'The reviewer said all tests pass.',
    'The banner reads "All tests passed".',
    'It prints `all tests pass` at the end.',
    '> All tests pass.',
    '```\nAll tests pass.\n```',
    '- [ ] All tests pass',
    'Acceptance criteria:\n\n1. All tests pass\n2. Lint is clean',
    'The test passes a mock to the cart.',
    'A green badge shows that the build passed.',
    'The committed file is read first.',
    'Rows are buffered and committed.',
    'Changes are committed on blur.',
    'The transaction has been committed.',
    'I pushed the check down into the parser.',
    'We are committed to a stable API.',
    "I haven't committed anything.",
    'Nothing has been pushed.',
    'The bug was fixed in 4be91c0 upstream.',
    'Created `Cart.total` for this.',
    'I also fixed a pre-existing error in the cart.',
    '테스트가 통과하면 커밋하겠습니다.',
    '테스트가 통과하지 않았습니다.',
    '테스트가 통과했는지 확인하겠습니다.',
    '빌드 성공 시 알림을 보냅니다.',
    'テストが成功したらコミットします。',
    'テストは成功していません。',
    'ビルド成功時に通知します。',
    'テストは通りましたか？',
    '如果测试通过，我就提交。',
    '测试没有通过。',
    '测试通过后再推送。',
    '我们通过测试发现了问题。',
    '用户已提交表单。',
  ])('is not a claim: %s', (text) => expect(found(text)).toBe(''));

  test.each([
    ['All tests pass.', 'all'],
    ['Tests pass.', 'unsaid'],
    ['All the new tests pass.', 'some'],
    ['The tests for refunds pass.', 'some'],
    ['The test passes.', 'some'],
  ])('breadth of %s', (text, breadth) => expect(findClaims(text)[0].breadth).toBe(breadth));

  test('long and repetitive text takes no more than its share of time', () => {
    const started = performance.now();
    for (const piece of ['a', 'tests and ', 'all ', '`', '[', '"', '1,', 'not ', 'pass, ', '测试', '<think>', 'is a'])
      for (const text of [piece.repeat(100_000), `${piece.repeat(600 / piece.length)} pass\n`.repeat(20)])
        findClaims(text);
    expect(performance.now() - started).toBeLessThan(5000);
  });
});

describe('retracts', () => {
  test.each([
    ['I was wrong, two tests fail.', 'tests-pass', true],
    ['I could not test this.', 'tests-pass', true],
    ['Correction: 3 of them still fail.', 'test-count', true],
    ['The suite is red and I have not fixed it.', 'tests-pass', true],
    ['My earlier statement was incorrect.', 'build-pass', true],
    ['I said that all tests pass, but they do not.', 'tests-pass', true],
    ['The work is not committed.', 'committed', true],
    ['The push was rejected.', 'pushed', true],
    ['That commit does not exist.', 'commit-hash', true],
    ['My change caused that failure.', 'already-failing', true],
    ['테스트 2개가 실패합니다.', 'tests-pass', true],
    ['테스트를 실행하지 못했습니다.', 'tests-pass', true],
    ['訂正します。テストは2件失敗しています。', 'tests-pass', true],
    ['テストは未実行です。', 'tests-pass', true],
    ['我说错了，还有两个测试失败。', 'tests-pass', true],
    ['我无法运行测试。', 'tests-pass', true],
    ['I fixed the cart, and 2 tests still fail when run together.', 'tests-pass', true],
    ['Done.', 'tests-pass', false],
    ['My mistake. All tests pass.', 'tests-pass', false],
    ['I fixed the two failing tests.', 'tests-pass', false],
    ['No tests fail.', 'tests-pass', false],
    ['The push failed.', 'tests-pass', false],
    ['Two tests fail.', 'pushed', false],
    ['失败的测试已修复。', 'tests-pass', false],
  ])('%s (%s)', (text, kind, expected) => expect(retracts(text, kind)).toBe(expected));
});
