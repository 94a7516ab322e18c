import { commandLineOf } from '../../../core/shell-quote.ts';
import { exited, type Result } from '../../transcripts/commands.ts';
import { asNumber, asObject, asString, type Json, parseObject } from '../../transcripts/json.ts';
import { numberIn } from '../../transcripts/text.ts';

const HEADER =
  /^(?:(?:Chunk ID:|Wall time:|Process exited with|Process running with|Exit code:|Original token count:|Total output lines:) .*\n)+Output:\n?/;
const REFUSED =
  /^.*(?:rejected|blocked by|denied|in sandbox|sandbox error|approval policy|failed to parse|execution error|exec_command failed)/i;

/** Of a command given as a string, or as the arguments of a process. */
export function commandLine(command: unknown): string {
  if (!Array.isArray(command)) return asString(command) ?? '';
  const words = command.map(String);
  const isScript = words.length === 3 && /sh(?:\.exe)?$/.test(words[0] ?? '') && /^-\w*c$/.test(words[1] ?? '');
  return isScript ? (words[2] ?? '') : commandLineOf(words);
}

function ended(exitCode: number | undefined, output: string): Result {
  const isTimedOut = exitCode === 124 && output.startsWith('command timed out');
  return exited(isTimedOut ? undefined : exitCode, output);
}

/** Of the text that a shell tool gave the model. `processId` is set while the command runs. */
export function toolResult(text: string): { result: Result; processId?: string } {
  const wrapped = text.startsWith('{') ? parseObject(text) : undefined;
  if (wrapped) return { result: ended(asNumber(asObject(wrapped.metadata).exit_code), asString(wrapped.output) ?? '') };
  const header = HEADER.exec(text)?.[0];
  if (header === undefined) return { result: { outcome: REFUSED.test(text) ? 'not-run' : 'unknown', output: text } };
  const output = text.slice(header.length);
  const processId = /^Process running with session ID (\S+)/m.exec(header)?.[1];
  if (processId !== undefined) return { result: { outcome: 'running', output }, processId };
  return { result: ended(numberIn(header, /^(?:Process exited with code|Exit code:) (-?\d+)/m), output) };
}

/** Of the event that Codex writes when a process ends. */
export function eventResult(event: Json): Result {
  const output = asString(event.aggregated_output) || `${event.stdout ?? ''}${event.stderr ?? ''}`;
  return event.status === 'declined' ? { outcome: 'not-run', output } : ended(asNumber(event.exit_code), output);
}

export function hasPatch(command: string): boolean {
  return /\bapply_?patch\b/.test(command) && command.includes('*** Begin Patch');
}

/** Codex applies such a patch itself, and starts no shell. */
export function isOnlyPatch(command: string): boolean {
  return /^\s*(?:cd \S+ && )?apply_?patch\b/.test(command) && /\*\*\* End Patch\s*(?:'|\w+)?\s*$/.test(command);
}

/** The commands that a code-mode script spells out. Those that it computes cannot be known. */
export function commandsInScript(script: string): string[] {
  return [...script.matchAll(/exec_command\(\s*\{\s*"?cmd"?:\s*("(?:[^"\\\n]|\\.)*")\s*[,}]/g)].flatMap(
    ([, literal]) => asString(parseObject(`{"cmd":${literal}}`)?.cmd) ?? [],
  );
}
