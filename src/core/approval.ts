import { fingerprint } from './fingerprint.ts';

/** A request for a person's yes to one piece of content. It holds for as long as the fingerprint matches. */
export interface ApprovalRequest {
  code: string;
  fingerprint: string;
}

// No characters that people confuse when they read a code aloud or retype it.
const ALPHABET = '23456789abcdefghjkmnpqrstuvwxyz';
const SHORTEST = 4;

/** The shortest code for a fingerprint that no other request has. */
export function codeFor(subject: string, isTaken: (code: string) => boolean): string {
  const letters = [...Buffer.from(fingerprint(subject), 'hex')].map((byte) => ALPHABET[byte % ALPHABET.length]);
  // A leading digit keeps a code from spelling a word that someone might type for another reason.
  const full = `${2 + (Number.parseInt(fingerprint(subject).slice(-2), 16) % 8)}${letters.join('')}`;
  let length = SHORTEST;
  while (length < full.length && isTaken(full.slice(0, length))) length++;
  return full.slice(0, length);
}
