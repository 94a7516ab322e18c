import { randomUUID } from 'node:crypto';
import { isAbsolute, join, relative, resolve } from 'node:path';
import type { Unknown } from '../../core/verdict.ts';
import { shorten } from '../../core/words.ts';
import { isInside } from '../../platform/paths.ts';
import { type ProcessRequest, type ProcessResult, runProcess } from '../../platform/process/run.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import { realPlaceOf } from '../setup/text-file.ts';
import { GuardLog } from './guard-log.ts';
import type { WorkEvent, WorkOrder, WorkOutcome } from './work.ts';

const MOST_EVENTS: Record<WorkEvent['kind'], number> = { command: 10_000, file: 10_000, denied: 1000, notice: 2000 };
const EVENT_CHARACTERS = 1000;
const NOTICE_CHARACTERS = 2000;
/** Masking comes before shortening, which could cut a secret in two. It needs a bound of its own. */
const MASKED_CHARACTERS = 32_000;
const OF_THE_CALLING_RUN =
  /^(READBACK_(SEAT|TREE_\w+)|NODE_TEST_CONTEXT|npm_(package|lifecycle)_.*|npm_config_local_prefix)$/;
const POLL_MS = 200;
const KEY_LINE = /[\w+/=]{16}|^\s*[\w+/=]+\s*$|^(Proc-Type|DEK-Info):/;
const PRIVATE_KEY = /-----(BEGIN|END) [A-Z ]*PRIVATE KEY/g;

export const treeFileIn = (scratchFolder: string): string => join(scratchFolder, 'processes.json');

/** One worker's time at one order: what every kind of worker does in the same way. */
export class WorkerProcess {
  readonly id: string = randomUUID();
  readonly order: WorkOrder;
  readonly guardLog: GuardLog;
  /** What Readback adds to the worker's environment. */
  readonly ownEnv: Record<string, string>;

  /** What the worker itself gave as the cause of a failure. */
  failure: string | undefined;
  readonly #inherited: Record<string, string>;
  readonly #masker: Masker;
  readonly #counts = { command: 0, file: 0, denied: 0, notice: 0 };
  readonly #stopper = new AbortController();
  #tokens: WorkOutcome['tokens'];
  #said = '';
  #pieces = '';
  #isInKey = false;
  #queue: Promise<void> = Promise.resolve();

  constructor(order: WorkOrder, inherited: Record<string, string>) {
    this.#inherited = inherited;
    this.order = order;
    this.guardLog = new GuardLog(join(order.scratchFolder, 'guard'));
    this.ownEnv = {
      ...order.env,
      READBACK_REPORT: order.reportFile,
      READBACK_CHAT: 'off',
      READBACK_GUARD_LOG: this.guardLog.folder,
    };
    this.#masker = new Masker({ ...process.env, ...order.env });
  }

