import { listOf } from '../../core/words.ts';
import { ENDINGS } from '../../services/approvals/approval.ts';
import { sentenceFor } from '../../services/approvals/requests.ts';
import type { Bodies, Kind } from '../../services/journal/journal.ts';
import { requestLines } from './approval.ts';
import { type Paint, plain } from './terminal.ts';

/** How one kind of journal entry reads. */
interface EntryView<Body> {
  /** The first word of its line, where that is not the kind. */
  label?: string;
  /** Listed only on request. */
  isMinor?: true;
  summary?(body: Body, key: string): string;
  /** In full, where there is more to say than its line. */
  text?(body: Body, paint: Paint, line: string): string;
}

export type EntryViews<Of extends Kind> = { [Each in Of]: EntryView<Bodies[Each]> };

export const approvalEntries: EntryViews<'request' | 'approval' | 'end' | 'draft' | 'to-sign' | 'signed'> = {
  request: {
    isMinor: true,
    summary: (request) => `${request.code}: ${sentenceFor(request)}`,
    text: (request, paint) => `${requestLines(request, paint).join('\n')}\n`,
  },
  approval: {
    summary: ({ code, by, how, message }) => `${code} by ${by}${how === 'chat' ? ', in chat' : ''}: ${message}`,
  },
  end: { label: 'approval', summary: ({ code, how }) => `${code} ${ENDINGS[how]}` },
  draft: { isMinor: true, summary: (_, file) => file },
  'to-sign': { isMinor: true },
  signed: { isMinor: true },
};

export const alertEntries: EntryViews<'alert' | 'delivery'> = {
  alert: {
    summary: ({ targets, title }) => `for ${listOf(targets)}: ${title}`,
    text: ({ lines }, _, line) => `${[line, ...lines.map(plain)].join('\n')}\n`,
  },
  delivery: {
    label: 'alert',
    summary: ({ alert, target, result, why }) =>
      result === 'delivered'
        ? `${alert} delivered to ${target}`
        : `${alert} not delivered to ${target}${result === 'given-up' ? ', and given up' : ''}: ${why}`,
  },
};
