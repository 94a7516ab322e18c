import { REFUSAL_PREFIX } from '../../agents/hook-events.ts';
import { SIGNATURE_RULE } from '../../checks/contract/signature.ts';
import { duration, shorten } from '../../core/words.ts';
import type { ReadBack } from '../../features/approve/chat.ts';
import type { GuardDecision } from '../../features/guard/guard.ts';
import { PROPOSAL_RULE, RUN_ASKER } from '../../features/run/protocol/run.ts';
import { type Action, ENDINGS } from '../../services/approvals/approval.ts';
import { isAction, type Request, sentenceFor } from '../../services/approvals/requests.ts';
import { type Paint, plain } from './terminal.ts';
import { findingLines } from './verdict.ts';

const WIDEST = 300;
const MOST_LISTED = 5;

const line = (text: string): string => shorten(plain(text), WIDEST);

function firstFew(lines: string[]): string[] {
  const rest = lines.length - MOST_LISTED;
  return rest > 0 ? [...lines.slice(0, MOST_LISTED), `- and ${rest} more`] : lines;
}

function lossLines({ losses, reviews }: Action): string[] {
  return [
    ...losses.flatMap(({ says, details, unmeasured }) => [
      `- It ${line(says)}.`,
      ...details.map((detail) => `    ${line(detail)}`),
      ...(unmeasured ? [`  Not measured: ${line(unmeasured)}`] : []),
    ]),
    ...firstFew(reviews.map((review) => `- Unanswered: ${line(review)}`)),
  ];
}

/** All of a request. A command is never cut short here, since the yes is to all of it. */
export function requestLines(request: Request, paint: Paint): string[] {
  if (!isAction(request) && request.finding.rule === SIGNATURE_RULE) {
    const text = request.finding.evidence.flatMap(({ quote }) => quote.split('\n'));
    return [paint('bold', 'The contract'), ...text.map((row) => `  ${plain(row)}`)];
  }
  if (!isAction(request)) return findingLines({ ...request.finding, next: undefined }, paint);
  const { asker, action } = request;
  return [
    plain(`${asker.agent} (conversation ${asker.conversation.slice(0, 8)}) asks to do this in ${action.folder}:`),
    '',
    ...action.what.split('\n').map((text) => `  ${paint('bold', plain(text))}`),
    '',
    ...lossLines(action),
  ];
}

/** Completes "Approving ...". */
export function effectOf(request: Request): string {
  if (isAction(request) && request.asker.agent === RUN_ASKER)
    return `lets \`readback run --resume\` merge this tree once, within ${duration(request.expiresSeconds)}`;
  if (!isAction(request) && request.finding.rule === PROPOSAL_RULE)
    return 'lets the worker go on with it at `readback run --resume`';
  if (isAction(request))
    return `lets that conversation do it once, within ${duration(request.expiresSeconds)}, if the target has not changed`;
  if (request.finding.rule === SIGNATURE_RULE) return 'signs exactly this text, and any edit voids the signature';
  return request.finding.rule.startsWith('settings/')
    ? 'puts exactly this version of the file into force'
    : 'waives this one finding, until what it is about changes';
}

/** What the agent, and over its shoulder the person, reads when a tool is denied. */
export function formatDenial(decision: Exclude<GuardDecision, { is: 'allowed' }>): string {
  if (decision.is === 'person-only')
    return `${REFUSAL_PREFIX} Not run: only a person may ${line(decision.may)}. Ask them to do it in a terminal of their own.`;
  if (decision.is === 'unapprovable')
    return [
      `${REFUSAL_PREFIX} Not run:`,
      ...lossLines(decision.action),
      `${line(decision.why)} Name the target plainly or more narrowly, or ask the person to do it themselves.`,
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
  if (decision.is === 'person-only') return `Only a person may ${line(decision.may)}.`;
  if (decision.is === 'unapprovable') return `${line(decision.action.what)}: ${line(decision.why)}`;
  return `${line(sentenceFor(decision.request))} To allow it: readback approve ${decision.request.code}`;
}

/** In Readback's own words, since the agent's account of a code may be wrong. */
export function formatOffer({ request }: Extract<GuardDecision, { is: 'waiting' }>): string {
  return `Readback: ${request.code} waits for you. ${line(sentenceFor(request))}`;
}

export function formatReadBack({ request, refusal }: ReadBack): { forAgent: string; forPerson: string } {
  const { code } = request;
  if (refusal) {
    const again = isAction(request) ? ' An attempt to do it asks again.' : '';
    return {
      forAgent: `${REFUSAL_PREFIX} This message does not approve ${code}: ${refusal}.${again}`,
      forPerson: `Readback: ${code} is not approved: ${refusal}. \`readback approve\` in a terminal lists what waits.`,
    };
  }
  const what = line(sentenceFor(request));
  const next = isAction(request) ? ' Repeat it unchanged, once. Nothing else is approved.' : '';
  return {
    forAgent: `${REFUSAL_PREFIX} The person approved ${code}: ${what}${next}`,
    forPerson: `Readback: ${code} is approved. ${what} \`readback approve ${code} --revoke\` takes it back.`,
  };
}
