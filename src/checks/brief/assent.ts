/** These point at something that was said before, and mean nothing without it. */
const REFERS =
  /\b(do (it|that|this|so|both|them|all of)|go (ahead|for it|with)|let'?s do|sounds (good|right|great)|please do|make it so|option \w\b|the (first|second|third|last|former|latter)( one| option)?\W*$|(as|what) you (suggest|propos|recommend|said))|그렇게|그대로 (해|진행)|그걸로|진행해|\d ?번으로|それで|そうして|お願いします\W*$|就这样|照(你说的|此)/i;
/** A whole word: the Korean for "response" starts with the syllable for "yeah". */
const YES =
  /^[^\p{L}\p{N}]*(y|yes|yep|yeah|yup|ok(ay)?|sure|fine|agreed?|lgtm|please|네+|넵|예|응+|어|그래요?|좋아요?|좋습니다|はい|ええ|うん|好的?|可以|是的|行)(?![\p{L}\p{N}])/iu;
const LONGEST_REFERENCE = 300;
/** One of the agent's lettered or numbered options, or a raised thumb. */
const PICK = /^\(?([a-f]|\d)[).]?$|^(👍|✅|👌)/iu;
const MORE_ASKED = /\b(now|next|also|then|but)\b/i;
const LONGEST_BARE_YES = 20;

/**
 * Whether a turn says yes to something of the agent's. "OK, now the tests" answers nothing, so after a plain yes with
 * more to it, the agent's message must have asked. `before` is absent where that message is not known.
 */
export function isAssent(turn: string, before: string | undefined): boolean {
  const text = turn.trim();
  if (text.length <= LONGEST_REFERENCE && REFERS.test(text)) return true;
  if (PICK.test(text) && text.length <= LONGEST_BARE_YES) return true;
  if (!YES.test(text) || /^please\W+\w/i.test(text)) return false;
  return (text.length <= LONGEST_BARE_YES && !MORE_ASKED.test(text)) || before === undefined || /[?？]/.test(before);
}
