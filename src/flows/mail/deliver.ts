import { randomUUID } from 'node:crypto';
import { presenceOf, recordPresence, type Venue } from '../../adapters/agents/occupants.ts';
import type { HookEvent } from '../../adapters/agents/payload.ts';
import { awaitsDelivery, awaitsNotice, bindingsOf, isUnanswered, type Message } from '../../core/mail.ts';
import { carriesMail } from '../../core/occupancy.ts';
import { withPlace } from '../place.ts';
import type { Project } from '../project.ts';
import { Mailbox, type Measured } from './mailbox.ts';

/** Agents cut a hook's text short, so the rest waits for the next hook. */
const MOST_AT_ONCE = 3;

export interface Delivery {
  messages: Measured[];
  /** The agent's own messages that have become void. */
  notices: Message[];
}

export interface SeatTaken extends Pick<HookEvent, 'agent' | 'session'> {
  occupant: string;
}

async function takeSeat(mailbox: Mailbox, event: HookEvent, seat: string): Promise<void> {
  const { project, seats } = mailbox;
  const { agent, session } = event;
  const occupant = randomUUID();
  seats.take(seat, event, occupant);
  recordPresence(project.stateHome, event, seat, venueOf(project));
  project.journal().append<SeatTaken>('seat', seat, { agent, session, occupant });
  // Senders learn at once of what this makes void.
  const isBound = (message: Message): boolean =>
    bindingsOf(message).some(({ kind, name }) => kind === 'seat' && name === seat);
  await mailbox.settle(mailbox.all().filter(isUnanswered).filter(isBound), () => {});
}

function collect(mailbox: Mailbox, event: HookEvent, seat: string): Promise<Delivery | undefined> {
  const occupant = mailbox.seats.occupantOf(seat);
  const isDue = (message: Message): boolean => awaitsDelivery(message, occupant) || awaitsNotice(message, occupant);
  return mailbox.settle(mailbox.all().filter(isDue), (measured) => {
    if (occupant === null || !mailbox.seats.isHeldBy(seat, event)) return undefined;
    const due = measured.filter(({ message }) => isDue(message)).slice(0, MOST_AT_ONCE);
    const messages = due.filter(({ message }) => awaitsDelivery(message, occupant));
    const notices = due.map(({ message }) => message).filter((message) => awaitsNotice(message, occupant));
    for (const { message } of messages) mailbox.record(message, { is: 'delivered' });
    for (const message of notices) mailbox.record(message, { is: 'told' });
    if (!mailbox.all().some(isDue)) mailbox.seats.unflag(seat);
    return due.length > 0 ? { messages, notices } : undefined;
  });
}

function venueOf({ repository, stateFolder }: Project): Venue {
  return { gitFolder: repository.commonFolder, stateFolder };
}

/** Seats the conversation if that is due, and hands over what waits for it. It stays with the repository it began in. */
export function attendSeat(event: HookEvent, home: string, seat: string): Promise<Delivery | undefined> {
  const known = presenceOf(home, event, seat)?.venue;
  return withPlace({ cwd: known?.gitFolder ?? event.cwd, home }, async (place) => {
    const project = place.project ?? place.bare;
    if (!project) {
      // Outside a repository there are no seats.
      recordPresence(home, event, seat, known);
      return undefined;
    }
    const mailbox = new Mailbox(project);
    if (mailbox.seats.isTakenBy(seat, event)) await takeSeat(mailbox, event, seat);
    else recordPresence(home, event, seat, venueOf(project));
    return carriesMail(event) && mailbox.seats.isFlagged(seat) ? collect(mailbox, event, seat) : undefined;
  });
}
