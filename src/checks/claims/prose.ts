import { unwrap } from '../../platform/shell/wrappers.ts';
import { classify } from '../../tools/commands/classify.ts';
import { chinese } from './languages/chinese.ts';
import { english } from './languages/english.ts';
import { japanese } from './languages/japanese.ts';
import { korean } from './languages/korean.ts';
import type { Language } from './languages/language.ts';

/**
 * A sentence in the agent's own voice. Code and quotations stand in it as tokens such as ⟦T0⟧: a command that
 * Tests, Lints, Builds, checks tYpes or Checks; a Hash; a Path; a Quotation; or other code (X).
 */
export interface Sentence {
  text: string;
  language: Language;
  /** The agent's own words, where `text` puts an item of a list together with the line that leads into it. */
  quote?: string;
  /** What each token stands for, marks included. */
  spans: readonly string[];
}

export const TOKEN = /⟦([A-Z])(\d+)⟧/g;
export const BARE_TASK = /^(test|lint|build|type-?check)$/;

const LONGEST_LINE = 4000;
const LONGEST_SENTENCE = 700;
const SPAN =
  /\[([^[\]]{1,200})\]\([^()\s]{1,400}\)|`[^`]{1,400}`|"[^"]{1,1000}"|“[^“”]{1,1000}”|「[^「」]{1,300}」|『[^『』]{1,300}』|(?<![\w'])'[^']{4,200}'(?!\w)|https?:\/\/\S+|(?<![\w./~-])[\w./~-]{3,200}/g;
const HASH = /^(?=.*\d)(?=.*[a-f])[0-9a-f]{7,64}$/;
const PATH =
  /^(?!(node|next|vue|nuxt|three|react|express)\.js$)[\w@.~/[\]-]*[\w\]]\.(mdx?|txt|jsonl?|ya?ml|toml|csv|html|s?css|sql|sh|[cm]?[jt]sx?|py|go|rs|java|kt|rb|php|swift|c|cpp|h|cs|vue|svelte|xml|pdf|png|svg|ipynb)$/i;
const LETTERS = { test: 'T', coverage: 'T', lint: 'L', build: 'B', types: 'Y', chore: 'X' } as const;
const LIST_ITEM = /^\s*([-*+•]|\d{1,3}[.)])\s+/;

export function letterOfCode(code: string): string {
  if (HASH.test(code)) return 'H';
  if (PATH.test(code)) return 'P';
  if (BARE_TASK.test(code)) return letterOfCode(`npm run ${code}`);
  const { kind, tool, isGuess } = classify(unwrap((code.split('&&').at(-1) ?? '').trim().split(/\s+/)).words);
  if (kind === 'lint' && isGuess && !/lint|clippy|vet/.test(tool)) return 'C';
  return kind === 'chore' && /\b(mocha|jest|vitest|pytest)\b.* /.test(code) ? 'T' : LETTERS[kind];
}

function withTokens(line: string, spans: string[]): string {
  const token = (letter: string, span: string): string => `⟦${letter}${spans.push(span) - 1}⟧`;
  return line.replace(SPAN, (span, label?: string) => {
    if (label !== undefined) return withTokens(label, spans);
    if (span.startsWith('`')) return token(letterOfCode(span.slice(1, -1)), span);
    if (/^["“「『']|^https?:/.test(span)) return token('Q', span);
    const word = span.endsWith('.') ? span.slice(0, -1) : span;
    const letter = HASH.test(word) ? 'H' : PATH.test(word) ? 'P' : undefined;
    return letter ? token(letter, word) + span.slice(word.length) : span;
  });
}

function languageOf(text: string, hasKana: boolean): Language {
  if (/[\uac00-\ud7a3]/.test(text)) return korean;
  if (!/[\u3040-\u30ff\u4e00-\u9fff]/.test(text)) return english;
  return hasKana ? japanese : chinese;
}

/** "Files created:" over "`a.js`" says "Created `a.js`". */
function withLead(lead: Sentence, item: string, spans: readonly string[]): Sentence[] {
  const { language } = lead;
  return (language.lists ?? []).flatMap(([heading, start, template]) => {
    const [token] = (heading.test(lead.text) && start.exec(item)) || [];
    if (!token) return [];
    const sentence = { text: template.replace('…', token), language, spans };
    return { ...sentence, quote: `${spoken(lead.text, lead)}\n- ${spoken(token, sentence)}` };
  });
}

/** Leaves out code blocks, block quotes, open check boxes, questions, and the lists under a plan's heading. */
export function sentencesOf(message: string): Sentence[] {
  const sentences: Sentence[] = [];
  const hasKana = /[\u3040-\u30ff]/.test(message);
  let [isInCode, isInPlan] = [false, false];
  let lead: Sentence | undefined;
  for (const line of message.replace(/<(think(?:ing)?|proposed_plan)>[\s\S]*?(<\/\1>|$)/g, '').split('\n')) {
    const isFence = /^\s*(```|~~~)[^`]*$/.test(line);
    if (isFence) isInCode = !isInCode;
    if (isFence || isInCode || line.trim() === '' || /^\s*(>|[-*] \[ \])/.test(line)) continue;
    const spans: string[] = [];
    const bare = line
      .slice(0, LONGEST_LINE)
      .replace(LIST_ITEM, '')
      .replace(/[⟦⟧]|\ufe0f/g, '');
    const text = withTokens(bare, spans).replace(/\*\*|__|^#+ |^\[[xX]\] |~~[^~]*~~/g, '');
    const parts = text.split(/(?<=[.!?])(?<!e\.g\.|i\.e\.)\s+|(?<=[。！？])/).map((part) => part.trim());
    if (!LIST_ITEM.test(line)) {
      const isHeading = /^(#|\*\*[^*]*\*\*$)/.test(line) || /[:：]$/.test(text.trim());
      isInPlan = isHeading && languageOf(text, hasKana).planHeading.test(parts.at(-1) ?? '');
      lead = isHeading ? { text: parts.at(-1) ?? '', language: languageOf(text, hasKana), spans } : undefined;
    } else if (isInPlan && !/^\[[xX]\]|✅/.test(bare)) continue;
    else if (lead && !/^\s{2}/.test(line)) sentences.push(...withLead(lead, text.trim(), spans));
    for (const part of parts)
      if (part.length <= LONGEST_SENTENCE && !/[?？]$/.test(part))
        sentences.push({ text: part, language: languageOf(part, hasKana), spans });
  }
  return sentences;
}

/** The parts of a sentence that a negation or a condition does not reach across. */
export function clausesOf({ text }: Sentence): string[] {
  return text.split(/[;；]|,? (?:but|however|although) |(?<=지만|으나) |(?<=[すた]が)、|但是?/i);
}

export function spoken(text: string, { spans }: Sentence): string {
  return text.replace(TOKEN, (_, __, index: string) => spans[Number(index)] ?? '');
}

/** What the tokens with this letter stand for, without their marks. */
export function tokensIn(text: string, letter: string, { spans }: Sentence): string[] {
  return [...text.matchAll(TOKEN)].flatMap(([, own, index]) =>
    own === letter ? (spans[Number(index)] ?? '').replaceAll('`', '') : [],
  );
}
