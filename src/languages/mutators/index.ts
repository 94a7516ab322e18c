import { go } from '../go/mutators.ts';
import { java } from '../java/mutators.ts';
import { javascript } from '../javascript/mutators.ts';
import { field, findKinds, kindOf, type Node, parts } from '../language.ts';
import { isBreakable } from '../language-of.ts';
import type { BreakableId, SourceModel, Span } from '../model/source-model.ts';
import { isWithin } from '../model/source-text.ts';
import { parse } from '../parser.ts';
import { python } from '../python/mutators.ts';
import { rust } from '../rust/mutators.ts';
import { changedLines } from './changed-lines.ts';
import { type Dialect, isLogging, operatorOf, type Rewrite, rewrite, withOperator } from './dialect.ts';

/** One deliberate fault: `text` in place of the span. */
export interface Break extends Span {
  kind: 'condition' | 'statement' | 'return' | 'operator';
  text: string;
}

const DIALECTS: Record<Exclude<BreakableId, 'javascript'>, Dialect> = { python, go, rust, java };
const SWAPS: Record<string, string> = {
  ...{ '+': '-', '-': '+', '*': '/', '/': '*' },
  ...{ '<': '>=', '>': '<=', '<=': '>', '>=': '<', '==': '!=', '!=': '==', '===': '!==', '!==': '===' },
};

export function dialectOf(path: string, language: BreakableId): [grammar: string, dialect: Dialect] {
  if (language !== 'javascript') return [language, DIALECTS[language]];
  const nothing = /\.[cm]?tsx?$/.test(path) ? 'undefined as never' : 'undefined';
  return [/\.[cm]?ts$/.test(path) ? 'TypeScript' : 'Tsx', javascript(nothing)];
}

function spanOf(node: Node): Span {
  const { start, end } = node.range();
  return { start: start.index, end: end.index, line: start.line + 1, endLine: end.line + 1 };
}

function onlyLogs(node: Node | undefined): boolean {
  if (!node || isLogging(node)) return true;
  if (/^(if_statement|if_expression)$/.test(kindOf(node)))
    return onlyLogs(field(node, 'consequence')) && onlyLogs(field(node, 'alternative'));
  return /block$|^(statement_list|else_clause)$/.test(kindOf(node)) && parts(node).every(onlyLogs);
}

function flip(branch: Node, dialect: Dialect): Rewrite[] {
  if (onlyLogs(branch)) return [];
  // Python's `a if condition else b` names no fields.
  const written = field(branch, 'condition') ?? parts(branch)[1];
  return rewrite(kindOf(written) === 'parenthesized_expression' ? parts(written)[0] : written, dialect.negate);
}

/** In the head of a branch or a loop, which is either flipped whole or left alone for a reason. */
function isInHeader(node: Node): boolean {
  const owner = node
    .ancestors()
    .find((around) => /block$|_(statement|declaration|clause)$|^(if|while)_/.test(kindOf(around)));
  return /^(if|elif|while|for|do)_/.test(kindOf(owner));
}

function swapOperator(node: Node): string | undefined {
  const operator = operatorOf(node);
  const other = operator && SWAPS[operator.text()];
  const isText = operator?.text().length === 1 && /["'`]/.test(node.text());
  const isNeutral = /([*/]\s*1|[+-]\s*0)(\.0)?$/.test(node.text());
  return other && !isText && !isNeutral ? withOperator(node, operator, other) : undefined;
}

/** The breaks of the lines in which a file differs from `before`, in source order. */
export function findBreaks(file: { path: string; text: string; model: SourceModel }, before: string): Break[] {
  if (!isBreakable(file.model.language)) return [];
  const changed = changedLines(before, file.text);
  const [grammar, dialect] = dialectOf(file.path, file.model.language);
  const root = parse(grammar, file.text);
  const touches = ({ line, endLine }: Span): boolean => {
    for (let number = line; number <= endLine; number++) if (changed.has(number)) return true;
    return false;
  };
  const holdsBlock = (node: Node): boolean => findKinds(node, ...dialect.blockKinds).length > 0;
  const isWanted = ({ node, text }: Rewrite): boolean => {
    const span = spanOf(node);
    // An edit within a callback is broken there, not by dropping the whole call.
    const isChanged = changed.has(span.line) || (touches(span) && !holdsBlock(node));
    return (
      isChanged &&
      text !== node.text() &&
      !file.model.inlineTests.some((tests) => isWithin(span, tests)) &&
      ![node, ...node.ancestors()].some((around) => isLogging(around) || dialect.isInert?.(around))
    );
  };
  const collect = (kind: Break['kind'], kinds: string[], rewrites: (node: Node) => Rewrite[]): Break[] =>
    findKinds(root, ...kinds)
      .filter((node) => touches(spanOf(node)))
      .flatMap(rewrites)
      .filter(isWanted)
      .map(({ node, text }) => ({ ...spanOf(node), kind, text }));

  const breaks = [
    ...collect('condition', dialect.branchKinds, (branch) => flip(branch, dialect)),
    ...collect('return', dialect.returnKinds, dialect.changeReturn),
    ...collect('statement', dialect.statementKinds, (statement) => rewrite(statement, dialect.drop)),
  ];
  // Operators are for the lines that nothing else breaks, such as `total = price * amount`.
  const taken = new Set(breaks.map(({ line }) => line));
  const swap = (node: Node): Rewrite[] => (isInHeader(node) ? [] : rewrite(node, swapOperator));
  for (const found of collect('operator', dialect.operatorKinds, swap)) {
    if (!taken.has(found.line)) breaks.push(found);
    taken.add(found.line);
  }
  return breaks.sort((a, b) => a.line - b.line);
}
