import type { Entry, Journal } from '../journal/journal.ts';

/** The body of an `alert` entry. */
interface StoredAlert {
  version: 1;
  title: string;
  lines: string[];
  targets: string[];
}

/** The body of a `delivery` entry: what became of one alert at one target. */
export interface Outcome {
  version: 1;
  alert: number;
  target: string;
  title: string;
  result: 'delivered' | 'failed' | 'given-up';
  why?: string;
  /** The service asked for no request before then. */
  notBefore?: string;
  /** No alert up to this entry still waits, so a reader can start there. */
  settled: number;
}

export interface Waiting {
  alert: Entry<'alert'>;
  target: string;
  last?: Outcome;
}

/** One key for them all, so that the index alone finds the newest. */
const KEY = 'outbox';
const ALL = Number.MAX_SAFE_INTEGER;

/** Oldest first. */
export function waitingIn(journal: Journal): Waiting[] {
  const after = journal.latest('delivery', KEY)?.body.settled ?? 0;
  const alerts = journal.find({ kind: 'alert', after, limit: ALL }).reverse();
  const outcomes = journal.find({ kind: 'delivery', key: KEY, after, limit: ALL }).reverse();
  const latest = new Map(outcomes.map(({ body }) => [`${body.alert} ${body.target}`, body]));
  return alerts
    .flatMap((alert) =>
      alert.body.targets.map((target) => ({ alert, target, last: latest.get(`${alert.id} ${target}`) })),
    )
    .filter(({ last }) => !last || last.result === 'failed');
}

export function record(
  journal: Journal,
  { alert, target }: Waiting,
  outcome: Pick<Outcome, 'result' | 'why' | 'notBefore'>,
): void {
  journal.transaction(() => {
    const waiting = waitingIn(journal);
    const own = waiting.find((one) => one.alert.id === alert.id && one.target === target);
    const isFailure = outcome.result === 'failed';
    // A target that is down for days must not fill the journal with one sentence.
    if (!own || (isFailure && own.last?.why === outcome.why && !outcome.notBefore)) return;
    const oldest = waiting.find((one) => isFailure || one !== own);
    journal.append('delivery', KEY, {
      version: 1,
      alert: alert.id,
      target,
      title: alert.body.title,
      ...outcome,
      settled: oldest ? oldest.alert.id - 1 : alert.id,
    });
  });
}

/** For one that no longer waits: another process may have settled it either way. */
export function wasGivenUp(journal: Journal, { alert, target }: Waiting): boolean {
  return journal
    .find({ kind: 'delivery', key: KEY, after: alert.id, limit: ALL })
    .some(({ body }) => body.alert === alert.id && body.target === target && body.result === 'given-up');
}

declare module '../journal/journal.ts' {
  interface Bodies {
    alert: StoredAlert;
    delivery: Outcome;
  }
}
