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

/** `lines` starts at `line`, and is already masked: a secret that has been cut short can no longer be recognised. */
export function citeLines(source: 'before' | 'after', file: string, line: number, lines: string): Citation {
  return { source, file, line, quote: excerpt(lines.split('\n')) };
}

/** Quotes the start of a message, or the end of a log, which is where tools say what went wrong. */
export function citeOutput(command: string, output: string, keep: 'start' | 'end'): Citation {
  const lines = output.split('\n').filter((line) => line.trim() !== '');
  return { source: 'output', command, quote: excerpt(keep === 'end' ? lines.slice(-MOST_LINES) : lines) };
}
