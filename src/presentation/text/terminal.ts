import { styleText } from 'node:util';
import type { Severity } from '../../core/finding.ts';
import type { Verdict } from '../../core/verdict.ts';

type Style = 'bold' | 'dim' | 'red' | 'green' | 'yellow' | 'magenta' | 'cyan';
export type Paint = (style: Style, text: string) => string;

export const STYLE_OF: Record<Verdict | Severity | 'skipped', Style> = {
  block: 'red',
  warn: 'yellow',
  unknown: 'magenta',
  pass: 'green',
  note: 'cyan',
  skipped: 'dim',
};

// Control characters, and the marks that reorder text on screen.
const UNSAFE = /[^\P{Cc}\t]|[\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu;

/** One line in which nothing from a diff, a test or a file name can steer the terminal or pose as Readback. */
export function plain(text: string): string {
  return text.replace(UNSAFE, (character) =>
    character === '\n' ? '\\n' : `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}

export function paintFor(stream: NodeJS.WriteStream): Paint {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const inColour = FORCE_COLOR ? FORCE_COLOR !== '0' : stream.isTTY && !NO_COLOR && TERM !== 'dumb';
  return (style, text) => (inColour ? styleText(style, text, { validateStream: false }) : text);
}
