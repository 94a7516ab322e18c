import type { SeatSettings } from '../../core/seat.ts';

/** What a worker is seen to do. It is shown to the person, and is never evidence. */
export type WorkEvent =
  | { kind: 'command'; text: string }
  /** `text` is a path: relative to the worktree if it lies inside, else absolute. */
  | { kind: 'file'; text: string }
  | { kind: 'denied'; text: string }
  | { kind: 'notice'; text: string };

export interface WorkOrder {
  seat: SeatSettings;
  brief: string;
  /** The worktree. */
  folder: string;
  /** The person's checkout, from which a seat's relative program is found. */
  root: string;
  /** Outside the worktree, in a folder of its own. The worker must be able to write it. */
  reportFile: string;
  /** For the worker's raw output, and whatever else its adapter must keep. */
  scratchFolder: string;
  /** Added to the worker's environment. */
  env: Record<string, string>;
  timeoutSeconds: number;
  signal?: AbortSignal;
  onEvent(event: WorkEvent): void;
}

export interface WorkOutcome {
  /** `failed` is a worker that could not start, or that ended with an error. */
  ending: 'exited' | 'failed' | 'timed-out';
  seconds: number;
  /** Where the worker tells. */
  tokens?: { input: number; output: number };
  /** Why it failed, or else the end of what it printed, with secrets masked. */
  notice: string;
}

export interface Proposal {
  what: string;
  /** What a yes lets the worker change, though it is yellow or outside `allow`. */
  paths: string[];
}

/** The worker's own account. It is claims, never evidence. */
export interface WorkerReport {
  status: 'done' | 'blocked' | 'proposal';
  summary: string;
  reason?: string;
  proposal?: Proposal;
  files?: string[];
  leftovers: string[];
}

export type HandIn = Pick<WorkOutcome, 'ending'> & {
  report?: WorkerReport;
  /** Why there is no report. Completes "The worker's report ...". */
  fault?: string;
};
