import { shortId } from '../../core/words.ts';
import type { EntryViews } from '../../presentation/text/entries.ts';
import type { SeatTaken } from './deliver.ts';
import type { MailEvent } from './message.ts';
import { eventSummary } from './text.ts';

declare module '../../services/journal/journal.ts' {
  interface Bodies {
    mail: MailEvent;
    seat: SeatTaken;
  }
}

export const mailEntries: EntryViews<'mail' | 'seat'> = {
  mail: { summary: (event, id) => `${id} ${eventSummary(event)}` },
  seat: {
    label: 'mailbox',
    summary: ({ agent, session }, mailbox) => `${mailbox} taken by ${agent} ${shortId(session)}`,
  },
};
