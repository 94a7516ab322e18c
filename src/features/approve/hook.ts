import { REFUSAL_PREFIX } from '../../agents/hook-events.ts';
import type { HookEvent, HookReply } from '../../agents/payload.ts';
import { codeReadBack, codesIn } from '../../services/approvals/approval.ts';
import { Conversation, type Offer } from '../../services/conversations/conversation.ts';
import { isMarkedAsSent, ScheduledPrompts } from '../../services/conversations/scheduled-prompts.ts';

/** The transcript knows best, where it has the prompt already. */
export async function isFromPerson(event: HookEvent, home: string): Promise<boolean> {
  const recorded = (await import('../../agents/transcripts/lookups.ts')).isRecordedAsTyped(
    event.transcript,
    event.text,
  );
  return recorded ?? new ScheduledPrompts(home, event).mayBeTyped(event);
}

/** What a message says about each code that it may hold, up to the first that waits. */
async function answer(event: HookEvent, home: string, offers: Offer[], whyNot?: string): Promise<HookReply> {
  const whole = codeReadBack(event.text);
  const { answerByChat, formatReadBack } = await import('./chat.ts');
  for (const code of whole ? [whole] : codesIn(event.text)) {
    const why = whyNot ?? (whole ? undefined : 'the message says more than the code');
    const readBack = await answerByChat(event, home, code, offers, why);
    if (!readBack) continue;
    const offer = readBack.isStillOpen && !whyNot ? offers.find((each) => each.code === code) : undefined;
    if (offer) new Conversation(home, event).offer(offer);
    return formatReadBack(readBack);
  }
  return {};
}

/** Only the person's first message after a request can answer it. What an agent sends neither answers nor uses that up. */
export async function readBackIn(event: HookEvent, home: string): Promise<HookReply> {
  const conversation = new Conversation(home, event);
  const isCode = codeReadBack(event.text) !== undefined;
  const holdsCode = isCode || codesIn(event.text).length > 0;
  if (isMarkedAsSent(event) || (!holdsCode && conversation.offers().length === 0)) return {};
  if (!(await isFromPerson(event, home)))
    return isCode ? answer(event, home, conversation.offers(), 'the agent scheduled this message itself') : {};
  const offers = conversation.takeOffers();
  return holdsCode ? answer(event, home, offers) : {};
}

/** A scheduled code could not be told from the person's own. */
export function scheduleIn(event: HookEvent, home: string): HookReply {
  const { scheduled = [] } = event;
  if (scheduled.some(codeReadBack))
    return { refusal: `${REFUSAL_PREFIX} Not run: only a person may send an approval code. Ask them, and wait.` };
  new ScheduledPrompts(home, event).add(scheduled);
  return {};
}
