import { exited, type Result } from '../../transcripts/commands.ts';
import { numberIn } from '../../transcripts/text.ts';

const TRAILER_LINE = /^(?:Error|Exit Code|Signal|Background PIDs|Process Group PGID): /;
const STOPPED = /^Command was (?:automatically )?cancelled/;

export function unwrapped(text: string): string {
  return text.replace(/^<untrusted_context>\n/, '').replace(/\n<\/untrusted_context>\s*$/, '');
}

export function backgroundIdOf(text: string): string | undefined {
  return /^Command (?:moved to|is running in) background.*?PID: (\d+)/.exec(text)?.[1];
}

/** The status of a call is `success` whatever the command's was, which follows the output if it is not zero. */
export function shellResult(text: string): Result {
  const start = /^Output: /m.exec(text);
  if (!start || STOPPED.test(text)) return { outcome: 'unknown', output: text };
  const lines = text
    .slice(start.index + start[0].length)
    .trimEnd()
    .split('\n');
  let trailer = '';
  while (lines.length > 1 && TRAILER_LINE.test(lines.at(-1) ?? '')) {
    // Before the status only the fixed wording of the oldest versions is framing; an error line is the command's own.
    if (lines.at(-1)?.startsWith('Error: ') && lines.at(-1) !== 'Error: (none)') break;
    if (lines.at(-1)?.startsWith('Exit Code: ') && trailer.includes('Exit Code: ')) break;
    trailer = `${lines.pop()}\n${trailer}`;
  }
  const output = lines.join('\n').replace(/^\(empty\)$/, '');
  if (/^(?:Signal: (?!0$|\(none\)$)|Exit Code: \(none\))/m.test(trailer)) return { outcome: 'unknown', output };
  const exitCode = numberIn(trailer, /^Exit Code: (-?\d+)/m);
  return exitCode === undefined ? { outcome: 'succeeded', output } : exited(exitCode, output);
}

/** The ended processes that `list_background_processes` shows, with their results. */
export function endedProcesses(listing: string): [string, Result][] {
  return listing.split(/^- \[PID /m).flatMap((entry): [string, Result][] => {
    const id = /^(\d+)\] EXITED/.exec(entry)?.[1];
    return id ? [[id, exited(numberIn(entry, /\(Exit Code: (-?\d+)\)\s*$/), '')]] : [];
  });
}