  get env(): Record<string, string> {
    const inherited = Object.entries(this.#inherited).filter(([name]) => !OF_THE_CALLING_RUN.test(name));
    return { ...Object.fromEntries(inherited), PWD: this.order.folder, ...this.ownEnv };
  }

  get hasActed(): boolean {
    return this.#counts.command + this.#counts.file > 0;
  }

  count(input: number | undefined, output: number | undefined): void {
    if (input || output) this.#tokens = { input: Number(input) || 0, output: Number(output) || 0 };
  }

  /** Ends the worker now: as one that has finished, unless there is a `failure`. */
  stop(failure: string | undefined): void {
    if (this.#stopper.signal.aborted) return;
    this.failure = failure;
    this.#stopper.abort();
  }

  mask(text: string): Promise<string> {
    return this.#masker.mask(text);
  }

  /** Events keep their order, although masking takes time. */
  tell(kind: WorkEvent['kind'], text: string | undefined): void {
    if (typeof text !== 'string' || !text.trim()) return;
    this.#endMessage();
    if (kind === 'command' || kind === 'file') this.#tellDenials();
    const count = ++this.#counts[kind];
    if (count > MOST_EVENTS[kind] + 1) return;
    const event: WorkEvent =
      count > MOST_EVENTS[kind]
        ? { kind: 'notice', text: `After ${MOST_EVENTS[kind]} events of the kind "${kind}", no more are shown.` }
        : { kind, text: text.slice(0, MASKED_CHARACTERS) };
    this.#queue = this.#queue.then(async () => {
      this.order.onEvent({ ...event, text: shorten(await this.#masker.mask(event.text), EVENT_CHARACTERS) });
    });
    // A listener's fault is raised by `finish`, once the worker has ended.
    this.#queue.catch(() => {});
  }

  /** A line of output, or a message of the agent. */
  say(text: string | undefined): void {
    if (typeof text !== 'string' || !text.trim()) return;
    // No pattern knows a private key from one of its lines.
    const edge = [...text.matchAll(PRIVATE_KEY)].at(-1)?.[1];
    const isHidden = edge === 'BEGIN' || (this.#isInKey && KEY_LINE.test(text));
    this.#isInKey = isHidden && edge !== 'END';
    const shown = isHidden ? '[secret]' : text.slice(0, MASKED_CHARACTERS);
    this.#said = `${this.#said.length > 2 * MASKED_CHARACTERS ? this.#said.slice(-MASKED_CHARACTERS) : this.#said}\n${shown}`;
    this.tell('notice', shown);
  }

  /** A message that comes in pieces is shown whole, since a piece may be half a secret. */
  sayPiece(text: string): void {
    if (!this.#pieces) this.#tellDenials();
    if (this.#pieces.length < MASKED_CHARACTERS) this.#pieces += text;
  }

  #endMessage(): void {
    const message = this.#pieces;
    this.#pieces = '';
    this.say(message);
  }

  #tellDenials(): void {
    for (const denial of this.guardLog.takeDenials()) this.tell('denied', denial);
  }

  touch(path: string | undefined): void {
    if (typeof path !== 'string' || !path) return;
    const [file, folder] = [realPlaceOf(resolve(this.order.folder, path)), realPlaceOf(this.order.folder)];
    if (file !== realPlaceOf(this.order.reportFile))
      this.tell('file', isInside(file, folder) ? relative(folder, file) : isAbsolute(path) ? path : file);
  }

  async run(argv: string[], request: Partial<ProcessRequest>): Promise<ProcessResult> {
    const { folder, scratchFolder, timeoutSeconds, signal, brief } = this.order;
    // Not every agent's stream shows what a hook has denied.
    const poll = setInterval(() => this.#tellDenials(), POLL_MS);
    const result = await runProcess({
      argv,
      folder,
      input: brief,
      outputFile: join(scratchFolder, 'output.txt'),
      treeFile: treeFileIn(scratchFolder),
      timeoutSeconds,
      signal,
      stopSignal: this.#stopper.signal,
      ...request,
      env: { ...this.env, ...request.env },
    }).finally(() => clearInterval(poll));
    return this.#stopper.signal.aborted ? { ...result, exitCode: 0 } : result;
  }

  async finish({ exitCode, timedOut, seconds, tail }: ProcessResult): Promise<WorkOutcome> {
    this.#endMessage();
    this.#tellDenials();
    await this.#queue;
    const ending = timedOut ? 'timed-out' : exitCode !== 0 || this.failure ? 'failed' : 'exited';
    const isFailed = ending === 'failed';
    const text = (isFailed && (this.failure || tail.trim())) || this.#said.trim() || (timedOut ? tail.trim() : '');
    const masked = await this.#masker.mask(text.slice(-2 * MASKED_CHARACTERS));
    const end = masked.length > NOTICE_CHARACTERS ? `…${masked.slice(-NOTICE_CHARACTERS)}` : masked;
    const notice = isFailed && !this.failure ? `It exited with ${exitCode}. ${end}`.trim() : end;
    return { ending, seconds, ...(this.#tokens && { tokens: this.#tokens }), notice };
  }
}

/** How to set one seat to work. Everything that all of them share is in `WorkerProcess`. */
export interface Worker {
  /** What it is, and whether the guard is active in it. */
  description: string;
  /** As the settings name it. */
  program: string;
  /** Throws if its settings cannot be read. */
  obstacle?(root: string): Unknown | undefined;
  work(programPath: string, child: WorkerProcess): Promise<ProcessResult>;
}
