import type { HookEvent, HookReply } from '../agents/payload.ts';
import type { GuardLog } from '../agents/worker/guard-log.ts';
import { readBackIn } from '../features/approve/index.ts';
import { beginTurn, checkInBackground, endTurn, newsFor } from '../features/gate/index.ts';
import { guardCall } from '../features/guard/index.ts';
import { collectMail } from '../features/mail/index.ts';

export { sourceStack } from '../platform/source-stack.ts';

// The events that need git. They are a bundle of their own, so that a harmless tool call never loads it.

export async function handlePrompt(event: HookEvent, home: string): Promise<HookReply> {
  const answer = readBackIn(event, home);
  await beginTurn(event, home);
  return answer();
}

export const handleTool: (event: HookEvent, home: string, log?: GuardLog) => Promise<HookReply> = guardCall;

export const handleStop: (event: HookEvent, home: string) => Promise<HookReply> = endTurn;

export const handleNews: (event: HookEvent, home: string) => Promise<HookReply> = newsFor;

export const handleCheck: typeof checkInBackground = checkInBackground;

export async function deliverMail(event: HookEvent, home: string, mailbox: string): Promise<string | undefined> {
  const mail = await collectMail(event, home, mailbox);
  // Mail at a stop sets the agent to work again, with no prompt.
  if (mail && event.moment === 'stop') await beginTurn({ ...event, text: '' }, home);
  return mail;
}
