// GitHub's upload works this hash out for itself, and warns of each result whose own differs.
const SPAN = 100;
const BASE = 37n;
const END_OF_FILE = '\uffff';

/** Of the first 100 characters from a line's start, without blanks, and how many lines up to it have the same. */
export function lineHash(text: string, line: number): string | undefined {
  const dense = `${text.replace(/\r\n?/g, '\n').replace(/[ \t]/g, '')}${END_OF_FILE}`;
  const starts = [0, ...Array.from(dense.matchAll(/\n/g), ({ index }) => index + 1)].slice(0, line);
  if (starts.length < line) return undefined;
  const spans = starts.map((start) => dense.slice(start, start + SPAN));
  const own = spans.at(-1) ?? '';
  let hash = 0n;
  for (let at = 0; at < SPAN; at++) hash = BigInt.asUintN(64, hash * BASE + BigInt(own.charCodeAt(at) || 0));
  return `${hash.toString(16)}:${spans.filter((span) => span === own).length}`;
}
