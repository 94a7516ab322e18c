import { shorten } from './words.ts';

/** A quote and the place where Readback read it. */
export interface Citation {
  /** The base's version of a file, the change's version, what was measured, a person's turn, the contract, or a plan being grilled. */
  source: 'before' | 'after' | 'output' | 'turn' | 'contract' | 'proposal';
  quote: string;
  file?: string;
  line?: number;
  command?: string;
  /** The number of the person's turn, from 1. */
  turn?: number;
}

const MOST_LINES = 12;
const MOST_COLUMNS = 400;

export function excerpt(lines: string[]): string {
  const kept = lines.slice(0, MOST_LINES).map((line) => shorten(line.trimEnd(), MOST_COLUMNS));
  return [...kept, ...(lines.length > MOST_LINES ? ['…'] : [])].join('\n');
}

export interface FileSpan {
  path: string;
  line: number;
  endLine?: number;
  /** The file's text, for a version that may be on neither side of the change. */
  text?: string;
}

/** Lines of a file in full. They are already masked: a secret that has been cut short can no longer be recognised. */
export type Passage = Citation & { source: 'before' | 'after'; file: string; line: number };

function commonStart(left: ArrayLike<string>, right: ArrayLike<string>): number {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}

/** Two versions of some lines, where each line that would differ only beyond `width` starts shortly before that place. */
export function fromDifference(old: string[], now: string[], width: number): [string[], string[]] {
  const moved = (own: string[], other: string[]): string[] =>
    own.map((text, index) => {
      const same = commonStart(text, other[index] ?? '');
      const isHidden = same > width * 0.75 && text !== other[index];
      return isHidden ? `…${text.slice(same - Math.floor(width / 4))}`.toWellFormed() : text;
    });
  return [moved(old, now), moved(now, old)];
}

/** Of two versions, the lines that they start with in common give way where the difference would not fit otherwise. */
export function citePassages(passages: Passage[]): Citation[] {
  const [old = [], now = []] = passages.map(({ quote }) => quote.split('\n'));
  const same = commonStart(old, now);
  const isLong = Math.max(old.length, now.length) > MOST_LINES && same < Math.max(old.length, now.length);
  const skipped = isLong ? Math.max(0, same - 1) : 0;
  const sides = fromDifference(old.slice(skipped), now.slice(skipped), MOST_COLUMNS);
  return passages.map((passage, side) => ({
    ...passage,
    line: passage.line + skipped,
    quote: excerpt(sides[side] ?? []),
  }));
}

/** Quotes the start of a message, or the end of a log, which is where tools say what went wrong. */
export function citeOutput(command: string, output: string, keep: 'start' | 'end'): Citation {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  return { source: 'output', command, quote: excerpt(keep === 'end' ? lines.slice(-MOST_LINES) : lines) };
}
