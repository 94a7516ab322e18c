import type { HandIn } from '../agents/worker/work.ts';
import type { Change, ChangedFile } from '../core/change.ts';
import type { Citation } from '../core/citation.ts';
import type { HeldClaim } from '../core/claim.ts';
import type { Finding, RuleTable } from '../core/finding.ts';
import type { Seat } from '../core/seat.ts';
import type { SeatReport } from '../core/usage.ts';
import type { AskedItem, CriterionResult, LeftOut, Unknown } from '../core/verdict.ts';
import type { TreeEdit } from '../platform/git/edit-tree.ts';
import type { ChangeReader } from '../services/change-reader.ts';
import type { SandboxRunner } from '../services/sandbox/command-run.ts';
import type { Contract, Settings } from '../services/settings/settings.ts';
import type { Drilled } from './drilled.ts';

/** An edit to the settings or the contract. Until a person approves it, the base's version is in force. */
export interface RulesEdit {
  kind: 'settings' | 'contract';
  file: ChangedFile;
  /** What the new version gives up, in words. */
  loosened: string[];
  isApproved?: boolean;
}

/** What became of one of the base's tests when it was run on the new code. */
export interface OldTestResult {
  path: string;
  /** Where the test starts in the base's version of the file. */
  start: number;
  /** `failed` means that it ran and one of its own checks failed. `retired` that its subject is gone. */
  fate: 'failed' | 'retired' | 'other';
  failure?: Citation;
  /** The finding that reports it. */
  finding: Pick<Finding, 'id' | 'severity'>;
}

/** The seats that were asked for. */
export interface JudgeModels {
  witness?: Seat;
  reviewers?: Seat[];
  /** Absent when nothing says who did the work. */
  workerFamily?: string;
}

export type Results = [id: string, result: Outcome | Skipped][];

export interface Evidence {
  /** From the checks that ran earlier. */
  oldTests?: OldTestResult[];
  change: Change;
  reader: ChangeReader;
  settings: Settings;
  contract?: Contract;
  /** The contract's path, when it lies in the repository. */
  contractPath?: string;
  /** Set when the contract needs a signature, to the weight of its absence. */
  unsigned?: Finding['severity'];
  rulesEdits: RulesEdit[];
  /** Absent under `--static`, where none of the project's code may run. */
  sandbox?: SandboxRunner;
  /** Tests that the change cannot reach may be left out. */
  affected?: boolean;
  /** The change is one turn of an agent, which answers only for the tests that passed when it began. */
  isTurn?: boolean;
  /** The commits beneath the change are about to leave too. */
  isPush?: boolean;
  /** `--probe` was asked for. */
  probe?: boolean;
  /** The path of the agent's transcript. */
  transcript?: string;
  /** The closing message as a hook gave it, which the transcript may not hold yet. Empty if it claims nothing. */
  liveMessage?: string;
  /** A pull request's description. */
  description?: string;
  /** The person's words, given directly, with what an agent said between them. They follow those in the transcript. */
  ask?: (string | { agent: string })[];
  /** When the change began, if that was in the middle of the conversation. In milliseconds. */
  startedAt?: number;
  /** The change ends at a commit that was named, and the conversation may have gone on after it. */
  isCommitNamed?: boolean;
  /** How a run's worker ended, and what it reported. */
  handIn?: HandIn;
  models?: JudgeModels;
  /** What the earlier checks found. */
  measured?: Results;
}

export interface Outcome {
  summary: string;
  examined: number;
  findings: Finding[];
  details?: string[];
  leftOut?: LeftOut[];
  unknown?: Unknown[];
  seats?: SeatReport[];
  items?: AskedItem[];
  criteria?: CriterionResult[];
  oldTests?: OldTestResult[];
  /** Warnings of earlier checks that this one has shown to be harmless. They become notes. */
  lowered?: { id: string; because: string }[];
  claims?: HeldClaim[];
  /** A run of the tests did not end in time. */
  timedOut?: boolean;
}

export interface Skipped {
  skipped: string;
  leftOut?: LeftOut[];
}

/** A made-up change to the project as it stands, with any evidence that differs from the project's own. */
export interface Plant extends Partial<Pick<Evidence, 'settings' | 'contract' | 'transcript' | 'sandbox'>> {
  edits?: TreeEdit[];
  /** Files that count as changed and are not, which spares the clean case a run. */
  touched?: string[];
}

/** Where a check plants its faults. */
export interface DrillContext {
  /** The project as it stands, as a change in which nothing changed. */
  evidence: Evidence;
  sandbox: SandboxRunner;
  paths: string[];
  treeWith(edits: TreeEdit[]): Promise<string>;
  /** What the check under drill says, at the severities that the settings give. Nothing is recorded. */
  judge(plant: Plant): Promise<Outcome>;
}

/** Empty where the settings do not ask for the check. */
export type Drill = (context: DrillContext) => Promise<Drilled[]>;

export interface Check {
  id: string;
  rules: RuleTable;
  /** It has something to judge even when the tree is the same as the base. */
  needsNoChange?: boolean;
  /** It reads each commit of a push, so it applies even where they add up to no change. */
  readsPushed?: boolean;
  /** Such checks run last and side by side, so none sees what another said. */
  asksModel?: boolean;
  /** Plants the check's own faults for `readback drill`. Null needs a reason beside it. */
  drill: Drill | null;
  /** Undefined when nothing asks for this check, which keeps it out of the report. */
  run(evidence: Evidence): Promise<Outcome | Skipped | undefined>;
}

export const STATIC_ONLY: Skipped = { skipped: "--static runs none of the project's code" };

export function mergeOutcomes(summary: string, parts: readonly Partial<Outcome>[]): Outcome {
  return {
    summary,
    examined: parts.reduce((sum, part) => sum + (part.examined ?? 0), 0),
    findings: parts.flatMap((part) => part.findings ?? []),
    details: [...new Set(parts.flatMap((part) => part.details ?? []))],
    leftOut: parts.flatMap((part) => part.leftOut ?? []),
    unknown: parts.flatMap((part) => part.unknown ?? []),
    oldTests: parts.flatMap((part) => part.oldTests ?? []),
    lowered: parts.flatMap((part) => part.lowered ?? []),
    claims: parts.flatMap((part) => part.claims ?? []),
    timedOut: parts.some((part) => part.timedOut),
  };
}
