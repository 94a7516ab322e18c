import { setTimeout as sleep } from 'node:timers/promises';
import type { Seat } from '../../adapters/agents/occupants.ts';
import { ReadbackError } from '../../core/errors.ts';
import { awaitsNotice, canAcknowledge, isUnanswered, type Message } from '../../core/mail.ts';
import { isSameState } from '../../core/target.ts';
import type { Caller, Mailbox, Measured } from './mailbox.ts';
import { checkedText } from './send.ts';

export { withMailbox } from './mailbox.ts';
export { send } from './send.ts';

const POLL_MS = 250;
const RECENT_VOID = 5;

export interface Status {
  seats: Seat[];
  /** Every unanswered message, and the last few void ones. */
  messages: Message[];
}

export interface Outcome extends Measured {
  /** What the command set out to do has happened. */
  isDone: boolean;
}

function measure<T>(mailbox: Mailbox, id: string, then: (measured: Measured) => T): Promise<T> {
  return mailbox.settle([mailbox.get(id)], ([measured]) => then(measured as Measured));
}

function occupantOnly({ seat, occupant, hasLostSeat }: Caller, verb: string): void {
  if (occupant !== null) return;
  const why = hasLostSeat ? `Another conversation has taken the seat ${seat}.` : `Nobody holds the seat ${seat}.`;
  throw new ReadbackError(
    `Only a seat's present occupant can ${verb} its mail. ${seat ? why : 'READBACK_SEAT is not set.'} See \`readback mail status\`.`,
  );
}

/** A sender who has just been shown that its message is void needs no notice of that. */
function noteShown(mailbox: Mailbox, message: Message): void {
  if (awaitsNotice(message, mailbox.caller().occupant)) mailbox.record(message, { is: 'told' });
}

/** Anyone can check a message. The recipient's check is recorded, since it may act from then on. */
export function check(mailbox: Mailbox, id: string): Promise<Outcome> {
  return measure(mailbox, id, ({ message, validity }) => {
    const caller = mailbox.caller();
    noteShown(mailbox, message);
    if (validity.is === 'valid' && caller.seat === message.to) {
      occupantOnly(caller, 'act on');
      for (const is of ['delivered', 'checked'] as const) mailbox.record(message, { is });
    }
    return { message, validity, isDone: validity.is === 'valid' };
  });
}

export function acknowledge(mailbox: Mailbox, id: string, given?: string): Promise<Outcome> {
  const answer = given?.trim() ? checkedText(given) : undefined;
  return measure(mailbox, id, ({ message, validity }) => {
    const caller = mailbox.caller();
    occupantOnly(caller, 'acknowledge');
    if (caller.seat !== message.to)
      throw new ReadbackError(`${message.id} was sent to ${message.to}, so ${caller.seat} cannot acknowledge it.`);
    if (message.at.acknowledged && answer && answer !== message.answer)
      throw new ReadbackError(`${message.id} is already acknowledged. Say more with \`readback mail send\`.`);
    const isDone = canAcknowledge(message, caller.occupant, validity.is === 'valid');
    if (isDone) {
      mailbox.record(message, { is: 'delivered' });
      mailbox.record(message, { is: 'acknowledged', answer });
    }
    return { message, validity, isDone };
  });
}

/** The caller's unanswered messages, which count as delivered from now on. */
export function read(mailbox: Mailbox): Promise<Measured[]> {
  const caller = mailbox.caller();
  occupantOnly(caller, 'read');
  const own = mailbox
    .all()
    .filter((message) => isUnanswered(message) && isSameState(message.occupant, caller.occupant));
  return mailbox.settle(own, (measured) => {
    const open = measured.filter(({ message }) => isUnanswered(message));
    for (const { message } of open) mailbox.record(message, { is: 'delivered' });
    return open;
  });
}

/** What was acknowledged is over, so a later change to its subject is no news. */
export async function show(mailbox: Mailbox, id: string): Promise<Message> {
  const stored = mailbox.get(id);
  if (stored.state === 'acknowledged') return stored;
  return measure(mailbox, id, ({ message }) => {
    noteShown(mailbox, message);
    return message;
  });
}

/** Ends early once the message can no longer reach that state. */
export async function wait(
  mailbox: Mailbox,
  id: string,
  until: 'delivered' | 'acknowledged',
  seconds: number,
  signal?: AbortSignal,
): Promise<{ message: Message; isDone: boolean }> {
  const deadline = Date.now() + seconds * 1000;
  for (;;) {
    const began = Date.now();
    const message = await show(mailbox, id);
    const isVoid = message.state === 'void';
    const isDone = !isVoid && message.at[until] !== undefined;
    const mayFollow = !isVoid || canAcknowledge(message, mailbox.seats.occupantOf(message.to), false);
    if (isDone || !mayFollow || Date.now() >= deadline) return { message, isDone };
    // A large subject is measured less often.
    await sleep(Math.min(deadline - Date.now(), POLL_MS + 4 * (Date.now() - began)), undefined, { signal });
  }
}

export function status(mailbox: Mailbox): Promise<Status> {
  return mailbox.settle(mailbox.all().filter(isUnanswered), () => {
    const all = mailbox.all();
    const lapsed = all.filter((message) => message.state === 'void');
    const recent = lapsed.toSorted((a, b) => (a.at.void ?? '').localeCompare(b.at.void ?? '')).slice(-RECENT_VOID);
    return { seats: mailbox.seats.all(), messages: [...all.filter(isUnanswered), ...recent] };
  });
}
