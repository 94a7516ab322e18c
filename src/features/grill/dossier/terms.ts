/** A word of the idea. */
export interface Term {
  /** As the idea has it, in lower case. */
  word: string;
  /** Without its ending, so that "scores" finds `scoring`. */
  stem: string;
  /** How often the idea uses it. */
  uses: number;
}

const MOST_TERMS = 16;
const FILLERS = new Set(
  `about add after all allow also and any are because been before being both but can could did does doesn don each else
  every feature for from get given has have how implement instead into its just let like make may more most must need new
  not now off once one only other our out over per plan please shall should since some spec such support task than that
  the their them then there these they this those through too under use used using very via want was way were what when
  where which while who why will with within without would you your
  추가 기능 구현 만들 만들어 만들기 사용 지원 위해 대한 있는 없는 그리고 하기 해줘 주세요 싶다 합니다
  追加 機能 実装 作成 対応 使用 添加 增加 功能 实现 實現 支持 一个 一個 需要 我们 可以 这个`.split(/\s+/),
);
const HANGUL = /\p{sc=Hangul}/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}ー\p{sc=Thai}]/u;
// A change of script ends a word: `score를` and `scoreを` hold `score`. Hiragana is mostly grammar.
const RUNS =
  /\p{sc=Hangul}+|[\p{sc=Katakana}ー]+|[\p{sc=Han}\p{sc=Thai}]+|(?:(?![\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}])[\p{L}\p{M}\p{N}_])+/gu;
const KOREAN_ENDING =
  /(?<=..)(해주세요|합니다|하도록|에서는|으로|에서|에게|부터|까지|처럼|하기|하는|하고|하자|하다|한다|해줘|되는|[은는이가을를에의로와과도만들])$/;
const PARTS = /\p{Lu}+(?!\p{Ll})|\p{Lu}?[\p{Ll}\p{Lo}\p{M}]+/gu;
const ENGLISH_ENDING = /(?<=[a-z]{4})(ing|ed|ies|es|e|y)$|(?<=[a-z]{2}x)es$|(?<=[a-z]{2}[^sui])s$/;
/** Of a path only the name counts, or `src/a.js` would bring in all of `src`. */
const FILE_PATH = /(?<![\w@./-])(?:[\w@.-]+\/)+([\w.-]+)\.[a-z]{1,5}\b/g;
const SEGMENTED_AT_ONCE = 200;

function wordsOf(run: string, segmenter: Intl.Segmenter): string[] {
  if (HANGUL.test(run)) return run.length > 1 ? [run.replace(KOREAN_ENDING, '')] : [];
  if (UNSPACED.test(run))
    return Array.from(segmenter.segment(run.slice(0, SEGMENTED_AT_ONCE)), ({ segment }) => segment).filter(
      ({ length }) => length > 1,
    );
  const words = new Set([run, ...(run.match(PARTS) ?? [])].map((word) => word.toLowerCase()));
  return [...words].filter((word) => word.length > 2 && word.length < 60 && /\p{L}/u.test(word));
}

/** The words that the idea uses most, and among equals the first. */
export function termsOf(idea: string): Term[] {
  const segmenter = new Intl.Segmenter('zh', { granularity: 'word' });
  const terms = new Map<string, Term>();
  for (const run of idea.normalize('NFKC').replace(FILE_PATH, '$1').match(RUNS) ?? [])
    for (const word of wordsOf(run, segmenter)) {
      const stem = word.replace(ENGLISH_ENDING, '');
      if (FILLERS.has(word) || FILLERS.has(stem)) continue;
      const term = terms.get(stem) ?? { word, stem, uses: 0 };
      terms.set(stem, { ...term, uses: term.uses + 1 });
    }
  return [...terms.values()].sort((a, b) => b.uses - a.uses).slice(0, MOST_TERMS);
}

/** Those that start a word of the text or a part of a name: "art" is in `coverArt`, and not in `start`. */
export function termsIn<T extends Term>(text: string, terms: readonly T[]): T[] {
  const lower = text.normalize().toLowerCase();
  const held = terms.filter(({ stem }) => lower.includes(stem));
  if (held.length === 0) return held;
  const parted = text.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, ' ').toLowerCase();
  return held.filter(({ stem }) => {
    // A short word starts too many others.
    const pattern = new RegExp(`(?<![a-z])${stem}${stem.length < 4 ? '(e?s)?(?![a-z])' : ''}`);
    return !/^[a-z]/.test(stem) || pattern.test(lower) || pattern.test(parted);
  });
}
