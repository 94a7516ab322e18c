import type { Journal } from '../journal/journal.ts';
import type { Alert, Notify } from '../settings/notify.ts';
import { record, type Waiting, waitingIn, wasGivenUp } from './outbox.ts';
import { cleaner, queueAlert } from './queue.ts';
import { AlertSender } from './sender.ts';

const KEPT_DAYS = 14;
export interface Delivery {
  /** The alert's entry in the journal. */
  alert: number;
  target: string;
  title: string;
  /** When the alert was raised. */
  time: string;
  /** The service acknowledged it. */
  isDelivered: boolean;
  why?: string;
  /** It is too old to be tried again. */
  isGivenUp?: boolean;
}

const named = ({ alert, target }: Waiting): Omit<Delivery, 'isDelivered'> => ({
  alert: alert.id,
  target,
  title: alert.body.title,
  time: alert.time,
});

/** What still waits for an acknowledgement, oldest first. */
export function undelivered(journal: Journal): Delivery[] {
  const causes = new Map<string, string>();
  return waitingIn(journal).map((waiting) => {
    const own = waiting.last?.why;
    if (own) causes.set(waiting.target, own);
    return { ...named(waiting), isDelivered: false, why: own ?? causes.get(waiting.target) ?? 'not sent yet' };
  });
}

/** Tries all that waits, and says what became of each. A failed delivery is never an error. */
export async function retryAlerts(journal: Journal, notify: Notify, signal?: AbortSignal): Promise<Delivery[]> {
  const before = waitingIn(journal);
  if (before.length === 0) return [];
  const targets = Object.entries(notify).filter(([name]) => before.some(({ target }) => target === name));
  await Promise.all(targets.map((target) => new AlertSender(journal, target, cleaner(notify), signal).deliver()));
  const left = new Map(undelivered(journal).map((one) => [`${one.alert} ${one.target}`, one]));
  return before.map((waiting) => {
    const failed = left.get(`${waiting.alert.id} ${waiting.target}`);
    if (!failed) return { ...named(waiting), isDelivered: !wasGivenUp(journal, waiting) };
    const why = Object.hasOwn(notify, waiting.target) ? failed.why : 'these settings have no target of that name';
    if (Date.now() - Date.parse(failed.time) < KEPT_DAYS * 86_400_000) return { ...failed, why };
    record(journal, waiting, { result: 'given-up', why });
    return { ...failed, why, isGivenUp: true };
  });
}

export async function sendAlert(
  journal: Journal,
  notify: Notify,
  { key, title, lines }: Alert,
  signal?: AbortSignal,
): Promise<Delivery[]> {
  const { Masker } = await import('../../platform/secrets/masker.ts');
  const masker = new Masker(process.env);
  const masked = lines.length > 0 ? [await masker.mask(lines.join('\n'))] : [];
  queueAlert(journal, notify, { key, title: await masker.mask(title), lines: masked });
  return retryAlerts(journal, notify, signal);
}
