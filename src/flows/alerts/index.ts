import type { Journal } from '../../adapters/journal/journal.ts';
import { secretsOf } from '../../adapters/notify/index.ts';
import type { Alert, Notify } from '../../core/notify.ts';
import { count, shorten } from '../../core/words.ts';
import { Courier } from './courier.ts';
import { record, type StoredAlert, type Waiting, waitingIn, wasGivenUp } from './outbox.ts';

const KEPT_DAYS = 14;
const MOST = { title: 200, line: 1000, lines: 100 };
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu;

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

/** One line, without the targets' secrets or anything that steers a screen. */
function cleaner(notify: Notify): (text: string, most?: number) => string {
  const secrets = secretsOf(notify);
  return (text, most = MOST.title) => {
    const masked = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
    return shorten(masked.replace(UNSAFE, ' ').trimEnd().toWellFormed(), most);
  };
}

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
  await Promise.all(targets.map((target) => new Courier(journal, target, cleaner(notify), signal).deliver()));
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

/** The alert is in the journal before the first try, so a crash loses nothing. With no target, nothing is kept. */
export async function sendAlert(
  journal: Journal,
  notify: Notify,
  { key, title, lines }: Alert,
  signal?: AbortSignal,
): Promise<Delivery[]> {
  const targets = Object.keys(notify);
  if (targets.length > 0) {
    const { Masker } = await import('../../adapters/secrets/masker.ts');
    const masker = new Masker(process.env);
    const clean = cleaner(notify);
    const all = (await masker.mask(lines.join('\n'))).split(/\r?\n/);
    const rest = all.length > MOST.lines ? [`and ${count(all.length - MOST.lines, 'more line')}`] : [];
    journal.append<StoredAlert>('alert', key, {
      version: 1,
      title: clean(await masker.mask(title)).trim() || 'Readback',
      lines: lines.length > 0 ? [...all.slice(0, MOST.lines).map((line) => clean(line, MOST.line)), ...rest] : [],
      targets,
    });
  }
  return retryAlerts(journal, notify, signal);
}
