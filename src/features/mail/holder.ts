import { ReadbackError } from '../../core/errors.ts';

/** Persian words hold U+200C. */
const MAILBOX_NAME = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}\u200c_-]{0,39}$/u;

/** Names are compared in lower case, since they are also file names and words in a sentence. */
export function mailboxName(given: string): string {
  const name = given.normalize('NFKC').toLowerCase();
  if (MAILBOX_NAME.test(name)) return name;
  throw new ReadbackError(
    `"${given}" cannot name a mailbox. Use up to 40 letters, digits, - and _, such as lead or test-2.`,
  );
}

/** One event of a conversation that was started for a mailbox. */
export interface Sign {
  moment: string;
  source?: string;
  subagent?: string;
}

/** How that conversation stood before the event. */
export interface Standing {
  /** It took this mailbox last. */
  isHolder: boolean;
  /** It has been in this mailbox before. */
  isKnown: boolean;
  hasEnded: boolean;
  /** Another took the mailbox last and has ended, or nobody has taken it. */
  isMailboxEmpty: boolean;
}

/** What was under way when a conversation ended may report later, but only a live one begins something. */
export function hasEndedAfter({ moment }: Sign, hadEnded: boolean): boolean {
  return moment === 'end' || (hadEnded && (moment === 'after-tool' || moment === 'stop'));
}

/** Whoever takes a mailbox is a new holder, even one that held it before, so no old message ever holds again. */
export function takesMailbox(sign: Sign, { isHolder, isKnown, hasEnded, isMailboxEmpty }: Standing): boolean {
  if (hasEndedAfter(sign, hasEnded)) return false;
  if (sign.moment === 'start' && sign.source !== 'compact') return !(isHolder && sign.source === 'resume');
  return !isHolder && (!isKnown || isMailboxEmpty);
}

export function carriesMail({ moment, subagent }: Sign): boolean {
  return !subagent && (moment === 'prompt' || moment === 'after-tool' || moment === 'stop');
}
