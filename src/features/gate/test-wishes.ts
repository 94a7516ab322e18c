const TESTS = String.raw`(the |any |all |all the |our )?(tests|test suite|(npm|pnpm|yarn|go|cargo|mvn|make)( run)? test|pytest|jest|vitest)\b`;
/** Where an order can start. "You did not run the tests" and "CI does not run the tests" give none. */
const ORDER = String.raw`(^\W*|[,:(–—-] ?|(?<!(never|not|n['’]?t) )\b(and|but|so|just|also|please|then) )(please |(you|we) (should |must )?)?`;
const NOT =
  "(do not|don['’]?t|never|not|no need to|(do not|don['’]?t) (need|have) to|(shouldn|mustn)['’]t|stop|avoid|skip)";
/** These say how the tests are to be run, or pick some. */
const HOW = '(?! (that|which|in|twice|more than|one by one)\\b)';
const BAN = new RegExp(
  [
    `${ORDER}(${NOT} (bother )?(re-?)?run(ning)?|skip) ${TESTS}${HOW}`,
    String.raw`^(?!.*(\b(never|not|no|nothing|why|you|avoid|stop)|n['’]?t)\b.*\bwithout\b).*\bwithout (re-?)?running ${TESTS}`,
    '테스트.{0,6}(생략해|(돌리지|실행하지|하지) ?마)|テスト.{0,6}(不要|(実行|走らせ)し?ないで|省略して)|(不要|不用|无需|别)(运行|跑|执行)测试',
  ].join('|'),
  'i',
);
const WANTED = new RegExp(
  String.raw`\brun(ning)? ${TESTS}|테스트.{0,4}(돌려|실행해)|テストを?(実行して|走らせて)|(运行|跑)(一下)?测试`,
  'i',
);
const LONGEST_SENTENCE = 500;

/** Whether the person wants no test runs, after a prompt. A wish stands until a later prompt asks for the tests. */
export function skipsTestsAfter(prompt: string, soFar: boolean): boolean {
  const sentences = prompt.split(/[.!;]\s|\n|(?<=\?)/).filter((each) => each.length < LONGEST_SENTENCE);
  const isBan = (sentence: string): boolean => BAN.test(sentence) && !/\?$|^\W*(if|when|unless)\b/i.test(sentence);
  return sentences.some(isBan) || (soFar && !WANTED.test(prompt));
}
