import type { Evidence } from '../../check.ts';
import type { Examination } from '../weakening.ts';

export async function examineSettings(_evidence: Evidence): Promise<Examination> {
  return { weakenings: [], examined: [], leftOut: [] };
}
