import type { Finding } from '../../core/finding.ts';
import { listOf } from '../../core/words.ts';
import type { Entry, Journal } from '../journal/journal.ts';
import { type ActionRequest, type Approval, type ApprovalRequest, codeFor, type Ending } from './approval.ts';

/** For content: its approval holds for as long as the fingerprint matches. */
export interface FindingRequest extends ApprovalRequest {
  finding: Finding;
}

export type Request = FindingRequest | ActionRequest;

interface End extends ApprovalRequest {
  how: Ending;
}

export const isAction = (request: Request): request is ActionRequest => 'action' in request;

export function sentenceFor(request: Request): string {
  if (!isAction(request)) return request.finding.message;
  const { what, losses } = request.action;
  return `\`${what}\` ${listOf(losses.map(({ says }) => says))}.`;
}

export function requestByCode(journal: Journal, code: string): Entry<'request'> | undefined {
  return journal.latest('request', code);
}

/** The code that a subject has, or would get. Call it in a transaction if a request is to follow. */
export function codeOf(journal: Journal, subject: string): string {
  return codeFor(subject, (code) => ![undefined, subject].includes(requestByCode(journal, code)?.body.fingerprint));
}

export function endOf(journal: Journal, subject: string): Entry<'end'> | undefined {
  return journal.latest('end', subject);
}

export function endRequest(journal: Journal, { code, fingerprint }: ApprovalRequest, how: Ending): void {
  journal.append('end', fingerprint, { code, fingerprint, how });
}

/** The yes that stands, if there is one. */
export function approvalOf(journal: Journal, subject: string): Entry<'approval'> | undefined {
  const approval = journal.latest('approval', subject);
  return approval && approval.id > (endOf(journal, subject)?.id ?? 0) ? approval : undefined;
}

/** Only for a caller that has had the person's yes. */
export function recordApproval(journal: Journal, request: Request, how: Approval['how']): void {
  const by = process.env.USER ?? process.env.LOGNAME ?? `uid ${process.getuid?.()}`;
  const { code, fingerprint } = request;
  journal.append('approval', fingerprint, { code, fingerprint, by, how, message: sentenceFor(request) });
}

declare module '../journal/journal.ts' {
  interface Bodies {
    request: Request;
    approval: Approval;
    end: End;
    /** The signature that a grilling's contract waits for, by the contract's file. */
    draft: FindingRequest & { grilling?: string };
    /** The subject to sign. */
    'to-sign': string;
    /** The signature, by its subject. */
    signed: string;
  }
}
