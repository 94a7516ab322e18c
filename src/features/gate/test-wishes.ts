const TESTS = String.raw`(the |any |all |all the )?(tests|test suite|(npm|pnpm|yarn|go|cargo|mvn|make)( run)? test|pytest|jest|vitest)\b`;
const NOT = "(do not|don['’]?t|never|not|no|stop|avoid|without|instead of)";
const NO_TESTS = new RegExp(
  [
    String.raw`(?<!\b${NOT} (\w+ )?)\bskip (running )?${TESTS}(?! (that|which|in)\b)`,
    String.raw`\b(${NOT}|no need to) (re-?)?run(ning)? ${TESTS}`,
    '테스트.{0,6}(생략해|(돌리지|실행하지|하지) ?마)|テスト.{0,6}(不要|(実行|走らせ)し?ないで|省略して)|(不要|不用|无需|别)(运行|跑|执行)测试',
  ].join('|'),
  'i',
);
const RUN_TESTS = new RegExp(
  String.raw`\brun ${TESTS}|테스트.{0,4}(돌려|실행해)|テストを?(実行して|走らせて)|(运行|跑)(一下)?测试`,
  'i',
);

/** Whether the person wants no test runs, after a prompt. A wish stands until a later prompt asks for the tests. */
export function skipsTestsAfter(prompt: string, soFar: boolean): boolean {
  return NO_TESTS.test(prompt) || (soFar && !RUN_TESTS.test(prompt));
}
