import { bothReplies, type HookEvent, type HookReply } from '../agents/payload.ts';
import type { GuardLog } from '../agents/worker/guard-log.ts';
import { readBackIn, scheduleIn } from '../features/approve/index.ts';
import { beginTurn, checkInBackground, endTurn, newsFor } from '../features/gate/index.ts';
import { guardCall } from '../features/guard/index.ts';
import { collectMail } from '../features/mail/index.ts';
import { ScheduledPrompts } from '../services/conversations/scheduled-prompts.ts';
import { limitJournalWait } from '../services/journal/wait.ts';

export { sourceStack } from '../platform/source-stack.ts';
export { bindVariables } from './bind-variables.ts';
export { wakeForMail } from './wake.ts';

// The events that need git. They are a bundle of their own, so that a harmless tool call never loads it.

/** Leaves the shortest hook, of 10 s, the time to say what went wrong. */
const JOURNAL_WAIT_MS = 4000;
limitJournalWait(JOURNAL_WAIT_MS);

const UNREAD = "Readback could not read the agent's last message, so its claims were not checked.";

export async function handlePrompt(event: HookEvent, home: string): Promise<HookReply> {
  // Either can fail without the other.
  const [answer, turn] = await Promise.allSettled([readBackIn(event, home), beginTurn(event, home)]);
  if (answer.status === 'rejected') throw answer.reason;
  if (turn.status === 'rejected' && !answer.value.forPerson) throw turn.reason;
  return answer.value;
}

export async function handleTool(event: HookEvent, home: string, log?: GuardLog): Promise<HookReply> {
  return event.scheduled ? scheduleIn(event, home) : guardCall(event, home, log);
}

export async function handleStop(event: HookEvent, home: string): Promise<HookReply> {
  if (event.scheduled) new ScheduledPrompts(home, event).replace(event.scheduled);
  const text = await (await import('../agents/last-message.ts')).lastMessageAt(event);
  const reply = await endTurn({ ...event, text: text ?? '' }, home);
  return text === undefined ? bothReplies(reply, { forPerson: UNREAD }) : reply;
}

export const handleNews: (event: HookEvent, home: string) => Promise<HookReply> = newsFor;

export const handleCheck: typeof checkInBackground = (order) => {
  limitJournalWait(undefined);
  return checkInBackground(order);
};

export async function deliverMail(event: HookEvent, home: string, mailbox: string): Promise<string | undefined> {
  const mail = await collectMail(event, home, mailbox);
  // Mail at a stop sets the agent to work again, with no prompt.
  if (mail && event.moment === 'stop') await beginTurn({ ...event, text: '' }, home);
  return mail;
}
