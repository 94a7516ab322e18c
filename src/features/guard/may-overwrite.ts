import type { HookEvent } from '../../agents/payload.ts';
import { fileAt, placesOf } from '../../services/conversations/named-files.ts';

const COPIES = /(?<![\w-])(cp|install|ln|dd|truncate|tee|curl|wget)\s/g;
const REDIRECTED = /(?<![>=-])>(?!>)[|&]? {0,4}("[^"\n]{1,500}"|'[^'\n]{1,500}'|(?:\\.|[^\s;&|<>()]){1,500})/g;
const WORD = /"[^"\n]+"|'[^'\n]+'|(?:\\.|[^\s<>()])+/g;
const MOST_WORDS = 200;

/** The words after each command that copies, up to the end of that command. */
function* targetsIn(command: string): Generator<string> {
  for (const [, target = ''] of command.matchAll(REDIRECTED)) yield target;
  for (const { 0: name, 1: program, index } of command.matchAll(COPIES)) {
    const [rest = ''] = command.slice(index + name.length, index + 2000).split(/[;&|\n]/, 1);
    const isPackageManager =
      program === 'install' && /\w +$/.test(command.slice(Math.max(0, index - 9), index).replace(/sudo +$/, ''));
    const fetchesOnly = (program === 'curl' || program === 'wget') && !/(^|\s)-(\w*[oO]|-output)/.test(rest);
    // Where a copy lands depends on both of its ends, and on what is a folder.
    if (program === 'cp' || program === 'ln' || (program === 'install' && !isPackageManager)) yield '*';
    else if (!isPackageManager && !fetchesOnly)
      yield* rest.match(WORD)?.map((word) => word.replace(/^(of|--[\w-]+)=/, '')) ?? [];
  }
}

/** Whether a call may replace a file that has something in it. This runs on every call: it asks the disk, and parses nothing. */
export function mayOverwrite(event: HookEvent): boolean {
  const { command, paths = [], edit } = event;
  const sizeOf = (path: string): number => fileAt(path)?.size ?? 0;
  if (edit)
    return paths.some((path) => sizeOf(path) > 0 && (path in edit.rewrites || edit.shrinksBy * 2 > sizeOf(path)));
  let words = 0;
  for (const written of targetsIn(command ?? '')) {
    const word = written.replace(/["']|\\(?=.)/g, '');
    if (++words > MOST_WORDS || /^~|[$*?{`]/.test(word) || placesOf(word, event).some(sizeOf)) return true;
  }
  return false;
}
