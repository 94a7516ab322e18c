import { createHash } from 'node:crypto';

export type FingerprintPart = string | number | boolean | null | readonly FingerprintPart[];

/** SHA-256 over the parts as JSON, so that no two lists of parts share a fingerprint. */
export function fingerprint(...parts: FingerprintPart[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('hex');
}
