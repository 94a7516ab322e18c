import { randomUUID } from 'node:crypto';
import type { HookEvent } from '../../agents/payload.ts';
import { withLocation } from '../../services/location.ts';
import type { Project } from '../../services/project.ts';
import { carriesMail } from './holder.ts';
import { presenceOf, type RepositoryFolders, recordPresence } from './mailboxes.ts';
import { awaitsDelivery, awaitsNotice, bindingsOf, isUnanswered, type Message } from './message.ts';
import { MailStore, type Measured } from './store.ts';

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

async function takeSeat(store: MailStore, event: HookEvent, mailbox: string): Promise<void> {
  const { project, seats: mailboxes } = store;
  const { agent, session } = event;
  const occupant = randomUUID();
  mailboxes.take(mailbox, event, occupant);
  recordPresence(project.stateHome, event, mailbox, foldersOf(project));
  project.journal().append('seat', mailbox, { agent, session, occupant });
  // Senders learn at once of what this makes void.
  const isBound = (message: Message): boolean =>
    bindingsOf(message).some(({ kind, name }) => kind === 'seat' && name === mailbox);
  await store.settle(store.all().filter(isUnanswered).filter(isBound), () => {});
}

function collect(store: MailStore, event: HookEvent, mailbox: string): Promise<Delivery | undefined> {
  const occupant = store.seats.conversationIn(mailbox);
  const isDue = (message: Message): boolean => awaitsDelivery(message, occupant) || awaitsNotice(message, occupant);
  return store.settle(store.all().filter(isDue), (measured) => {
    if (occupant === null || !store.seats.isHeldBy(mailbox, event)) return undefined;
    const due = measured.filter(({ message }) => isDue(message)).slice(0, MOST_AT_ONCE);
    const messages = due.filter(({ message }) => awaitsDelivery(message, occupant));
    const notices = due.map(({ message }) => message).filter((message) => awaitsNotice(message, occupant));
    for (const { message } of messages) store.record(message, { is: 'delivered' });
    for (const message of notices) store.record(message, { is: 'told' });
    if (!store.all().some(isDue)) store.seats.unflag(mailbox);
    return due.length > 0 ? { messages, notices } : undefined;
  });
}

function foldersOf({ repository, stateFolder }: Project): RepositoryFolders {
  return { gitFolder: repository.commonFolder, stateFolder };
}

/** Gives the conversation its mailbox if due, and hands over its mail. It stays with the repository it began in. */
export function attendMailbox(event: HookEvent, home: string, mailbox: string): Promise<Delivery | undefined> {
  const known = presenceOf(home, event, mailbox)?.venue;
  // Copilot sets `safe.bareRepository`, under which older gits refuse to start inside a git folder.
  const cwd = known?.gitFolder.replace(/\/\.git$/, '') ?? event.cwd;
  return withLocation({ cwd, home }, async (place) => {
    const project = place.project ?? place.bare;
    if (!project) {
      // Outside a repository there are no mailboxes.
      recordPresence(home, event, mailbox, known);
      return undefined;
    }
    const store = new MailStore(project);
    if (store.seats.isTakenBy(mailbox, event)) await takeSeat(store, event, mailbox);
    else recordPresence(home, event, mailbox, foldersOf(project));
    return carriesMail(event) && store.seats.isFlagged(mailbox) ? collect(store, event, mailbox) : undefined;
  });
}
