import type { Tree } from '../../core/tree.ts';
import type { Journal } from '../journal/journal.ts';
import type { ApprovalSettings } from '../settings/settings.ts';
import { SETTINGS_FILE } from '../settings/settings.ts';
import { signatureFile } from './approval.ts';
import { approvalOf, codeOf, isAction, type Request, sentenceFor } from './requests.ts';
import { isSignedBy, sign } from './ssh-signature.ts';

export type Signed =
  { by: string; time: string; flaw?: undefined } | { by?: undefined; time?: undefined; flaw: string };

interface Statement {
  version: 1;
  fingerprint: string;
  says: string;
  time: string;
}

/** Made from the values, so that a formatter or other line ends leave the signature good. */
const signedText = ({ version, fingerprint, says, time }: Statement): string =>
  JSON.stringify([version, fingerprint, says, time]);

/** The text of the file that carries the approval. */
export function signApproval(request: Request, key: string, fingerprint: string = request.fingerprint): string {
  const statement: Statement = { version: 1, fingerprint, says: sentenceFor(request), time: new Date().toISOString() };
  return `${JSON.stringify({ ...statement, signature: sign(signedText(statement), key) }, null, 2)}\n`;
}

export function checkSignature(text: string, subject: string, signers: ApprovalSettings['signers']): Signed {
  let file: Statement & { signature: string };
  try {
    file = { ...JSON.parse(text) };
  } catch {
    return { flaw: `${signatureFile(subject)} is not valid JSON` };
  }
  if (file.version !== 1) return { flaw: 'it is in a format that this Readback does not read' };
  if (file.fingerprint !== subject) return { flaw: 'it is for something else' };
  const keys = Object.entries(signers);
  if (keys.length === 0) return { flaw: `the base's ${SETTINGS_FILE} lists no approvals.signers` };
  const [by] = keys.find(([, key]) => isSignedBy(signedText(file), String(file.signature), key)) ?? [];
  return by === undefined
    ? { flaw: `it was altered, or its key is not under approvals.signers in the base's ${SETTINGS_FILE}` }
    : { by, time: String(file.time) };
}

/** The signed approvals that a tree carries for these subjects. */
export async function signaturesIn(
  tree: Tree,
  subjects: readonly string[],
  signers: ApprovalSettings['signers'],
): Promise<Map<string, Signed>> {
  const found = new Map<string, Signed>();
  for (const subject of subjects) {
    const text = await tree.read(signatureFile(subject));
    if (text !== undefined) found.set(subject, checkSignature(text, subject, signers));
  }
  return found;
}

/** What a signed approval says that it is for. Empty if it is none. */
export function subjectOf(text: string): string {
  try {
    return String(JSON.parse(text).fingerprint);
  } catch {
    return '';
  }
}

/** Lets a signed approval from another machine count in this journal, if it is good. */
export function recordSigned(journal: Journal, text: string, signers: ApprovalSettings['signers']): void {
  const fingerprint = subjectOf(text);
  const { by } = checkSignature(text, fingerprint, signers);
  if (by === undefined || approvalOf(journal, fingerprint)) return;
  const approval = { code: codeOf(journal, fingerprint), fingerprint, by, message: JSON.parse(text).says };
  journal.append('approval', fingerprint, { ...approval, how: 'signature' });
}

/** A yes that another machine checks must be signed, for a subject that both can work out. */
export function expectSignature(journal: Journal, key: string, subject: string): void {
  if (journal.latest('to-sign', key)?.body !== subject) journal.append('to-sign', key, subject);
}

export function subjectToSign(journal: Journal, request: Request): string | undefined {
  return journal.latest('to-sign', isAction(request) ? `run ${request.asker.conversation}` : request.fingerprint)?.body;
}

export const storedSignature = (journal: Journal, subject: string): string | undefined =>
  journal.latest('signed', subject)?.body;
