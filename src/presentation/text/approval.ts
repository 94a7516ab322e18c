import { SETTINGS_RULES } from '../../checks/settings/rules.ts';
import { duration, shorten } from '../../core/words.ts';
import { type Action, PROPOSAL_RULE, RUN_ASKER, SIGNATURE_RULE } from '../../services/approvals/approval.ts';
import { isAction, type Request } from '../../services/approvals/requests.ts';
import { type Paint, plain } from './terminal.ts';
import { findingLines } from './verdict.ts';

const WIDEST = 300;
const MOST_LISTED = 5;

export const clipped = (text: string): string => shorten(plain(text), WIDEST);

function firstFew(lines: string[]): string[] {
  const rest = lines.length - MOST_LISTED;
  return rest > 0 ? [...lines.slice(0, MOST_LISTED), `- and ${rest} more`] : lines;
}

export function lossLines({ losses, reviews }: Action): string[] {
  return [
    ...losses.flatMap(({ says, details, unmeasured }) => [
      `- It ${clipped(says)}.`,
      ...details.map((detail) => `    ${clipped(detail)}`),
      ...(unmeasured ? [`  Not measured: ${clipped(unmeasured)}`] : []),
    ]),
    ...firstFew(reviews.map((review) => `- Unanswered: ${clipped(review)}`)),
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
  if (isAction(request) && request.asker.agent === RUN_ASKER) return 'merges this tree, once';
  if (!isAction(request) && request.finding.rule === PROPOSAL_RULE)
    return 'lets the worker go on with it at `readback run --resume`';
  if (isAction(request))
    return `lets that conversation do it once, within ${duration(request.expiresSeconds)}, if the target has not changed`;
  if (request.finding.rule === SIGNATURE_RULE) return 'signs exactly this text, and any edit voids the signature';
  return SETTINGS_RULES.made(request.finding)
    ? 'puts exactly this version of the file into force'
    : 'waives this one finding, until what it is about changes';
}
