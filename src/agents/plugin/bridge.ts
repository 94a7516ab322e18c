// Runs inside an agent, as part of its plugin. It must work where Readback itself is gone.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { TIMEOUT_SECONDS, USUAL_EVENTS } from '../hook-events.ts';
import type { HookReply } from '../payload.ts';

/** The head of the plugin's file sets it. */
declare const READBACK_COMMAND: string;

export type EventName = 'SessionStart' | 'UserPromptSubmit' | 'PreToolUse' | 'PostToolUse' | 'Stop' | 'SessionEnd';

/** The fields that every payload has. */
export interface Speaker {
  session_id: string;
  cwd: string;
  agent_id?: string;
  transcript_path?: string;
}

/** A tool's call in the terms of `readPayload`. */
export interface ToolCall {
  tool_name: string;
  tool_input: object;
}

interface Wire {
  decision?: string;
  reason?: string;
  systemMessage?: string;
  hookSpecificOutput?: { additionalContext?: string };
}

export const millisecondsFor = (event: EventName): number => TIMEOUT_SECONDS[USUAL_EVENTS[event] ?? 'start'] * 1000;

function runCommand(input: string, milliseconds: number): Promise<string> {
  return new Promise((resolve, reject) => {
    const child = spawn(existsSync('/bin/sh') ? '/bin/sh' : 'sh', ['-c', READBACK_COMMAND], {
      stdio: ['pipe', 'pipe', 'ignore'],
      // In a group of its own, the shell can be ended together with Readback.
      detached: process.platform !== 'win32',
    });
    const timer = setTimeout(() => {
      reject(new Error(`took more than ${milliseconds / 1000} s`));
      try {
        process.kill(-Number(child.pid), 'SIGKILL');
      } catch {
        child.kill('SIGKILL');
      }
    }, milliseconds);
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text: string) => {
      output += text;
    });
    child.on('error', reject).on('close', (code) => {
      clearTimeout(timer);
      if (code === 0) resolve(output);
      else reject(new Error('failed, and may have been moved or removed'));
    });
    // A command that fails reads nothing.
    child.stdin.on('error', () => {}).end(input);
  });
}

/** Never rejects: a hook that gives no answer refuses nothing, and the person is told. */
export async function askHook(event: EventName, speaker: Speaker, fields: object = {}): Promise<HookReply> {
  try {
    const payload = JSON.stringify({ hook_event_name: event, ...speaker, ...fields });
    const wire: Wire = JSON.parse((await runCommand(payload, millisecondsFor(event))).trim() || '{}');
    return {
      refusal: wire.decision === 'block' ? wire.reason : undefined,
      forAgent: wire.hookSpecificOutput?.additionalContext,
      forPerson: wire.systemMessage,
    };
  } catch (error) {
    if (event !== 'PreToolUse' && event !== 'Stop') return {};
    const cause = error instanceof SyntaxError ? 'gave no usable answer' : (error as Error).message;
    const what = event === 'Stop' ? 'check this turn' : 'guard a step';
    return { forPerson: `Readback could not ${what}: its hook ${cause}. Run \`readback doctor\`.` };
  }
}

/** For a refusal that the agent cannot be made to hear. The gate lets a second stop through, and tells the person. */
export async function release(speaker: Speaker, stop: object, refusal: string): Promise<string> {
  const second = await askHook('Stop', speaker, stop);
  return second.refusal || !second.forPerson ? refusal : second.forPerson;
}

export const shellCall = (command: unknown, workdir: unknown, run_in_background = false): ToolCall => ({
  tool_name: 'Bash',
  tool_input: { command, workdir, run_in_background },
});

export const writeCall = (file_path: unknown, content: unknown): ToolCall => ({
  tool_name: 'Write',
  tool_input: { file_path, content },
});

export function editCall(file_path: unknown, edits: { old_string: unknown; new_string: unknown }[]): ToolCall {
  return { tool_name: 'Edit', tool_input: { file_path, ...(edits.length === 1 ? edits[0] : { edits }) } };
}

export const patchCall = (command: unknown): ToolCall => ({ tool_name: 'apply_patch', tool_input: { command } });

/** A tool that may change files in ways that its input does not show. */
export const otherCall = (name: string): ToolCall => ({ tool_name: `mcp__${name}`, tool_input: {} });
