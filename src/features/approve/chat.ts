import { REFUSAL_PREFIX } from '../../agents/hook-events.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { guardSettings } from '../../engine/guard-settings.ts';
import { clipped } from '../../presentation/text/approval.ts';
import { endingOf } from '../../services/approvals/actions.ts';
import { ENDINGS } from '../../services/approvals/approval.ts';
import { waitingFindings } from '../../services/approvals/findings.ts';
import { whyNoChat } from '../../services/approvals/presence.ts';
import {
  approvalOf,
  isAction,
  type Request,
  recordApproval,
  requestByCode,
  sentenceFor,
} from '../../services/approvals/requests.ts';
import type { Offer } from '../../services/conversations/conversation.ts';
import { withJournal } from '../../services/location.ts';

/** A code that was read back. `refusal` says why that approves nothing. */
export interface ReadBack {
  request: Request;
  refusal?: string;
  /** The person's next message can still approve it. */
  isStillOpen?: boolean;
}

/**
 * `offers` are those since the person's last message. `whyNot` is set where the message cannot be a yes, whatever waits.
 * Undefined when it only looks like a code.
 */
export function answerByChat(
  event: HookEvent,
  home: string,
  code: string,
  offers: readonly Offer[],
  whyNot?: string,
): Promise<ReadBack | undefined> {
  const offer = offers.find((open) => open.code === code);
  return withJournal({ cwd: offer?.folder ?? event.cwd, home }, async (journal, project) => {
    const entry = requestByCode(journal(), code);
    if (!entry) return undefined;
    const request = entry.body;
    const refused = (refusal: string): ReadBack => ({ request, refusal });
    const ending = isAction(request) ? endingOf(journal(), { ...entry, body: request }) : undefined;
    if (ending) return whyNot ? undefined : refused(`it ${ENDINGS[ending]}`);
    if (approvalOf(journal(), request.fingerprint)) return whyNot ? undefined : { request };
    const findings = project ? waitingFindings(journal(), project.repository.root) : [];
    const isWaiting = isAction(request) || offer || findings.some(({ id }) => id === request.fingerprint);
    if (!isWaiting) return whyNot ? undefined : refused('it is not among the findings of the latest verdict');
    const chatIsOff = whyNoChat(event.agent, (await guardSettings(project)).approvals);
    if (chatIsOff) return refused(chatIsOff);
    if (isAction(request) && !offer)
      return refused('another message came between the request and this one, or another conversation made it');
    if (whyNot) return { ...refused(whyNot), isStillOpen: true };
    recordApproval(journal(), request, 'chat');
    return { request };
  });
}

export function formatReadBack({ request, refusal, isStillOpen }: ReadBack): { forAgent: string; forPerson: string } {
  const { code } = request;
  if (refusal) {
    const again = isAction(request) && !isStillOpen ? ' An attempt to do it asks again.' : '';
    const next = isStillOpen
      ? `To approve it, reply with just ${code}, or run \`readback approve ${code}\` in a terminal.`
      : '`readback approve` in a terminal lists what waits.';
    return {
      forAgent: `${REFUSAL_PREFIX} This message does not approve ${code}: ${refusal}.${again}`,
      forPerson: `Readback: ${code} is not approved: ${refusal}. ${next}`,
    };
  }
  const what = clipped(sentenceFor(request));
  const next = isAction(request) ? ' Repeat it unchanged, once. Nothing else is approved.' : '';
  return {
    forAgent: `${REFUSAL_PREFIX} The person approved ${code}: ${what}${next}`,
    forPerson: `Readback: ${code} is approved. ${what} \`readback approve ${code} --revoke\` takes it back.`,
  };
}
