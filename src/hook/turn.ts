import { isTyped } from '../agents/hook-events.ts';
import type { HookEvent } from '../agents/payload.ts';
import type { HookReply } from '../agents/reply.ts';
import type { GuardLog } from '../agents/worker/guard-log.ts';
import { codeReadBack } from '../services/approvals/approval.ts';
import { Conversation } from '../services/conversations/conversation.ts';

// The events that need git. They are a bundle of their own, so that a harmless tool call never loads it.

export async function handlePrompt(event: HookEvent, home: string): Promise<HookReply> {
  // Only the first message after a request can answer it.
  const offers = isTyped(event.text) ? new Conversation(home, event).takeOffers() : [];
  await (await import('../features/gate/start-turn.ts')).startTurn(event, home);
  const code = codeReadBack(event.text);
  const answer = code && (await (await import('../features/approve/chat.ts')).answerByChat(event, home, code, offers));
  return answer ? (await import('../presentation/text/approval.ts')).formatReadBack(answer) : {};
}

export async function handleTool(event: HookEvent, home: string, log?: GuardLog): Promise<HookReply> {
  if (log?.takePass(event)) return {};
  const decision = await (await import('../features/guard/guard.ts')).guardTool(event, home);
  if (decision.is === 'allowed') {
    new Conversation(home, event).recordTool(event, decision.approvedPaths);
    if (decision.approvedPaths) log?.sharePass(event);
    return {};
  }
  const { formatDenial, formatDenialInRun, formatOffer } = await import('../presentation/text/approval.ts');
  log?.addDenial(formatDenialInRun(decision));
  return { refusal: formatDenial(decision), forPerson: decision.is === 'waiting' ? formatOffer(decision) : undefined };
}

export async function handleStop(event: HookEvent, home: string): Promise<HookReply> {
  // An agent that gives up on the hook must not leave a test run behind.
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => controller.abort(new Error(`it was ended by ${name}`)));
  const decision = await (await import('../features/gate/stop.ts')).judgeStop(event, home, controller.signal);
  const { formatRefusal, formatUnresolved } = await import('../features/gate/text.ts');
  if (decision.is === 'refused') return { refusal: formatRefusal(decision.findings) };
  return { forPerson: formatUnresolved(decision.findings, decision.unknown) };
}

export async function deliverMail(event: HookEvent, home: string, seat: string): Promise<string | undefined> {
  const mail = await (await import('../features/mail/hook-delivery.ts')).deliverMail(event, home, seat);
  // Mail at a stop sets the agent to work again, with no prompt.
  if (mail && event.moment === 'stop')
    await (await import('../features/gate/start-turn.ts')).startTurn({ ...event, text: '' }, home);
  return mail;
}
