import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import type { WorkerProcess } from '../../../agents/worker/worker-process.ts';
import { commandLineOf } from '../../../core/shell-quote.ts';

/** What a call is about to do, as far as the agent shows it. */
export interface Deed {
  command?: string;
  workFolder?: string;
  paths: string[];
}

const textOf = (...values: unknown[]): string | undefined =>
  values.find((value): value is string => typeof value === 'string' && value !== '');

export function deedOf({ kind, title, rawInput, locations, content }: ToolCallUpdate): Deed {
  const input = (rawInput ?? {}) as Record<string, unknown>;
  if (kind === 'execute') {
    const given = Array.isArray(input.command) ? commandLineOf(input.command.map(String)) : input.command;
    // An agent that shows no input at all has the command for a title. An empty input is yet to be filled.
    const command = textOf(given, input.cmd, rawInput ? undefined : title);
    return { command, workFolder: textOf(input.workdir, input.cwd, input.dir_path), paths: [] };
  }
  if (kind !== 'edit' && kind !== 'delete' && kind !== 'move') return { paths: [] };
  const diffs = (content ?? []).flatMap((part) => (part.type === 'diff' ? part : []));
  return { paths: [...new Set([...(locations ?? []), ...diffs].map(({ path }) => path))] };
}

/** An agent tells of a call piece by piece. Each command and file of it is shown once. */
export class ToolCalls {
  readonly #child: WorkerProcess;
  readonly #open = new Map<string, { call: ToolCallUpdate; shown: Set<string> }>();

  constructor(child: WorkerProcess) {
    this.#child = child;
  }

  /** Returns all that is known of the call. */
  update(news: ToolCallUpdate): ToolCallUpdate {
    const { call: known, shown = new Set<string>() } = this.#open.get(news.toolCallId) ?? {};
    const call = { ...known, ...Object.fromEntries(Object.entries(news).filter(([, value]) => value != null)) };
    const { command, paths } = deedOf(call as ToolCallUpdate);
    if (command && shown.size === 0) this.#child.tell('command', command);
    for (const path of paths) if (!shown.has(path)) this.#child.touch(path);
    for (const text of command ? [command] : paths) shown.add(text);
    if (news.status === 'completed' || news.status === 'failed') this.#open.delete(news.toolCallId);
    else this.#open.set(news.toolCallId, { call: call as ToolCallUpdate, shown });
    return call as ToolCallUpdate;
  }
}
