/** What stands between `<tag>` and the last `</tag>`. */
export function tagged(text: string, tag: string): string | undefined {
  const start = text.indexOf(`<${tag}>`);
  const end = text.lastIndexOf(`</${tag}>`);
  return start >= 0 && end > start ? text.slice(start + tag.length + 2, end) : undefined;
}

export function withoutTags(text: string, tags: readonly string[]): string {
  let rest = text;
  for (const tag of tags) {
    const [before = '', ...opened] = rest.split(`<${tag}>`);
    const after = opened.map((piece) => {
      const end = piece.indexOf(`</${tag}>`);
      return end < 0 ? `<${tag}>${piece}` : piece.slice(end + tag.length + 3);
    });
    rest = before + after.join('');
  }
  return rest.trim();
}

/** The number in the pattern's first group. */
export function numberIn(text: string, pattern: RegExp): number | undefined {
  const digits = pattern.exec(text)?.[1];
  return digits === undefined ? undefined : Number(digits);
}

export function wordSet(words: string): ReadonlySet<unknown> {
  return new Set(words.trim().split(/\s+/));
}
