import { dirname } from 'node:path';
import { codex as setup, trustEntry } from '../../agents/setup/codex.ts';
import type { Shift } from '../shift.ts';
import { guardHooks } from './guard-hooks.ts';
import type { WorkingCli } from './working-cli.ts';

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
function settingsFor(shift: Shift): Record<string, unknown> {
  const hooks = guardHooks(setup, shift);
  const trusted = Object.entries(hooks).map(([event, [{ matcher, hooks }]]) =>
    trustEntry({ file: OF_THE_FLAGS, event, groupIndex: 0, index: 0, matcher, ...hooks[0] }),
  );
  return {
    approval_policy: 'never',
    hooks: { ...hooks, state: Object.fromEntries(trusted) },
    'shell_environment_policy.set': shift.ownEnv,
  };
}

function readItem(shift: Shift, { type, command, text, changes = [] }: Item): void {
  if (type === 'command_execution') shift.tell('command', command?.replace(IN_SHELL, '$1$2$3'));
  if (type === 'file_change') for (const { path } of changes) shift.touch(path);
  if (type === 'agent_message') shift.say(text);
}

export const codex: WorkingCli<Event> = {
  setup,
  launch(shift, model) {
    const begun = new Set<string>();
    return {
      args: [
        ...['exec', '--json', '--sandbox', 'workspace-write', `--add-dir=${dirname(shift.order.reportFile)}`],
        ...Object.entries(settingsFor(shift)).flatMap(([key, value]) => ['-c', `${key}=${inline(value)}`]),
        ...(model ? [`--model=${model}`] : []),
        '-',
      ],
      read({ type, item, error, usage }) {
        if (item && type === 'item.started' && item.type !== 'agent_message') {
          begun.add(item.id);
          readItem(shift, item);
        }
        if (item && type === 'item.completed' && !begun.delete(item.id)) readItem(shift, item);
        if (type === 'turn.completed') shift.count(usage?.input_tokens, usage?.output_tokens);
        if (type === 'turn.failed') shift.failure = error?.message;
      },
    };
  },
};
