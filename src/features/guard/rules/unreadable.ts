import { mayNeedGuard, mayWrite } from '../triggers.ts';
import { hazard } from './loss.ts';
import type { Hazard, Step } from './rule.ts';

/** A script beyond the shell reader's limits goes through only if none of its words could lose anything. */
export function unreadable({ text, why }: NonNullable<Step['unread']>): Hazard[] {
  if (!mayNeedGuard(text) && !mayWrite(text)) return [];
  const may = 'lose something, and cannot be read';
  const loss = { says: `may ${may}`, details: [], state: null, unmeasured: why, about: [] };
  return [hazard({ rule: 'guard/unreadable', may }, async () => loss)];
}
