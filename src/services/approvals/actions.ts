import { fingerprint } from '../../core/fingerprint.ts';
import { isSameState } from '../../core/target.ts';
import type { Entry, Journal } from '../journal/journal.ts';
import { type Action, type ActionRequest, type Ending, hasExpired, REQUEST_SECONDS, targetOf } from './approval.ts';
import { approvalOf, codeOf, endOf, endRequest, isAction, requestByCode } from './requests.ts';

export interface Attempt {
  asker: ActionRequest['asker'];
  /** The whole of the action, unmasked. Another spelling is another action. */
  identity: string;
  /** As measured just now. */
  action: Action;
  expiresSeconds: number;
  /** Whether the conversation has been cleared or compacted since a time. */
  hasBrokenSince(time: number): boolean;
}

export type Settled =
  | { is: 'approved'; request: ActionRequest }
  /** `earlier` says what became of the last yes to this action. */
  | { is: 'waiting'; request: ActionRequest; earlier?: Ending }
  /** No yes can be bound to it. */
  | { is: 'unreadable' };

export type ActionEntry = Entry<'request'> & { body: ActionRequest };

const MOST_LISTED = 1000;

function isOutOfTime(journal: Journal, { time, body }: ActionEntry): boolean {
  const approval = approvalOf(journal, body.fingerprint);
  return hasExpired(body, Date.parse(time), approval && Date.parse(approval.time), Date.now());
}

/** Why a request can no longer be approved, as far as that can be told without measuring. */
export function endingOf(journal: Journal, entry: ActionEntry): Ending | undefined {
  return endOf(journal, entry.body.fingerprint)?.body.how ?? (isOutOfTime(journal, entry) ? 'expired' : undefined);
}

function lapseOf(journal: Journal, entry: ActionEntry, attempt: Attempt): Ending | undefined {
  if (isOutOfTime(journal, entry)) return 'expired';
  if (!isSameState(entry.body.target, targetOf(attempt.action.losses))) return 'target-changed';
  return attempt.hasBrokenSince(Date.parse(entry.time)) ? 'conversation-changed' : undefined;
}

function settle(journal: Journal, attempt: Attempt, mayUse: boolean): Settled {
  const { asker, identity, action, expiresSeconds } = attempt;
  const target = targetOf(action.losses);
  return journal.transaction((): Settled => {
    let earlier: Ending | undefined;
    // Each time that the same conversation asks for the same action is a round, with a code of its own.
    for (let round = 0; ; round++) {
      const subject = fingerprint('action', asker.agent, asker.conversation, action.folder, identity, round);
      const code = codeOf(journal, subject);
      const entry = requestByCode(journal, code) as ActionEntry | undefined;
      if (!entry) {
        if (target === null || !isSameState(asker.conversation, asker.conversation)) return { is: 'unreadable' };
        const request = { code, fingerprint: subject, asker, action, target, expiresSeconds };
        journal.append('request', code, request);
        return { is: 'waiting', request, earlier };
      }
      const ended = endOf(journal, subject)?.body.how;
      const isApproved = approvalOf(journal, subject) !== undefined;
      const ending = ended ?? lapseOf(journal, entry, attempt);
      if (!ending && !(isApproved && mayUse)) return { is: 'waiting', request: { ...entry.body, action } };
      if (!ended) endRequest(journal, entry.body, ending ?? 'used');
      if (!ending) return { is: 'approved', request: entry.body };
      earlier = journal.latest('approval', subject) && ending;
    }
  });
}

/** Uses up the approval of an action, or asks for one. Of any number of processes, one gets to use it. */
export const settleAction = (journal: Journal, attempt: Attempt): Settled => settle(journal, attempt, true);

/** The request that stands for an action, approved or not, which is made if there is none. Nothing is used up. */
export function pendingAction(journal: Journal, attempt: Attempt): ActionRequest | undefined {
  const settled = settle(journal, attempt, false);
  return settled.is === 'unreadable' ? undefined : settled.request;
}

/** Newest first. */
export function waitingActions(journal: Journal): ActionEntry[] {
  const oldest = new Date(Date.now() - REQUEST_SECONDS * 1000).toISOString();
  return journal
    .find({ kind: 'request', limit: MOST_LISTED })
    .filter((entry): entry is ActionEntry => entry.time > oldest && isAction(entry.body))
    .filter((entry) => !endingOf(journal, entry) && !approvalOf(journal, entry.body.fingerprint));
}
