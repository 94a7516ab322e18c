import { count, duration } from './words.ts';

/** What one seat has cost in one role. */
export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** The seat gave no counts, so they were worked out from the length of the text. */
  isEstimate: boolean;
  seconds: number;
  /** The files that hold, one for each call, exactly what was sent and what came back. */
  exchanges: string[];
}

/** A seat's part in a result. */
export interface SeatReport extends Usage {
  seat: string;
  family: string;
  /** Items of its answers whose citations code confirmed, and those dropped for an invented one. */
  confirmed: number;
  invented: number;
}

export function usageInWords({
  calls,
  inputTokens,
  outputTokens,
  isEstimate,
  seconds,
}: Omit<Usage, 'exchanges'>): string {
  const tokens = `${isEstimate ? 'about ' : ''}${inputTokens} tokens in and ${outputTokens} out`;
  return `${count(calls, 'call')}, ${tokens}, ${duration(seconds)}`;
}
