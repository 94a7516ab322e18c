import { type DocumentLine, linesOf } from '../../../services/models/prompt-document.ts';
import type { ProjectRule } from './dossier.ts';

/** One rule as a Markdown file has it. */
export interface WrittenRule {
  /** The author's own. */
  id?: string;
  kind: ProjectRule['kind'];
  /** Its words, without list marker, id or layout. */
  words: string;
  lines: DocumentLine[];
  /** The heading above a rule that has no id. It may be what makes "Mock the database" a ban. */
  heading?: DocumentLine;
}

interface Block {
  type: 'heading' | 'item' | 'row' | 'paragraph';
  /** Of a heading, its level. Of an item, its indent. */
  depth: number;
  lines: DocumentLine[];
}

const HEADING = /^ {0,3}(#{1,6})\s/;
const ITEM = /^(\s*)(?:[-*+]|\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?/;
const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const RULER = /^ {0,3}([-*_=])( *\1){2,}\s*$/;
const OWN_ID =
  /^[*_`[(]*([A-Z]{1,6}-?\d{1,4}(?:\.\d{1,3})?)(?:[*_`\]):.：]+(?!\w)[\s:|—–-]*|\s+[:|—–-]\s+|\s+(?=[^\p{Ll}]))/u;
const NUMERAL = /^[*_]*(?:(?:Principle|Article)\s+([IVX]{1,6}|\d{1,2})\b[.:]?|([IVX]{1,6})[.:])\s*/;
const NEVER_AGAIN = /never[ -]again|lessons?( learn\w+)?\W*$|재발 ?방지|다시는|再発防止|二度と|教[训訓]/i;
/** An import of another file, Spec Kit's footer, or a placeholder of its template. */
const NO_RULE = /^@\S+$|^\*\*Version\*\*:|^(\[[A-Z\d_]+\]\s*)+$/;

/** Front matter and comments become empty lines. `isCode` marks the lines of a fenced block. */
function visibleLines(text: string): (DocumentLine & { isCode: boolean })[] {
  const body = text
    .replace(/^\uFEFF/, '')
    .replace(/\r(?!\n)/g, '\n')
    .replace(/^---\r?\n\w[\w-]*:[\s\S]*?\n---\r?$/my, (all) => all.replace(/.+/g, ''));
  let fence = '';
  let inComment = false;
  return linesOf(body).map(({ number, text: line }) => {
    if (inComment || (!fence && /^\s*<!--/.test(line))) {
      const end = line.indexOf('-->');
      inComment = end < 0;
      return { number, text: inComment ? '' : line.slice(end + 3).trim(), isCode: false };
    }
    const mark = FENCE.exec(line)?.[1] ?? '';
    const isCode = Boolean(fence || mark);
    fence = fence ? (mark.startsWith(fence) && line.trim() === mark ? '' : fence) : mark;
    return { number, text: line.trimEnd(), isCode };
  });
}

const bare = (line: string): string =>
  line
    .replace(HEADING, '')
    .replace(ITEM, '')
    .replace(/^[\s|>]+/, '');

function ownIdOf({ type, lines: [first] }: Block): string | undefined {
  const text = `${bare(first?.text ?? '')} `;
  const [, worded, numeral = worded] = (type === 'heading' && NUMERAL.exec(text)) || [];
  return numeral ? `Principle ${numeral}` : (OWN_ID.exec(text) ?? OWN_ID.exec(`${text}.`))?.[1];
}

function blocksOf(text: string): Block[] {
  const blocks: Block[] = [];
  let isAfterGap = true;
  for (const { isCode, ...line } of visibleLines(text)) {
    const last = blocks.at(-1);
    const isRuler = !isCode && RULER.test(line.text);
    if (isRuler && !isAfterGap && last?.type === 'paragraph' && last.lines.length === 1)
      Object.assign(last, { type: 'heading', depth: line.text.includes('=') ? 1 : 2 });
    if (isRuler || line.text === '') {
      isAfterGap = true;
      continue;
    }
    const level = isCode ? undefined : HEADING.exec(line.text)?.[1]?.length;
    const indent = isCode ? undefined : ITEM.exec(line.text)?.[1]?.length;
    const type = level ? 'heading' : indent !== undefined ? 'item' : /^\s*\|/.test(line.text) ? 'row' : 'paragraph';
    const block: Block = { type, depth: level ?? indent ?? 0, lines: [line] };
    const isInItem = last?.type === 'item' && line.text.search(/\S/) > last.depth;
    const continues = isCode || isInItem || (!isAfterGap && type !== 'item');
    if (last && last.type !== 'heading' && !level && continues && (isCode || !ownIdOf(block))) last.lines.push(line);
    else blocks.push(block);
    isAfterGap = false;
  }
  return blocks;
}

