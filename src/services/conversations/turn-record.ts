import type { Finding } from '../../core/finding.ts';

/** Names an agent's turn in the journal. Its words stay in the transcript. Times are in milliseconds. */
export interface TurnRecord {
  agent: string;
  session: string;
  transcript?: string;
  startedAt: number;
  stoppedAt: number;
}

/** The gate sent an agent back to work. */
interface Refusal {
  version: 1;
  turn: TurnRecord;
  findings: Pick<Finding, 'id' | 'rule' | 'message' | 'file' | 'line'>[];
}

declare module '../journal/journal.ts' {
  interface Bodies {
    refusal: Refusal;
  }
}
