import type { HookEvent, HookReply } from '../../agents/payload.ts';
import type { GuardLog } from '../../agents/worker/guard-log.ts';
import { Conversation } from '../../services/conversations/conversation.ts';

export async function guardCall(event: HookEvent, home: string, log?: GuardLog): Promise<HookReply> {
  if (log?.takePass(event)) return {};
  const decision = await (await import('./guard.ts')).guardTool(event, home);
  if (decision.is === 'allowed') {
    new Conversation(home, event).recordTool(event, decision.approvedPaths);
    if (decision.approvedPaths) log?.sharePass(event);
    return { forPerson: decision.forPerson };
  }
  const { formatDenial, formatDenialInRun, formatOffer } = await import('./text.ts');
  log?.addDenial(formatDenialInRun(decision));
  return { refusal: formatDenial(decision), forPerson: decision.is === 'waiting' ? formatOffer(decision) : undefined };
}
