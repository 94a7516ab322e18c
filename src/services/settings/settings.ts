import { limits } from '../../core/limits.ts';
import type { Roles, SeatSettings } from '../../core/seat.ts';
import type { Job, Output } from './job.ts';
import type { Notify } from './notify.ts';
import type { RuleLevels } from './severities.ts';

export const SETTINGS_FILE = 'readback.yaml';

export interface Zones {
  yellow: string[];
  red: string[];
}

interface SandboxSettings {
  network: boolean;
  /** Folders outside the copy that commands may write to. */
  writable: string[];
  /** Without a working sandbox, run nothing. */
  required: boolean;
}

interface GateSettings {
  /** With `advise`, the person is told and no stop is refused. */
  mode: 'block' | 'advise';
  /** Run the tests to settle a claim that they pass. */
  runTests: boolean;
  /** Have the witness judge each turn that changed something. */
  witness: boolean;
  budgetSeconds: number;
}

/** A command of the project's own that needs approval. */
export interface GuardPattern {
  /** Its first words. `*` stands for any text. */
  command: string;
  /** Completes "It ...". */
  says?: string;
  /** What it acts on: a path, a branch or `seat:NAME`. An approval lapses when one of them changes. */
  about: string[];
}

export interface GuardSettings {
  ask: GuardPattern[];
  /** Commands that need no approval, written as in `ask`. */
  allow: string[];
}

export interface ApprovalSettings {
  /** A person may approve by reading a code back to the agent. */
  chat: boolean;
  /** How long the approval of an action lasts. */
  expiresSeconds: number;
  /** Whose signed approvals count: each name with an SSH public key. */
  signers: Record<string, string>;
}

export interface Settings {
  /** Absent when the command is to be detected. */
  tests?: string | false;
  install?: string;
  timeoutSeconds: number;
  commands: Record<string, string>;
  zones: Zones;
  sandbox: SandboxSettings | false;
  rules: RuleLevels;
  /** What `--probe` may spend on its runs. */
  probeSeconds: number;
  gate: GateSettings;
  guard: GuardSettings | false;
  approvals: ApprovalSettings;
  seats: Record<string, SeatSettings>;
  roles: Roles;
  jobs: Record<string, Job>;
  notify: Notify;
  /** What one command may spend, over all its seats. */
  tokenBudget: number;
  /** With `advise`, the witness's findings only warn. */
  witnessMode: 'block' | 'advise';
}

export const defaultSettings: Settings = {
  timeoutSeconds: limits.commandSeconds,
  commands: {},
  zones: { yellow: [], red: [] },
  sandbox: { network: false, writable: [], required: false },
  rules: {},
  probeSeconds: 120,
  gate: { mode: 'block', runTests: false, witness: false, budgetSeconds: 60 },
  guard: { ask: [], allow: [] },
  approvals: { chat: true, expiresSeconds: 600, signers: {} },
  seats: {},
  roles: { reviewers: [] },
  jobs: {},
  notify: {},
  tokenBudget: 1_000_000,
  witnessMode: 'block',
};

export interface Criterion {
  id: string;
  says?: string;
  run?: string;
  failsBefore: boolean;
  /** Only its id reaches a worker or a model. */
  hidden?: boolean;
}

/** What a worker may do beyond the letter of its task: nothing, propose and wait, or take yellow steps. */
export const INITIATIVES = ['follow', 'object', 'act'] as const;
export type Initiative = (typeof INITIATIVES)[number];

export interface Contract {
  /** As written, but for its line ends. */
  text: string;
  /** The grilling that drafted it. */
  grill?: string;
  task?: string;
  /** Absent when every path is allowed. */
  allow?: string[];
  mayChangeTests: string[];
  zones: Zones;
  initiative: Initiative;
  criteria: Criterion[];
  /** Files that the work must write. */
  outputs?: Output[];
}
