import { dirname } from 'node:path';
import { claudeCode as setup } from '../../agents/setup/claude-code.ts';
import type { Shift } from '../shift.ts';
import { guardHooks } from './guard-hooks.ts';
import type { WorkingCli } from './working-cli.ts';

interface Block {
  type: string;
  text?: string;
  name?: string;
  input?: { command?: string; file_path?: string; notebook_path?: string };
}

interface Event {
  type: string;
  message?: { content?: Block[] };
  is_error?: boolean;
  subtype?: string;
  result?: string;
  /** Of the whole conversation so far, with its subagents. */
  modelUsage?: Record<string, Record<string, number | undefined>>;
}

const FLAGS = ['-p', '--output-format', 'stream-json', '--verbose', '--permission-mode', 'acceptEdits'];
/** Nobody is there to ask, so any other tool that needs a permission is denied, unless the person's settings allow it. */
const TOOLS = 'Bash,Read,Edit,Write,NotebookEdit,Agent';

function readBlock(shift: Shift, { type, text, name = '', input }: Block): void {
  if (type === 'text') shift.say(text);
  else if (/^(Bash|PowerShell|Monitor)$/.test(name)) shift.tell('command', input?.command);
  else if (/^(Write|\w*Edit)$/.test(name)) shift.touch(input?.file_path ?? input?.notebook_path);
}

function readResult(shift: Shift, { is_error, result, subtype, modelUsage }: Event): void {
  const sum = (...keys: string[]): number =>
    Object.values(modelUsage ?? {}).reduce((all, usage) => keys.reduce((n, key) => n + (usage[key] ?? 0), all), 0);
  shift.count(sum('inputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'), sum('outputTokens'));
  shift.failure = is_error ? result || subtype : undefined;
}

export const claudeCode: WorkingCli<Event> = {
  setup,
  launch: (shift, model) => ({
    args: [
      ...FLAGS,
      `--allowedTools=${TOOLS}`,
      `--add-dir=${dirname(shift.order.reportFile)}`,
      `--settings=${JSON.stringify({ disableAllHooks: false, hooks: guardHooks(setup, shift) })}`,
      ...(model ? [`--model=${model}`] : []),
    ],
    read(event) {
      if (event.type === 'assistant') for (const block of event.message?.content ?? []) readBlock(shift, block);
      if (event.type === 'result') readResult(shift, event);
    },
  }),
};
