import { basename, join } from 'node:path';
import { exited, type Result } from '../../transcripts/commands.ts';
import { readSideFile } from '../../transcripts/files.ts';
import { asObject, asString, type Json } from '../../transcripts/json.ts';
import { numberIn, tagged } from '../../transcripts/text.ts';

export interface ToolResult {
  text: string;
  isError: boolean;
  /** The structured copy of the result, which failures and nested records lack. */
  details: Json;
  record: Json;
}

const STOPPED = /^(?:Command timed out after|\[Request interrupted by user|<error>Command was aborted)/m;
const REFUSED =
  /^(?:<tool_use_error>|The user doesn't want to|Permission (?:to|for) |PreToolUse:|Hook |Claude requested permissions)|^.*(?:requires? approval|was blocked|blocked by)/;
const BACKGROUND = /^Command (?:running in|was manually|did not complete).*?background.*?ID: ([\w-]+)/;

export function backgroundIdOf({ text, details }: ToolResult): string | undefined {
  return asString(details.backgroundTaskId) ?? BACKGROUND.exec(text)?.[1];
}

export function shellResult(result: ToolResult, sessionFolder: string): Result {
  const { text, isError, details, record } = result;
  if (record.toolCallEnded === 'stopped_during_run') return { outcome: 'unknown', output: '' };
  const exitCode = isError ? numberIn(text, /^(?:Error: )?Exit code (-?\d+)/) : undefined;
  const printed = outputOf(exitCode === undefined ? text : text.replace(/^.*\n?/, ''), details, sessionFolder);
  if (!isError) {
    if (details.interrupted) return { outcome: 'unknown', ...printed };
    // A status of 1 that Claude Code takes for an answer, as from grep or diff.
    return { ...exited(details.returnCodeInterpretation ? 1 : 0, ''), ...printed };
  }
  if (STOPPED.test(text)) return { outcome: 'unknown', ...printed };
  if (exitCode !== undefined) return { ...exited(exitCode, ''), ...printed };
  const isRefused = record.toolDenialKind || asObject(record.permissionDecision).decision === 'reject';
  // The oldest versions give a failure no exit code.
  return { outcome: isRefused || REFUSED.test(text) ? 'not-run' : 'failed', ...printed };
}

function outputOf(text: string, details: Json, sessionFolder: string): Pick<Result, 'output' | 'isEndMissing'> {
  if (!text.startsWith('<persisted-output>')) {
    return { output: text.replace(/^\(Bash completed with no output\)$|\n?Shell cwd was reset to .*$/, '') };
  }
  const path = asString(details.persistedOutputPath) ?? /saved to: (.+)/.exec(text)?.[1] ?? '';
  // Looked for beside the transcript, which may have moved, and which must not name just any file.
  const saved = readSideFile(join(sessionFolder, 'tool-results', basename(path)));
  if (saved !== undefined) return { output: saved };
  const preview = tagged(text, 'persisted-output')?.replace(/^[\s\S]*?Preview \(.*\n/, '') ?? '';
  const output = asString(details.stdout) ?? preview;
  // Older versions keep all of it in the structured copy.
  const isWhole = details.persistedOutputPath === undefined && output !== preview;
  return isWhole ? { output } : { output, isEndMissing: true };
}

/** Of `TaskOutput` and `BashOutput`. */
export function polledResult(text: string): Result {
  const [head = ''] = text.split(/<(?:output|stdout|stderr)>/, 1);
  const streams = tagged(text, 'output') ?? `${tagged(text, 'stdout') ?? ''}${tagged(text, 'stderr') ?? ''}`;
  const output = streams.replace(/^\n/, '');
  const status = tagged(head, 'status');
  if (status === 'killed') return { outcome: 'unknown', output };
  if (status !== 'completed' && status !== 'failed') return { outcome: 'running', output };
  return exited(numberIn(head, /<exit_code>(-?\d+)/), output);
}

export function noticedResult(notice: string, id: string): Result {
  const file = tagged(notice, 'output-file') ?? '';
  const output = (file.endsWith(`/tasks/${id}.output`) && readSideFile(file)) || '';
  const status = tagged(notice, 'status');
  if (status === undefined || status === 'running') return { outcome: 'running', output };
  if (status !== 'completed' && status !== 'failed') return { outcome: 'unknown', output };
  const exitCode = numberIn(tagged(notice, 'summary') ?? '', /exit code (-?\d+)\)?\.?\s*$/);
  return exitCode === undefined && status === 'failed' ? { outcome: 'failed', output } : exited(exitCode, output);
}
