import { count, shorten } from '../../core/words.ts';
import type { Journal } from '../journal/journal.ts';
import type { Alert, Notify } from '../settings/notify.ts';
import { secretsOf } from './senders/index.ts';

const MOST = { title: 200, line: 1000, lines: 100 };
const UNSAFE = /[\p{Cc}\u202a-\u202e\u2066-\u2069\u2028\u2029]/gu;

/** One line, without the targets' secrets or anything that steers a screen. */
export function cleaner(notify: Notify): (text: string, most?: number) => string {
  const secrets = secretsOf(notify);
  return (text, most = MOST.title) => {
    const masked = secrets.reduce((rest, secret) => rest.replaceAll(secret, '[secret]'), text);
    return shorten(masked.replace(UNSAFE, ' ').trimEnd().toWellFormed(), most);
  };
}

/** The alert, which is masked already, is in the journal before the first try. With no target, nothing is kept. */
export function queueAlert(journal: Journal, notify: Notify, { key, title, lines }: Alert): void {
  const targets = Object.keys(notify);
  if (targets.length === 0) return;
  const clean = cleaner(notify);
  const all = lines.flatMap((line) => line.split(/\r?\n/));
  const rest = all.length > MOST.lines ? [`and ${count(all.length - MOST.lines, 'more line')}`] : [];
  journal.append('alert', key, {
    version: 1,
    title: clean(title).trim() || 'Readback',
    lines: [...all.slice(0, MOST.lines).map((line) => clean(line, MOST.line)), ...rest],
    targets,
  });
}
