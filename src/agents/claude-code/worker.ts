import { dirname } from 'node:path';
import type { WorkerProcess } from '../worker/worker-process.ts';
import { guardHooks, type WorkingCli } from '../worker/working-cli.ts';
import { setup } from './setup.ts';
import type { Block, Event } from './stream.ts';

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

export const worker: WorkingCli<Event> = {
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
