import { SETTINGS_RULES } from '../../checks/settings/rules.ts';
import { DAY_MS } from '../../core/durations.ts';
import type { ActionRequest } from '../../services/approvals/approval.ts';
import { PROPOSAL_RULE, RUN_ASKER, SIGNATURE_RULE } from '../../services/approvals/approval.ts';
import type { Request } from '../../services/approvals/requests.ts';
import { isAction, requestByCode } from '../../services/approvals/requests.ts';
import type { Bodies, Journal, Kind } from '../../services/journal/journal.ts';

const MOST_ENTRIES = 10_000;

/** What Readback did for the person in the last seven days. */
export interface WeeksWork {
  /** Agents' turns that got a verdict. */
  turns: number;
  /** Findings for which an agent was sent back. */
  shortcuts: number;
  /** Agents' steps that were held, and that nobody approved. */
  losses: number;
  /** Findings and held steps that a person approved. */
  waived: number;
}

export function weekOf(journal: Journal, now: number): WeeksWork {
  const from = new Date(now - 7 * DAY_MS).toISOString();
  function recent<Of extends Kind>(kind: Of): Bodies[Of][] {
    const bodies: Bodies[Of][] = [];
    for (const { time, body } of journal.each({ kind })) {
      if (time < from || bodies.length === MOST_ENTRIES) break;
      bodies.push(body);
    }
    return bodies;
  }
  const distinct = (all: unknown[][]): number => new Set(all.map((parts) => JSON.stringify(parts))).size;
  const held = recent('request')
    .filter(isAction)
    .filter(({ asker }) => asker.agent !== RUN_ASKER);
  const stepOf = ({ asker, action }: ActionRequest): string => JSON.stringify([asker, action.folder, action.what]);
  const approved = new Set(held.filter(({ fingerprint }) => journal.latest('approval', fingerprint)).map(stepOf));
  // A merge, a signature and new settings are asked for, and interrupt nothing.
  const isInterruption = (request: Request | undefined): boolean =>
    request !== undefined &&
    (isAction(request)
      ? request.asker.agent !== RUN_ASKER
      : ![SIGNATURE_RULE, PROPOSAL_RULE].includes(request.finding.rule) && !SETTINGS_RULES.made(request.finding));
  return {
    turns: distinct(
      recent('verdict').flatMap(({ turn }) => (turn ? [[turn.agent, turn.session, turn.startedAt]] : [])),
    ),
    shortcuts: distinct(
      recent('refusal').flatMap(({ turn, findings }) => findings.map(({ id }) => [turn.session, id])),
    ),
    losses: new Set(held.map(stepOf)).size - approved.size,
    waived: recent('approval').filter(({ code }) => isInterruption(requestByCode(journal, code)?.body)).length,
  };
}