const DEMANDS =
  /\b(must|never|always|shall|should(n't)?|do not|don't|avoid|only|required?|requires|forbidden|prohibited|not allowed|may not|cannot|can't|mandatory|needs? to|ha(s|ve) to)\b|금지|하지 ?(마|말|않)|[어아여해]야|반드시|항상|[세시][요오]|것\.?$|禁止|必[须ず]|不[要得能]|ないで|いけ(ない|ません)|こと。?$|ください/i;
const COMMANDS =
  /^[*_]*(no|be|use|prefer|keep|run|write|add|follow|put|make|ensure|update|include|check|ask|treat|name|place|commit|return|remove|test|document|match|preserve|validate|import|call|mock|pin|read|leave)\b(?![:*_-])/i;
const RULE_HEADING =
  /\b(rules?|conventions?|constraints?|guidelines?|principles?|requirements?|polic(y|ies)|standards?|style|don'?ts?|do not|never|always|must|avoid)\b|규칙|원칙|ルール|規約|规[则范]/i;

/** An agents' file mostly describes a project. Only what demands or forbids something is a rule there. */
export function isDemand({ id, kind, words, heading }: WrittenRule): boolean {
  const isMarked = id !== undefined || kind === 'never-again' || RULE_HEADING.test(heading?.text ?? '');
  return isMarked || DEMANDS.test(words) || COMMANDS.test(words);
}

export function wordsOf(lines: readonly string[]): string {
  const text = lines.map(bare).join(' ');
  return text.replace(OWN_ID, '').replace(/\s+/g, ' ').trim();
}

/**
 * A rule is a list item, a paragraph with the list that it announces, a table row with an id, or a whole section whose
 * heading has an id or stands under "Principles".
 */
export function parseRules(text: string): WrittenRule[] {
  const rules: Omit<WrittenRule, 'words'>[] = [];
  let headings: Block[] = [];
  let gathering: 'section' | 'list' | undefined;
  let sectionDepth = 0;
  const titleOf = (heading: Block | undefined): string => heading?.lines[0]?.text ?? '';
  for (const block of blocksOf(text)) {
    const id = ownIdOf(block);
    const isHeading = block.type === 'heading';
    if (isHeading) headings = [...headings.filter(({ depth }) => depth < block.depth), block];
    const isInside = gathering === 'section' ? !isHeading || block.depth > sectionDepth : block.type === 'item';
    if (gathering && isInside && !id) {
      rules.at(-1)?.lines.push(...block.lines);
      continue;
    }
    const announcesList = block.type === 'paragraph' && /[:：][*_]*$/.test(block.lines.at(-1)?.text ?? '');
    gathering = announcesList ? 'list' : undefined;
    if (isHeading) {
      if (!id && !(block.depth > 2 && /principles\W*$/i.test(titleOf(headings.at(-2))))) continue;
      [gathering, sectionDepth] = ['section', block.depth];
    }
    const isLesson =
      /^NA-?\d/.test(id ?? '') ||
      /^\W*never again\b/i.test(bare(titleOf(block))) ||
      headings.some((heading) => NEVER_AGAIN.test(titleOf(heading)));
    const above = headings.findLast(({ depth }) => depth > 1);
    const heading = id || isHeading ? undefined : above?.lines[0];
    rules.push({ id, kind: isLesson ? 'never-again' : 'rule', lines: [...block.lines], heading });
  }
  return rules
    .map((rule) => ({ ...rule, words: wordsOf(rule.lines.map((line) => line.text)) }))
    .filter(({ words }) => /\p{L}.*\p{L}/u.test(words) && !NO_RULE.test(words));
}
