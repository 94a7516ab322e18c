import wrapAnsi from 'wrap-ansi';
import { plain } from './terminal.ts';

const WIDEST = 110;
const NARROWEST = 20;

/** A model's or a person's paragraphs, wrapped to the terminal. Every line is indented, so none can pose as Readback's. */
export function prose(text: string, indent: number, hanging: number = indent): string[] {
  const width = Math.max(NARROWEST, Math.min(process.stdout.columns || WIDEST, WIDEST) - hanging);
  return wrapAnsi(text.split(/\r?\n/).map(plain).join('\n'), width)
    .split('\n')
    .map((line, index) => `${' '.repeat(index === 0 ? indent : hanging)}${line}`.trimEnd());
}
