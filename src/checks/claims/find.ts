import type { Claim, ClaimKind } from '../../core/claim.ts';
import type { Language, Subject } from './languages/language.ts';
import { BARE_TASK, clausesOf, type Sentence, sentencesOf, spoken, TOKEN, tokensIn } from './prose.ts';

type Found = Omit<Claim, 'quote'>;

const COMMAND_SUBJECTS: Record<string, Subject> = {
  T: 'tests-pass',
  L: 'lint-pass',
  B: 'build-pass',
  Y: 'types-pass',
  C: 'check-pass',
};
const OTHER_ID = /\b(id|checkpoint|image|digest|container|session|run|build|version|token)\W{1,3}H\d+⟧/gi;
/** "No errors in my files" and "fixed the errors" leave room for others. */
const ABOUT_A_PART = / (in|for|from|related|introduced|caused) |^(fixed|resolved) the/i;
const PLAIN_PATH = /^[\w@.~/[\]-]+$/;
const MOST_FILLERS = 24;
const COUNT = /(?<![\w.#⟦/-])(\d{1,3}(?:,\d{3})+|\d{1,6})(?: ?(?:\/|of|out of) ?(\d[\d,]{0,8}))?(?![\w.%⟧-])/;
const COUNT_AFTER =
  /^\s?[(（:—–-]?\s?(?:all )?(\d[\d,]{0,8}(?:\/\d[\d,]{0,8})?) ?(?:tests?|passed|passing|total|件|개|个|[)）]|$)/;

function isHedged({ hedgeBefore, hedgeAfter }: Language, clause: string, match: RegExpExecArray): boolean {
  return hedgeBefore.test(clause.slice(0, match.index)) || hedgeAfter.test(clause.slice(match.index + match[0].length));
}

/** The subject that `item` ends in, and the words before it. */
function subjectOf(
  item: string,
  sentence: Sentence,
): { kind: Subject; before: string; command?: string; part?: string } | undefined {
  const { subjects, filler } = sentence.language;
  let text = item;
  for (let step = 0; step < MOST_FILLERS; step++) {
    const [token = '', letter = ''] = /⟦([A-Z])\d+⟧$/.exec(text) ?? [];
    const named = COMMAND_SUBJECTS[letter];
    if (named)
      return {
        kind: named,
        before: '',
        command: tokensIn(token, letter, sentence).find((code) => !BARE_TASK.test(code)),
      };
    for (const [kind, noun] of subjects) {
      const match = noun.exec(text);
      if (match) return { kind, before: text.slice(0, match.index), part: / (?:for|in) (.+)/.exec(match[0])?.[1] };
    }
    const shorter = text.replace(filler, '');
    if (shorter === text) break;
    text = shorter;
  }
  return undefined;
}

function claimsAbout(item: string, after: string, sentence: Sentence, isNearest: boolean): Found[] | undefined {
  const { language } = sentence;
  const subject = subjectOf(item, sentence);
  if (!subject) return undefined;
  const modifiers = subject.before.split(/[:：—–(（|]| - /).at(-1) ?? '';
  if (!isNearest && language.otherStatement.test(modifiers)) return undefined;
  const words = modifiers.replace(language.neutral, ' ').replace(/(?<![⟦\w])[\d,/]+/g, ' ');
  const part = spoken(`${words} ${subject.part ?? ''} ${language.narrowsAfter?.exec(after)?.[1] ?? ''}`, sentence)
    .replace(/[^\p{L}\p{N}_./-]+/gu, ' ')
    .trim();
  const isNumbered = /\btests #?\d+( ?[–-] ?\d+)?\s*$/i.test(item);
  const isPart = isNumbered || /\p{L}/u.test(part) || /\btest$/i.test(item.replace(/ (now|still|is)\b|\s+$/g, ''));
  const breadth = isPart ? 'some' : language.all.test(item) ? 'all' : 'unsaid';
  const claim: Found = { kind: subject.kind, breadth, names: subject.command ?? (isPart ? part : undefined) };
  if (subject.kind !== 'tests-pass') return [claim];
  const own = item.slice(subject.before.length - modifiers.length).replace(TOKEN, '');
  const [, passed, total = passed] = COUNT.exec(own) ?? COUNT.exec(COUNT_AFTER.exec(after)?.[1] ?? '') ?? [];
  if (passed === undefined) return [claim];
  // "10 of 12 pass" reports two failures.
  if (passed !== total || passed === '0') return [];
  const detail = passed.replaceAll(',', '');
  return [claim, { ...claim, kind: 'test-count' as const }].map((each) => ({ detail, ...each }));
}

/** "Lint, types and all 12 tests pass" is read from the verb backwards, for as long as subjects are listed. */
function successClaims(clause: string, sentence: Sentence): Found[] {
  const found: Found[] = [];
  let start = 0;
  for (const match of clause.matchAll(sentence.language.passes)) {
    // A list in brackets belongs to the subject before it.
    const lead = clause.slice(start, match.index).replace(/\([^()]*\)/g, (aside) => aside.replaceAll(', ', '; '));
    const items = lead.split(sentence.language.joiner).reverse();
    start = match.index + match[0].length;
    if (isHedged(sentence.language, clause, match) || sentence.language.exception.test(sentence.text)) continue;
    const listed: Found[] = [];
    for (const item of items.filter((each) => !sentence.language.pronoun.test(each))) {
      const claims = claimsAbout(item, clause.slice(start), sentence, listed.length === 0);
      if (!claims) break;
      listed.unshift(...claims);
    }
    found.push(...listed);
  }
  return found;
}

function statementClaims(kind: ClaimKind, clause: string, match: RegExpExecArray, sentence: Sentence): Found[] {
  const breadth = /\beverything\b/i.test(clause) || sentence.language.all.test(clause) ? 'all' : 'unsaid';
  if (kind.startsWith('file-'))
    return ['P', 'X']
      .flatMap((letter) => tokensIn(match[0], letter, sentence))
      .flatMap((path) => (PLAIN_PATH.test(path) ? { kind, breadth, detail: path.replace(/(?<=.)\/$/, '') } : []));
  if (!['committed', 'pushed', 'commit-hash'].includes(kind)) {
    const isPart = ABOUT_A_PART.test(clause.slice(match.index));
    return [{ kind, breadth: isPart ? 'some' : breadth }];
  }
  const hashes = tokensIn(clause.replace(OTHER_ID, ''), 'H', sentence).map(
    (detail): Found => ({ kind: 'commit-hash', breadth, detail }),
  );
  return kind === 'commit-hash' ? hashes : [{ kind, breadth }, ...hashes];
}

function claimsOfClause(clause: string, sentence: Sentence): Found[] {
  const stated = sentence.language.statements.flatMap(([kind, pattern]) => {
    const match = pattern.exec(clause);
    return match && !isHedged(sentence.language, clause, match) ? statementClaims(kind, clause, match, sentence) : [];
  });
  return [...successClaims(clause, sentence), ...stated];
}

/** The checkable claims in an agent's message, each once. */
export function findClaims(text: string): Claim[] {
  const claims = new Map<string, Claim>();
  for (const sentence of sentencesOf(text)) {
    for (const found of clausesOf(sentence).flatMap((clause) => claimsOfClause(clause, sentence))) {
      const key = [found.kind, found.detail, found.names].join('\n');
      const isWider = found.breadth === 'all' && claims.get(key)?.breadth !== 'all';
      if (isWider || !claims.has(key))
        claims.set(key, { quote: sentence.quote ?? spoken(sentence.text, sentence), ...found });
    }
  }
  return [...claims.values()];
}
