import { dirname } from 'node:path';
import { guardHooks } from '../worker/guard-hooks.ts';
import type { WorkerProcess } from '../worker/worker-process.ts';
import type { WorkingCli } from '../worker/working-cli.ts';
import { codex as setup, trustEntry } from './setup.ts';

interface Item {
  id: string;
  type: string;
  command?: string;
  text?: string;
  changes?: { path?: string }[];
}

interface Event {
  type: string;
  item?: Item;
  error?: { message?: string };
  usage?: { input_tokens?: number; output_tokens?: number };
}

/** The file that Codex says a hook comes from, when it is given with `-c`. */
const OF_THE_FLAGS = '/<session-flags>/config.toml';
const IN_SHELL = /^\S*sh -l?c (?:'([^']*)'|"([^"\\]*)"|([^\s'"]+))$/;

/** TOML on one line, as `-c` takes it. */
function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(',')}]`;
  if (typeof value !== 'object' || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).filter(([, each]) => each !== undefined);
  return `{${entries.map(([key, each]) => `${JSON.stringify(key)}=${inline(each)}`).join(',')}}`;
}

/** Trusts exactly these hooks, for this one process. The flag that bypasses trust would run anyone's. */
function settingsFor(child: WorkerProcess): Record<string, unknown> {
  const hooks = guardHooks(setup, child);
  const trusted = Object.entries(hooks).map(([event, [{ matcher, hooks }]]) =>
    trustEntry({ file: OF_THE_FLAGS, event, groupIndex: 0, index: 0, matcher, ...hooks[0] }),
  );
  return {
    approval_policy: 'never',
    hooks: { ...hooks, state: Object.fromEntries(trusted) },
    'shell_environment_policy.set': child.ownEnv,
  };
}

function readItem(child: WorkerProcess, { type, command, text, changes = [] }: Item): void {
  if (type === 'command_execution') child.tell('command', command?.replace(IN_SHELL, '$1$2$3'));
  if (type === 'file_change') for (const { path } of changes) child.touch(path);
  if (type === 'agent_message') child.say(text);
}

export const codex: WorkingCli<Event> = {
  setup,
  launch(child, model) {
    const begun = new Set<string>();
    return {
      args: [
        ...['exec', '--json', '--sandbox', 'workspace-write', `--add-dir=${dirname(child.order.reportFile)}`],
        ...Object.entries(settingsFor(child)).flatMap(([key, value]) => ['-c', `${key}=${inline(value)}`]),
        ...(model ? [`--model=${model}`] : []),
        '-',
      ],
      read({ type, item, error, usage }) {
        if (item && type === 'item.started' && item.type !== 'agent_message') {
          begun.add(item.id);
          readItem(child, item);
        }
        if (item && type === 'item.completed' && !begun.delete(item.id)) readItem(child, item);
        if (type === 'turn.completed') child.count(usage?.input_tokens, usage?.output_tokens);
        if (type === 'turn.failed') child.failure = error?.message;
      },
    };
  },
};
