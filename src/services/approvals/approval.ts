import { fingerprint } from '../../core/fingerprint.ts';
import { isSameState, type Loss, type State } from '../../core/target.ts';

/** A request for a person's yes to one subject. */
export interface ApprovalRequest {
  code: string;
  fingerprint: string;
}

/** A person's yes. */
export interface Approval extends ApprovalRequest {
  by: string;
  how: 'terminal' | 'chat' | 'signature';
  /** What it was a yes to, in a sentence. */
  message: string;
}

/** Something that is done once. */
export interface Action {
  /** The command, or what else is to happen, with secrets masked. */
  what: string;
  folder: string;
  losses: Loss[];
  /** What others have said of the target, and nobody has answered. */
  reviews: string[];
}

export interface ActionRequest extends ApprovalRequest {
  asker: { agent: string; conversation: string };
  action: Action;
  target: State;
  expiresSeconds: number;
}

/** Why a request or its approval is over, for good. */
export type Ending = 'used' | 'revoked' | 'expired' | 'target-changed' | 'conversation-changed';

export const ENDINGS: Record<Ending, string> = {
  used: 'has been used',
  revoked: 'was taken back',
  expired: 'has expired',
  'target-changed': 'was for a target that has changed since',
  'conversation-changed': 'was for this conversation as it stood before it was cleared or compacted',
};

/** Signed approvals travel with the change in files of this name, which no fingerprint covers. */
export const signatureFile = (subject: string): string => `.readback/approvals/${subject}.json`;
export const isSignatureFile = (path: string): boolean => /^\.readback\/approvals\/[0-9a-f]{32,64}\.json$/.test(path);

/** A request that nobody answers is dropped after this long. */
export const REQUEST_SECONDS: number = 24 * 3600;

/** One state for all that an action would lose. It is unreadable if any part is, or if there is none. */
export function targetOf(losses: readonly Loss[]): State {
  const isReadable = losses.length > 0 && losses.every(({ state }) => isSameState(state, state));
  return isReadable ? fingerprint(losses.map(({ rule, state }) => [rule, state])) : null;
}

/** Times are in milliseconds. A clock that has gone back counts as time run out. */
export function hasExpired(
  { expiresSeconds }: ActionRequest,
  askedAt: number,
  approvedAt: number | undefined,
  now: number,
): boolean {
  const [from, seconds] = approvedAt === undefined ? [askedAt, REQUEST_SECONDS] : [approvedAt, expiresSeconds];
  return !(now >= from && now < from + seconds * 1000);
}

// No characters that people confuse when they read a code aloud or retype it.
const ALPHABET = '23456789abcdefghjkmnpqrstuvwxyz';
const SHORTEST = 4;
const CODE_WORD = /(?<![a-z\d])[2-9][2-9a-hjkmnp-z]{3,11}(?![a-z\d])/g;
const MOST_CODES = 20;
const READ_BACK = /^(?:(?:readback )?approve )?([2-9][2-9a-z]{3,11})$/;

/** The shortest code for a fingerprint that no other request has. */
export function codeFor(subject: string, isTaken: (code: string) => boolean): string {
  const letters = [...Buffer.from(fingerprint(subject), 'hex')].map((byte) => ALPHABET[byte % ALPHABET.length]);
  // A leading digit keeps a code from spelling a word that someone might type for another reason.
  const full = `${2 + (Number.parseInt(fingerprint(subject).slice(-2), 16) % 8)}${letters.join('')}`;
  let length = SHORTEST;
  while (length < full.length && isTaken(full.slice(0, length))) length++;
  return full.slice(0, length);
}

/** The code, if it is all that a message says. Capitals, wide letters, quotes and a full stop make no difference. */
export function codeReadBack(message: string): string | undefined {
  if (message.length > 80) return undefined;
  const words = message.normalize('NFKC').toLowerCase().replace(/[`"']/g, '').trim();
  return READ_BACK.exec(words.replace(/[.!。]$/, '').replace(/\s+/g, ' '))?.[1];
}

/** The first few words of a message that could be codes. */
export function codesIn(message: string): string[] {
  const words = message.normalize('NFKC').toLowerCase().match(CODE_WORD) ?? [];
  return [...new Set(words)].slice(0, MOST_CODES);
}

/** Who asks for a merge, in place of an agent. The run's id stands for the conversation. */
export const RUN_ASKER = 'readback run';

export const PROPOSAL_RULE = 'run/proposal';
/** Approving its finding signs a contract. */
export const SIGNATURE_RULE = 'contract/signature';
