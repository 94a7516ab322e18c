import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { readTranscript } from '../../src/agents/transcripts/index.ts';
import type { TranscriptEvent } from '../../src/agents/transcripts/transcript.ts';

export type Step =
  | { user: string }
  | { say: string }
  | { run: string; output?: string; exit?: number }
  | { edit: string; from?: string; to?: string }
  | { write: string; content?: string }
  /** A record of the format, written as it is. */
  | { raw: object };

export interface SessionOptions {
  cwd?: string;
  /** Of the first record. Each step takes a second. */
  start?: number;
}

const CWD = '/work/shop';
const START = Date.UTC(2026, 0, 5, 9);

export function secondsIn(seconds: number, start = START): string {
  return new Date(start + seconds * 1000).toISOString();
}

export function jsonLines(records: object[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join('');
}

function stamped(steps: Step[], start: number | undefined, recordsOf: (step: Step, id: string) => object[]): object[] {
  return steps.flatMap((step, index) =>
    recordsOf(step, `call-${index}`).map((record) => ({ timestamp: secondsIn(index, start), ...record })),
  );
}

export const claude = {
  user: (content: unknown, fields: object = {}) => ({ type: 'user', message: { role: 'user', content }, ...fields }),
  assistant: (...content: object[]) => ({ type: 'assistant', message: { role: 'assistant', content } }),
  call: (id: string, name: string, input: object) => claude.assistant({ type: 'tool_use', id, name, input }),
  result: (id: string, content: string, isError = false, fields: object = {}) =>
    claude.user([{ type: 'tool_result', tool_use_id: id, content, is_error: isError }], fields),
};

export function claudeTranscript(steps: Step[], { cwd = CWD, start }: SessionOptions = {}): string {
  const records = stamped(steps, start, (step, id) => {
    if ('raw' in step) return [step.raw];
    if ('user' in step) return [claude.user(step.user)];
    if ('say' in step) return [claude.assistant({ type: 'text', text: step.say })];
    if ('run' in step) {
      const text = `${step.exit ? `Exit code ${step.exit}\n` : ''}${step.output ?? ''}`;
      return [claude.call(id, 'Bash', { command: step.run }), claude.result(id, text, Boolean(step.exit))];
    }
    const call =
      'edit' in step
        ? claude.call(id, 'Edit', { file_path: step.edit, old_string: step.from ?? 'a', new_string: step.to ?? 'b' })
        : claude.call(id, 'Write', { file_path: step.write, content: step.content ?? '' });
    return [call, claude.result(id, 'Done.')];
  });
  return jsonLines(records.map((record, index) => ({ isSidechain: false, cwd, uuid: `u${index}`, ...record })));
}

export const codex = {
  item: (payload: object) => ({ type: 'response_item', payload }),
  event: (payload: object) => ({ type: 'event_msg', payload }),
  completed: (item: object) => codex.event({ type: 'item_completed', item }),
  message: (role: string, text: string) => codex.item({ type: 'message', role, content: [{ text }] }),
  call: (id: string, name: string, input: object) =>
    codex.item({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(input) }),
  customCall: (id: string, name: string, input: string) =>
    codex.item({ type: 'custom_tool_call', call_id: id, name, input }),
  output: (id: string, output: string) => codex.item({ type: 'function_call_output', call_id: id, output }),
};

export function codexTranscript(steps: Step[], options: SessionOptions & { meta?: object } = {}): string {
  const { cwd = CWD, start, meta } = options;
  const header = { raw: { type: 'session_meta', payload: { id: 'thread', cwd, source: 'cli', ...meta } } };
  const records = stamped([header, ...steps], start, (step, id) => {
    if ('raw' in step) return [step.raw];
    if ('user' in step) {
      return [
        codex.message('user', step.user),
        codex.completed({ type: 'UserMessage', content: [{ text: step.user }] }),
      ];
    }
    if ('say' in step) {
      return [
        codex.completed({ type: 'AgentMessage', content: [{ text: step.say }] }),
        codex.message('assistant', step.say),
      ];
    }
    if ('run' in step) {
      const { run, exit = 0, output = '' } = step;
      const command = ['/bin/bash', '-lc', run];
      return [
        codex.call(id, 'exec_command', { cmd: run }),
        codex.completed({ type: 'CommandExecution', id, command, exit_code: exit, aggregated_output: output }),
        codex.output(id, `Process exited with code ${exit}\nOutput:\n${output}`),
      ];
    }
    const changes =
      'edit' in step
        ? { [step.edit]: { type: 'update', unified_diff: `@@ -1 +1 @@\n-${step.from ?? 'a'}\n+${step.to ?? 'b'}\n` } }
        : { [step.write]: { type: 'add', content: step.content ?? '' } };
    return [codex.completed({ type: 'FileChange', id, status: 'completed', changes })];
  });
  return jsonLines(records.map((record, ordinal) => ({ ordinal, ...record })));
}

export const gemini = {
  call: (id: string, name: string, args: object, output: string, fields: object = {}) => ({
    id,
    type: 'gemini',
    content: '',
    toolCalls: [
      { id, name, args, status: 'success', result: [{ functionResponse: { response: { output } } }], ...fields },
    ],
  }),
};

export function geminiTranscript(steps: Step[], options: SessionOptions & { header?: object } = {}): string {
  const { cwd = CWD, start, header } = options;
  const records = stamped(steps, start, (step, id) => {
    if ('raw' in step) return [step.raw];
    if ('user' in step) return [{ id, type: 'user', content: [{ text: step.user }] }];
    if ('say' in step) return [{ id, type: 'gemini', content: step.say }];
    if ('run' in step) {
      const text = `Output: ${step.output || '(empty)'}\n${step.exit ? `Exit Code: ${step.exit}\n` : ''}Process Group PGID: 7`;
      return [gemini.call(id, 'run_shell_command', { command: step.run }, text)];
    }
    if ('write' in step)
      return [gemini.call(id, 'write_file', { file_path: step.write, content: step.content ?? '' }, '')];
    const args = { file_path: step.edit, old_string: step.from ?? 'a', new_string: step.to ?? 'b' };
    return [gemini.call(id, 'replace', args, '')];
  });
  const first = { sessionId: 'main', projectHash: 'hash', startTime: secondsIn(0, start), directories: [cwd] };
  return jsonLines([{ ...first, ...header }, ...records]);
}

export function raw(...records: object[]): Step[] {
  return records.map((record) => ({ raw: record }));
}

/** A folder with these files, which is removed when the test ends. */
export function folderWith(files: Record<string, string>): string {
  const folder = mkdtempSync(join(tmpdir(), 'readback-transcripts-'));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

function inBrief(event: TranscriptEvent): string {
  switch (event.kind) {
    case 'command':
      return `${event.outcome}${event.exitCode ? ` ${event.exitCode}` : ''}: ${event.command}`;
    case 'edit':
      return `${event.how}: ${event.path}`;
    case 'delegation':
      return `${event.isRecorded ? 'recorded' : 'unrecorded'} delegation: ${event.report ?? 'no report'}`;
    case 'tool':
      return `tool: ${event.name}`;
    default:
      return `${event.kind}: ${event.text}`;
  }
}

/** Reads `content`, saved as `name` beside the other files. `story` has a line for each event. */
export async function replay(content: string, others: Record<string, string> = {}, name = 'main.jsonl') {
  const events: TranscriptEvent[] = [];
  const file = join(folderWith({ ...others, [name]: content }), name);
  const summary = await readTranscript(file, (event) => events.push(event));
  return { ...summary, events, story: events.map((event) => `${event.subagent ? '> ' : ''}${inBrief(event)}`) };
}
