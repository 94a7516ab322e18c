import type { HeldClaim } from '../../core/claim.ts';
import { isSameState, type State, type Subject } from '../../core/target.ts';

export const MOST_CHARACTERS = 2000;
export const MOST_SUBJECTS = 10;

export interface Binding extends Subject {
  isSender?: boolean;
  state: State;
}

/** A message as it was sent. `occupant` and `sender` are the states of the mailboxes `to` and `from`. */
export interface Letter {
  /** Null for a person, or a script, with no mailbox. */
  from: string | null;
  sender: State;
  to: string;
  occupant: State;
  about: Binding[];
  text: string;
  /** It is void once the conversation that sent it has been replaced. */
  endsWithSender?: boolean;
  /** What the text says of tests, commits and files, as Readback found it at sending. */
  claims?: MeasuredClaim[];
  /** The folder or the commit in which those were measured. */
  measuredIn?: string;
}

export type MeasuredClaim = Pick<HeldClaim, 'kind' | 'quote' | 'status' | 'reason'>;

/** `checked`: the recipient found it valid. `told`: the sender learned that it is void. */
export type MailEvent =
  | ({ is: 'sent' } & Letter)
  | { is: 'delivered' | 'checked' | 'told' }
  | { is: 'acknowledged'; answer?: string }
  | { is: 'void'; reason: string };

/** `at` has the time at which each event first happened. */
export interface Message extends Letter {
  id: string;
  state: MailState;
  at: { sent: string } & Partial<Record<MailEvent['is'], string>>;
  answer?: string;
  whyVoid?: string;
}

type MailState = 'sent' | 'delivered' | 'acknowledged' | 'void';
export type Validity = { is: 'valid' } | { is: 'void' | 'unknown'; reason: string };
export type StateNow = (subject: Subject) => State | undefined;

/** Events only add to a message, and the first of each kind stands. */
export function applyEvent(messages: Map<string, Message>, id: string, event: MailEvent, time: string): void {
  const message = messages.get(id);
  if (event.is === 'sent') {
    const { is, ...letter } = event;
    messages.set(id, message ?? { id, state: 'sent', ...letter, at: { sent: time } });
  } else if (message && !message.at[event.is]) {
    message.at[event.is] = time;
    if (event.is === 'void' || event.is === 'acknowledged' || (event.is === 'delivered' && message.state === 'sent'))
      message.state = event.is;
    if (event.is === 'void') message.whyVoid = event.reason;
    if (event.is === 'acknowledged') message.answer = event.answer;
  }
}

export function bindingsOf({ from, sender, to, occupant, about, endsWithSender }: Letter): Binding[] {
  const own: Binding[] = from && endsWithSender ? [{ kind: 'seat', name: from, state: sender, isSender: true }] : [];
  return [{ kind: 'seat', name: to, state: occupant }, ...about, ...own];
}

function validityOfBinding({ kind, name, state, isSender }: Binding, now: State | undefined): Validity {
  if (isSameState(state, now)) return { is: 'valid' };
  const isGone = !isSameState(now, now);
  if (isSender)
    return {
      is: 'void',
      reason: `the conversation of ${name} that sent it has ${isGone ? 'ended' : 'been replaced'}`,
    };
  if (kind === 'branch') return { is: 'void', reason: `branch ${name} ${isGone ? 'is gone' : 'has moved'}` };
  // A conversation can be resumed, and a path can become readable again.
  if (isGone && isSameState(state, state))
    return { is: 'unknown', reason: kind === 'seat' ? `mailbox ${name} is empty` : `${name} cannot be read` };
  return { is: 'void', reason: kind === 'seat' ? `mailbox ${name} has a new holder` : `${name} has changed` };
}

export function validityOf(message: Message, stateNow: StateNow): Validity {
  if (message.whyVoid) return { is: 'void', reason: message.whyVoid };
  const each = bindingsOf(message).map((binding) => validityOfBinding(binding, stateNow(binding)));
  return each.find(({ is }) => is === 'void') ?? each.find(({ is }) => is === 'unknown') ?? { is: 'valid' };
}

export function isUnanswered({ at }: Message): boolean {
  return !at.acknowledged && !at.void;
}

/** To carry out an order changes its subject, so one that passed its check can be acknowledged when it is void. */
export function canAcknowledge(message: Message, occupant: State, isValid: boolean): boolean {
  return isSameState(message.occupant, occupant) && (isValid || message.at.checked !== undefined);
}

export function awaitsDelivery(message: Message, occupant: State): boolean {
  return message.state === 'sent' && isSameState(message.occupant, occupant);
}

export function awaitsNotice(message: Message, occupant: State): boolean {
  return message.state === 'void' && !message.at.told && isSameState(message.sender, occupant);
}

// Korean, Japanese and Chinese put no space between a name and what follows it.
const IN_WORD = '(?![\\p{sc=Hangul}\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}])[\\p{L}\\p{M}\\d_]';

/** The mailboxes that a text names, as whole words in any case. In "lead-2", a mailbox of that name wins over "lead". */
export function seatsNamedIn(text: string, mailboxes: readonly string[]): string[] {
  const longestFirst = mailboxes.toSorted((a, b) => b.length - a.length).join('|');
  const names = new RegExp(`(?<!${IN_WORD})(?:${longestFirst})(?!${IN_WORD})`, 'gu');
  const found = new Set(text.normalize('NFKC').toLowerCase().match(names));
  return mailboxes.filter((mailbox) => found.has(mailbox));
}
