/** What came of one planted fault. A clean case is listed only when it was not met with silence. */
export interface Drilled {
  fault: string;
  result: 'caught' | 'not-a-check' | 'false-alarm' | 'unknown' | 'skipped';
  says: string;
}

/** The body of a `drill` entry of the journal. */
export interface CheckDrill {
  version: 1;
  result: 'pass' | 'fail' | 'unknown';
  /** `id` is a check's, or `job NAME`. */
  checks: (Drilled & { id: string })[];
}

export const CLEAN_CASE = 'no fault';

/** With nothing seen to fail there is no answer. */
export function drillResult(drilled: readonly Drilled[]): CheckDrill['result'] {
  const has = (wanted: Drilled['result']): boolean => drilled.some(({ result }) => result === wanted);
  if (has('not-a-check') || has('false-alarm')) return 'fail';
  return has('unknown') || !has('caught') ? 'unknown' : 'pass';
}
