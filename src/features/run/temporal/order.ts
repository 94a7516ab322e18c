import type { MachineStep } from '../protocol/protocol.ts';
import type { RunEvent, RunSpec, RunState } from '../protocol/run.ts';

export const ROLES = ['work', 'judge'] as const;
export type Role = (typeof ROLES)[number];

/** The input of a run's workflow. Its spec has no settings: each machine reads them from the base for itself. */
export interface Order {
  version: 1;
  spec: RunSpec;
  /** The contract with only the ids of its hidden criteria. */
  workerContract: string;
  /** The start of the names of the repository's task queues. */
  queue: string;
}

export const queueOf = (queue: string, role: Role): string => `${queue}-${role}`;

export interface StepOrder {
  spec: RunSpec;
  state: RunState;
  step: MachineStep;
  /** Signed approvals of findings. */
  waivers: string[];
}

/** What a signed approval is good for, or why it is good for nothing. */
export type Checked = { event: RunEvent; isWaiver: boolean } | { flaw: string };

export interface Activities {
  takeStep(order: StepOrder): Promise<RunEvent>;
  checkApproval(spec: RunSpec, state: RunState, signed: string): Promise<Checked>;
  dropCommits(spec: RunSpec): Promise<void>;
}

export interface Progress {
  spec: RunSpec;
  /** Those after the number that was asked for. */
  events: RunEvent[];
}
