import type { AgentEnding, JobAccount, JobEvent } from './job-format.ts';
import { AGENTS } from './list.ts';
import { isObject } from './transcripts/json.ts';

const FORMATS = AGENTS.flatMap(({ job }) => job ?? []);
const MAY_BE_EVENT = new RegExp(FORMATS.map(({ mayBeEvent }) => mayBeEvent.source).join('|'));
const LONGEST_DOCUMENT = 1024 * 1024;
const MOST_DENIED = 20;

/** Reads an agent CLI's own account of how it ended, if the job prints one. What the model says is not read. */
export class AgentEvents implements JobAccount {
  /** Absent unless an agent has ended. */
  ending?: AgentEnding;
  readonly seen: JobAccount['seen'] = { hasReply: false, hasToolCalls: false };
  readonly #readers = FORMATS.map((format) => format.open(this));
  #deniedTools: string[] = [];
  /** An agent may spread one object over many lines. */
  #document = '';

  read(line: string): JobEvent {
    if (line === '{' || this.#document) this.#gather(line);
    return MAY_BE_EVENT.test(line) ? this.#parse(line) : undefined;
  }

  /** A line, or a parsed row, of a file in which the job may have saved what the agent printed. */
  readRow(row: unknown): void {
    if (typeof row === 'string') this.read(row.trimEnd());
    else if (isObject(row) && ('type' in row || 'session_id' in row)) this.read(JSON.stringify(row));
  }

  #gather(line: string): void {
    this.#document = this.#document.length > LONGEST_DOCUMENT ? '' : this.#document + line;
    if (line !== '}') return;
    if (this.#document.includes('"session_id"')) this.#parse(this.#document);
    this.#document = '';
  }

  #parse(text: string): JobEvent {
    try {
      return [JSON.parse(text)]
        .flat()
        .map((event) => this.#readers.reduce<JobEvent>((kind, read) => kind ?? read(event as never), undefined))
        .at(-1);
    } catch {
      return undefined;
    }
  }

  finish(error: unknown): 'event' {
    this.ending = {
      ...this.seen,
      deniedTools: this.#deniedTools,
      error: error === undefined ? undefined : String(error),
    };
    return 'event';
  }

  deny(tool: unknown): void {
    this.#deniedTools = [...new Set([...this.#deniedTools, String(tool)])].slice(0, MOST_DENIED);
  }
}
