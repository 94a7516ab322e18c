import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { fingerprint } from '../../core/fingerprint.ts';
import { type Lock, tryLock } from '../../platform/lock.ts';
import type { Journal } from '../journal/journal.ts';
import type { NotifyTarget } from '../settings/notify.ts';
import { record, type Waiting, waitingIn } from './outbox.ts';
import { type Failure, serviceFor, tryToSend } from './senders/index.ts';
import type { Message, Service } from './senders/service.ts';

/** No try starts later than this. */
const BUDGET_MS = 20_000;
const BACKOFF_MS = [500, 1500];
const LOCK_POLL_MS = 50;
const LATE_MS = 5 * 60_000;

function messageFor({ alert: { hash, time, key, body } }: Waiting): Message {
  const isLate = Date.now() - Date.parse(time) > LATE_MS;
  const late = isLate ? [`Delayed: this is from ${time.slice(0, 16).replace('T', ' ')} UTC.`] : [];
  return { id: hash, time, key, title: body.title, lines: [...late, ...body.lines] };
}

/** Carries what waits for one target, in order, within one budget of time. */
export class AlertSender {
  readonly #journal: Journal;
  readonly #name: string;
  readonly #service: Service;
  readonly #clean: (text: string) => string;
  readonly #signal: AbortSignal | undefined;
  readonly #deadline = performance.now() + BUDGET_MS;

  constructor(
    journal: Journal,
    [name, target]: [string, NotifyTarget],
    clean: (text: string) => string,
    signal?: AbortSignal,
  ) {
    this.#journal = journal;
    this.#name = name;
    this.#service = serviceFor(target);
    this.#clean = clean;
    this.#signal = signal;
  }

  async deliver(): Promise<void> {
    const lock = await this.#lock();
    if (!lock) return;
    try {
      // Read only now, since the last holder of the lock may have sent some.
      const queue = waitingIn(this.#journal).filter(({ target }) => target === this.#name);
      let pauseMs = Math.max(0, ...queue.map(({ last }) => Date.parse(last?.notBefore ?? '') - Date.now() || 0));
      for (const waiting of queue) {
        if (!(await this.#pause(pauseMs))) return;
        const failure = await this.#send(waiting);
        if (failure && failure.retry !== 'message') return;
        pauseMs = this.#service.gapMs;
      }
    } finally {
      lock.release();
    }
  }

  async #send(waiting: Waiting): Promise<Failure | undefined> {
    let failure = await tryToSend(this.#service, messageFor(waiting), this.#signal);
    for (const backoffMs of BACKOFF_MS) {
      if (failure?.retry !== 'soon') break;
      if (!(await this.#pause(Math.max(backoffMs, (failure.waitSeconds ?? 0) * 1000)))) break;
      failure = await tryToSend(this.#service, messageFor(waiting), this.#signal);
    }
    const notBefore = failure?.waitSeconds
      ? new Date(Date.now() + failure.waitSeconds * 1000).toISOString()
      : undefined;
    record(
      this.#journal,
      waiting,
      failure ? { result: 'failed', why: this.#clean(failure.why), notBefore } : { result: 'delivered' },
    );
    return failure;
  }

  async #lock(): Promise<Lock | undefined> {
    const file = join(dirname(this.#journal.path), `alerts-${fingerprint(this.#name).slice(0, 12)}.lock`);
    let lock = tryLock(file);
    while (!lock && (await this.#pause(LOCK_POLL_MS * (1 + Math.random())))) lock = tryLock(file);
    return lock;
  }

  /** False, and at once, if the budget does not reach that far. */
  async #pause(ms: number): Promise<boolean> {
    if (performance.now() + ms > this.#deadline) return false;
    return sleep(ms, true, { signal: this.#signal }).catch(() => false);
  }
}
