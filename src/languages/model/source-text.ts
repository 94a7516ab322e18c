/** A stretch of a file. Offsets index the JavaScript string; lines start at 1. */
export interface Span {
  start: number;
  end: number;
  line: number;
  endLine: number;
}

const TOKEN = /"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|\d[\w.]*|[$\p{L}_][$\p{L}\p{N}_]*|[^\s,;]/gu;

export function isWithin(inner: Span, outer: Span | undefined): boolean {
  return outer !== undefined && inner.start >= outer.start && inner.end <= outer.end;
}

/** Replaces the spans with spaces, so that every offset and line number stays as it was. */
export function blankSpans(text: string, spans: readonly Span[]): string {
  let result = '';
  for (const { start, end } of spans.toSorted((a, b) => a.start - b.start)) {
    if (end > result.length)
      result +=
        text.slice(result.length, start) + text.slice(Math.max(start, result.length), end).replace(/[^\n]/g, ' ');
  }
  return result + text.slice(result.length);
}

/** What a formatter may change (layout, commas, semicolons, the kind of quote) makes no difference. */
export function tokensOf(code: string): string[] {
  return (code.match(TOKEN) ?? []).map((token) =>
    token[0] === "'" && token.length > 1 ? `"${token.slice(1, -1)}"` : token,
  );
}

export function wordsOf(code: string): string[] {
  return code.match(/(?:--)?[$\p{L}_][$\p{L}\p{N}_]*/gu) ?? [];
}

/** The words in a name or a title: `roundsHalf_up` gives rounds, half, up. */
export function nameParts(name: string): string[] {
  return (
    name
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? []
  ).filter((word) => !/^(test|should|it)$/.test(word));
}

/** Dice's coefficient over two multisets: 1 for the same items, 0 for none in common. */
export function overlap(first: readonly string[], second: readonly string[]): number {
  const left = new Map<string, number>();
  for (const item of first) left.set(item, (left.get(item) ?? 0) + 1);
  let shared = 0;
  for (const item of second) {
    const available = left.get(item) ?? 0;
    if (available > 0) shared++;
    left.set(item, available - 1);
  }
  return shared === 0 ? 0 : (2 * shared) / (first.length + second.length);
}

/** Compares neighbouring pairs of tokens, so that order counts. */
export function similarity(first: readonly string[], second: readonly string[]): number {
  const pairs = (tokens: readonly string[]): string[] => tokens.map((token, index) => `${tokens[index - 1]} ${token}`);
  return overlap(pairs(first), pairs(second));
}

export function sameTokens(first: readonly string[], second: readonly string[]): boolean {
  return first.length === second.length && first.every((token, index) => token === second[index]);
}
