import type { GrillEvent, Turn } from './debate.ts';
import type { Step } from './protocol.ts';
import type { Asking } from './questions.ts';

export type Question = Extract<Step, { question: string }>;

const CONTENT =
  /^(|-|y|yes|yep|yeah|sure|ok(ay)?|fine|skip|pass|nothing( else| more)?|none|thanks|n\/a|no (changes?|concerns?)|(i )?(agree|do)|agreed|(that |it )?(looks|sounds) (good|fine|right)( to me)?|lgtm|go (on|ahead)|네|예|응|좋아요?|동의(해|해요|합니다)?|없(어|어요|음|다|습니다)|はい|なし|ない|特になし|ありません|是的?|对|同意|没有|沒有|无)$/;
const NO = /^(n|no|nope|아니(요|오)?|いいえ)$/;
/** A long answer with one of these may still be a yes, so it is asked about. */
const MAY_AGREE =
  /\b(no (objection|concern|problem)s?|go ahead|(looks?|sounds?|seems?) (good|fine|right|reasonable)|fine (by|with) me|i agree|lgtm)\b/;
const REASONED_CHOICE = /^\(?(\d)(?:[).,:]| -| because| since)\s/;
const KILL = /^kill( it| the idea)?$|^kill\s*[:,]/;
/** Fewer words than this may well be a yes in words that no list holds. */
const FEWEST_OF_A_CONCERN = 6;

const wordCount = (text: string): number =>
  [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text.slice(0, 200))].filter(
    ({ isWordLike }) => isWordLike,
  ).length;

function readChoice({ question, choices, about, unclear }: Asking, text: string, bare: string): GrillEvent | undefined {
  const turn = (is: Turn['is'], said = text): GrillEvent => ({ type: 'ask', asked: question, about, text: said, is });
  const chosen =
    choices[Number(/^\(?(\d)\)?$/.exec(bare)?.[1]) - 1] ?? choices.find(({ says }) => says.toLowerCase() === bare);
  if (chosen?.is === 'kill') return { type: 'kill', text: chosen.says };
  if (chosen) return turn(chosen.is, chosen.is === 'concern' ? unclear : chosen.says);
  if (bare.endsWith('?')) return turn('question');
  const ruling = choices[Number(REASONED_CHOICE.exec(bare)?.[1]) - 1]?.is;
  // No risk is taken on words that merely start with its number.
  if (ruling === 'upholds' || (ruling === 'waives' && /^\S+ (because|since) /.test(bare))) return turn(ruling);
  const clauses = bare.split(/\s*[,.;!。、]\s*/);
  const [content, noes] = [CONTENT, NO].map((kind) => clauses.filter((clause) => kind.test(clause)).length);
  if (content && content + (noes ?? 0) === clauses.length) return turn('nothing');
  // A bare no, or a number that is no choice, says neither what is wrong nor what to do.
  if (noes === clauses.length || /^\d+$/.test(bare)) return undefined;
  const isPlain = wordCount(text) >= FEWEST_OF_A_CONCERN && !CONTENT.test(clauses[0] ?? '') && !MAY_AGREE.test(bare);
  if (unclear !== undefined) return isPlain ? turn('concern', `${unclear}\n${text}`) : undefined;
  return turn(isPlain ? 'concern' : 'unclear');
}

/** Nothing is guessed: words that could be a yes or a concern are asked about. Undefined when no choice was made. */
export function readAnswer(question: Question, given: string): GrillEvent | undefined {
  const text = given.trim();
  const bare = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s.!。]+$/, '');
  if (KILL.test(bare)) return { type: 'kill', text };
  if (question.type === 'ask') return readChoice(question, text, bare);
  if (/^accept( it)?$/.test(bare)) return { type: 'decide', choice: 'accept' };
  return question.mayExtend && /^extend( it| to 7)?$/.test(bare) ? { type: 'decide', choice: 'extend' } : undefined;
}

/** As the person reads them. */
export const choicesOf = (question: Question): string[] =>
  question.type === 'ask' ? question.choices.map(({ says }, index) => `${index + 1}. ${says}`) : [];
