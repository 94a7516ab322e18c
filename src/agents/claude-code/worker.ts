import { dirname } from 'node:path';
import { guardHooks } from '../worker/guard-hooks.ts';
import type { WorkerProcess } from '../worker/worker-process.ts';
import type { WorkingCli } from '../worker/working-cli.ts';
import { claudeCode as setup } from './setup.ts';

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

function readBlock(child: WorkerProcess, { type, text, name = '', input }: Block): void {
  if (type === 'text') child.say(text);
  else if (/^(Bash|PowerShell|Monitor)$/.test(name)) child.tell('command', input?.command);
  else if (/^(Write|\w*Edit)$/.test(name)) child.touch(input?.file_path ?? input?.notebook_path);
}

function readResult(child: WorkerProcess, { is_error, result, subtype, modelUsage }: Event): void {
  const sum = (...keys: string[]): number =>
    Object.values(modelUsage ?? {}).reduce((all, usage) => keys.reduce((n, key) => n + (usage[key] ?? 0), all), 0);
  child.count(sum('inputTokens', 'cacheReadInputTokens', 'cacheCreationInputTokens'), sum('outputTokens'));
  child.failure = is_error ? result || subtype : undefined;
}

export const claudeCode: WorkingCli<Event> = {
  setup,
  launch: (child, model) => ({
    args: [
      ...FLAGS,
      `--allowedTools=${TOOLS}`,
      `--add-dir=${dirname(child.order.reportFile)}`,
      `--settings=${JSON.stringify({ disableAllHooks: false, hooks: guardHooks(setup, child) })}`,
      ...(model ? [`--model=${model}`] : []),
    ],
    read(event) {
      if (event.type === 'assistant') for (const block of event.message?.content ?? []) readBlock(child, block);
      if (event.type === 'result') readResult(child, event);
    },
  }),
};
