import type { AgentEnding, JobAccount, JobEvent } from './job-format.ts';
import { AGENTS } from './list.ts';
import { isObject } from './transcripts/json.ts';

const FORMATS = AGENTS.flatMap(({ job }) => job ?? []);
const MAY_BE_EVENT = new RegExp(FORMATS.map(({ mayBeEvent }) => mayBeEvent.source).join('|'));
const LONGEST_DOCUMENT = 1024 * 1024;
const MOST_DENIED = 20;

const isErrorLine = (line: string): boolean => FORMATS.some(({ errorLine }) => errorLine?.test(line.trimEnd()));

/** A result that a script has cut down, or a model service's own answer. */
function errorIn(row: unknown): string | undefined {
  if (typeof row === 'string' && row.startsWith('{')) {
    try {
      return errorIn(JSON.parse(row));
    } catch {
      return undefined;
    }
  }
  if (!isObject(row)) return undefined;
  if (row.is_error === true) return String(row.result || row.subtype || '"is_error" is true');
  const error = row.type === 'error' && isObject(row.error) ? row.error : {};
  return String(error.type).endsWith('_error') ? String(error.message ?? error.type) : undefined;
}

/** Reads an agent CLI's own account of how it ended, if the job prints one. What the model says is not read. */
export class AgentEvents implements JobAccount {
  /** Absent unless an agent has ended. */
  ending?: AgentEnding;
  readonly seen: JobAccount['seen'] = { hasReply: false, hasToolCalls: false };
  readonly #readers = FORMATS.map((format) => format.open(this));
  #deniedTools: string[] = [];
  /** An agent may spread one object over many lines. */
  #document = '';
  readonly #saved = { rows: 0, last: undefined as unknown, errorLines: 0 };

  /** Of the file that `readRow` was given. */
  get savedError(): string | undefined {
    if (this.ending) return this.ending.error;
    const { rows, last, errorLines } = this.#saved;
    // Several such lines are a report about errors.
    if (typeof last === 'string' && errorLines === 1 && isErrorLine(last)) return last.trim();
    return rows === 1 ? errorIn(last) : undefined;
  }

  read(line: string): JobEvent {
    if (line === '{' || this.#document) this.#gather(line);
    return MAY_BE_EVENT.test(line) ? this.#parse(line) : undefined;
  }

  /** A line, or a parsed row, of a file in which the job may have saved what the agent printed. */
  readRow(row: unknown): void {
    this.#saved.rows++;
    this.#saved.last = row;
    if (typeof row === 'string' && isErrorLine(row)) this.#saved.errorLines++;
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
