import { REFUSAL_PREFIX } from '../../agents/hook-events.ts';
import { clipped, lossLines } from '../../presentation/text/approval.ts';
import { ENDINGS } from '../../services/approvals/approval.ts';
import { sentenceFor } from '../../services/approvals/requests.ts';
import type { GuardDecision } from './guard.ts';

/** What the agent, and over its shoulder the person, reads when a tool is denied. */
export function formatDenial(decision: Exclude<GuardDecision, { is: 'allowed' }>): string {
  if (decision.is === 'person-only')
    return `${REFUSAL_PREFIX} Not run: only a person may ${clipped(decision.may)}. Ask them to do it in a terminal of their own.`;
  if (decision.is === 'unapprovable')
    return [
      `${REFUSAL_PREFIX} Not run:`,
      ...lossLines(decision.action),
      `${clipped(decision.why)} Name the target plainly or more narrowly, or ask the person to do it themselves.`,
    ].join('\n');
  const { request, earlier, mayChat } = decision;
  const reply = mayChat ? `reply with just ${request.code}, or run` : 'run';
  return [
    `${REFUSAL_PREFIX} Not run: this needs a person's approval.${earlier ? ` The last one ${ENDINGS[earlier]}.` : ''}`,
    ...lossLines(request.action),
    `If it is needed, tell the person this and wait. They can ${reply} \`readback approve ${request.code}\` in a terminal. Then repeat it unchanged. Do not reach the same end another way.`,
  ].join('\n');
}

/** For the person who watches a run. */
export function formatDenialInRun(decision: Exclude<GuardDecision, { is: 'allowed' }>): string {
  if (decision.is === 'person-only') return `Only a person may ${clipped(decision.may)}.`;
  if (decision.is === 'unapprovable') return `${clipped(decision.action.what)}: ${clipped(decision.why)}`;
  return `${clipped(sentenceFor(decision.request))} To allow it: readback approve ${decision.request.code}`;
}

/** In Readback's own words, since the agent's account of a code may be wrong. */
export function formatOffer({ request }: Extract<GuardDecision, { is: 'waiting' }>): string {
  return `Readback: ${request.code} waits for you. ${clipped(sentenceFor(request))}`;
}
