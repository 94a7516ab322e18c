import { setTimeout as sleep } from 'node:timers/promises';
import { ReadbackError } from '../../core/errors.ts';
import { isSameState } from '../../core/target.ts';
import type { Mailbox } from './mailboxes.ts';
import { awaitsNotice, canAcknowledge, isUnanswered, type Message } from './message.ts';
import { checkedText } from './send.ts';
import type { Caller, MailStore, Measured } from './store.ts';

export { send } from './send.ts';
export { withMailStore } from './store.ts';

const POLL_MS = 250;
const RECENT_VOID = 5;

export interface Status {
  seats: Mailbox[];
  /** Every unanswered message, and the last few void ones. */
  messages: Message[];
}

export interface Outcome extends Measured {
  /** What the command set out to do has happened. */
  isDone: boolean;
}

function measure<T>(store: MailStore, id: string, then: (measured: Measured) => T): Promise<T> {
  return store.settle([store.get(id)], ([measured]) => then(measured as Measured));
}

function occupantOnly({ seat: mailbox, occupant, hasLostSeat }: Caller, verb: string): void {
  if (occupant !== null) return;
  const why = hasLostSeat
    ? `Another conversation has taken the mailbox ${mailbox}.`
    : `Nobody holds the mailbox ${mailbox}.`;
  throw new ReadbackError(
    `Only a mailbox's current holder can ${verb} its mail. ${mailbox ? why : 'READBACK_SEAT is not set.'} See \`readback mail status\`.`,
  );
}

/** A sender who has just been shown that its message is void needs no notice of that. */
function noteShown(store: MailStore, message: Message): void {
  if (awaitsNotice(message, store.caller().occupant)) store.record(message, { is: 'told' });
}

/** Anyone can check a message. The recipient's check is recorded, since it may act from then on. */
export function check(store: MailStore, id: string): Promise<Outcome> {
  return measure(store, id, ({ message, validity }) => {
    const caller = store.caller();
    noteShown(store, message);
    if (validity.is === 'valid' && caller.seat === message.to) {
      occupantOnly(caller, 'act on');
      for (const is of ['delivered', 'checked'] as const) store.record(message, { is });
    }
    return { message, validity, isDone: validity.is === 'valid' };
  });
}

export function acknowledge(store: MailStore, id: string, given?: string): Promise<Outcome> {
  const answer = given?.trim() ? checkedText(given) : undefined;
  return measure(store, id, ({ message, validity }) => {
    const caller = store.caller();
    occupantOnly(caller, 'acknowledge');
    if (caller.seat !== message.to)
      throw new ReadbackError(`${message.id} was sent to ${message.to}, so ${caller.seat} cannot acknowledge it.`);
    if (message.at.acknowledged && answer && answer !== message.answer)
      throw new ReadbackError(`${message.id} is already acknowledged. Say more with \`readback mail send\`.`);
    const isDone = canAcknowledge(message, caller.occupant, validity.is === 'valid');
    if (isDone) {
      store.record(message, { is: 'delivered' });
      store.record(message, { is: 'acknowledged', answer });
    }
    return { message, validity, isDone };
  });
}

/** The caller's unanswered messages, which count as delivered from now on. */
export function read(store: MailStore): Promise<Measured[]> {
  const caller = store.caller();
  occupantOnly(caller, 'read');
  const own = store.all().filter((message) => isUnanswered(message) && isSameState(message.occupant, caller.occupant));
  return store.settle(own, (measured) => {
    const open = measured.filter(({ message }) => isUnanswered(message));
    for (const { message } of open) store.record(message, { is: 'delivered' });
    return open;
  });
}

/** What was acknowledged is over, so a later change to its subject is no news. */
export async function show(store: MailStore, id: string): Promise<Message> {
  const stored = store.get(id);
  if (stored.state === 'acknowledged') return stored;
  return measure(store, id, ({ message }) => {
    noteShown(store, message);
    return message;
  });
}

/** Ends early once the message can no longer reach that state. */
export async function wait(
  store: MailStore,
  id: string,
  until: 'delivered' | 'acknowledged',
  seconds: number,
  signal?: AbortSignal,
): Promise<{ message: Message; isDone: boolean }> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const began = Date.now();
    const message = await show(store, id);
    const isVoid = message.state === 'void';
    const isDone = !isVoid && message.at[until] !== undefined;
    const mayFollow = !isVoid || canAcknowledge(message, store.seats.conversationIn(message.to), false);
    if (isDone || !mayFollow || Date.now() >= deadline) return { message, isDone };
    // A large subject is measured less often.
    await sleep(Math.min(deadline - Date.now(), POLL_MS + 4 * (Date.now() - began)), undefined, { signal });
  }
}

export function status(store: MailStore): Promise<Status> {
  return store.settle(store.all().filter(isUnanswered), () => {
    const all = store.all();
    const lapsed = all.filter((message) => message.state === 'void');
    const recent = lapsed.toSorted((a, b) => (a.at.void ?? '').localeCompare(b.at.void ?? '')).slice(-RECENT_VOID);
    return { seats: store.seats.all(), messages: [...all.filter(isUnanswered), ...recent] };
  });
}
