import { dirname } from 'node:path';
import type { WorkerProcess } from '../worker/worker-process.ts';
import { guardHooks, type WorkingCli } from '../worker/working-cli.ts';
import { setup, trustEntry } from './setup.ts';
import { type Event, streamReader } from './stream.ts';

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

export const worker: WorkingCli<Event> = {
  launch(child, model) {
    const stepOf = streamReader();
    return {
      args: [
        ...['exec', '--json', '--sandbox', 'workspace-write', `--add-dir=${dirname(child.order.reportFile)}`],
        ...Object.entries(settingsFor(child)).flatMap(([key, value]) => ['-c', `${key}=${inline(value)}`]),
        ...(model ? [`--model=${model}`] : []),
        '-',
      ],
      read(event) {
        const { said, tool, end } = stepOf(event);
        if (said !== undefined) child.say(said);
        if (tool?.isNew && tool.type === 'command_execution')
          child.tell('command', tool.command?.replace(IN_SHELL, '$1$2$3'));
        if (tool?.isNew && tool.type === 'file_change') for (const { path } of tool.changes ?? []) child.touch(path);
        if (end?.hasFailed) child.failure = end.error;
        else if (end) child.count(end.inputTokens, end.outputTokens);
      },
    };
  },
};
