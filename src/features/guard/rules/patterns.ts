import type { ShellCommand } from '../../../platform/shell/command.ts';
import { programOf, SHELLS, unwrap } from '../../../platform/shell/wrappers.ts';

const WORD = /"([^"]*)"|'([^']*)'|\S+/g;

/** `./x.sh`, `x.sh` and `bash x.sh` are one program, and so are `/usr/bin/git` and `git`. */
function spellingsOf(words: readonly string[]): string[] {
  const script = SHELLS.test(programOf(words)) ? words.findIndex((word, at) => at > 0 && !word.startsWith('-')) : -1;
  const [program = '', ...args] = words.slice(Math.max(script, 0));
  const folders = program.replace(/^\.\//, '').split('/');
  return folders.map((_, at) => [folders.slice(at).join('/'), ...args].join(' '));
}

/** Whether `text` starts with the pieces in order, with any text between them, up to the end of a word. */
function startsWithPieces(text: string, [first = '', ...rest]: string[]): boolean {
  const last = rest.pop();
  if (last === undefined) return `${text} `.startsWith(`${first} `);
  if (!text.startsWith(first)) return false;
  let at = first.length;
  for (const piece of rest) {
    const found = text.indexOf(piece, at);
    if (found < 0) return false;
    at = found + piece.length;
  }
  return `${text} `.includes(`${last} `, at);
}

/** Whether a command starts with the words of a pattern from the settings, in which `*` stands for any text. */
export function matchesPattern(pattern: string, { words }: Pick<ShellCommand, 'words'>): boolean {
  const written = [...pattern.matchAll(WORD)].map(([word, double, single]) => double ?? single ?? word);
  const [wanted = ''] = spellingsOf(unwrap(written).words);
  return wanted !== '' && spellingsOf(words).some((text) => startsWithPieces(text, wanted.split('*')));
}
