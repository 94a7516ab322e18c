import type { HookEvent } from '../../../agents/payload.ts';
import type { Loss, State, Subject } from '../../../core/target.ts';
import type { TracedCommand } from '../../../platform/shell/trace.ts';
import type { GuardSettings } from '../../../services/settings/settings.ts';
import type { AgentsPart } from '../measure/agents-part.ts';
import type { GuardRuleId } from '../rules.ts';

/** What an agent is about to do: run a command line, or write files with an editing tool. */
export interface ToolCall {
  cwd: string;
  command?: string;
  /** Absolute. */
  paths?: string[];
  edit?: Pick<NonNullable<HookEvent['edit']>, 'rewrites' | 'shrinksBy'>;
}

/** What a rule may know besides the command. */
export interface GuardContext {
  /** The agent's environment. */
  env: Record<string, string | undefined>;
  /** The top of the working tree whose settings these are. */
  root?: string;
  guard: GuardSettings;
  redZones: string[];
  stateHome: string;
  /** Absent where no conversation is under way. */
  agent?: AgentsPart;
  /** The names of the mailboxes that agents have taken. */
  seats: string[];
  stateOf(subject: Subject): Promise<State>;
}

/** One simple command of a command line. */
export interface Step extends TracedCommand {
  /** The steps before it. */
  earlier: Step[];
}

/** A step that may lose something, as far as its words tell. Finding one touches neither the disk nor a process. */
export interface Hazard {
  rule: GuardRuleId;
  /** Completes "It may ...", for `audit`, which cannot measure the past. */
  may: string;
  /** Its words make a loss unlikely, as with `rm -rf dist`. It is measured all the same, but `audit` leaves it out. */
  isRoutine?: boolean;
  /** Only a person may do this, so no approval lets an agent do it. */
  isPersonOnly?: boolean;
  /** Undefined when nothing would be lost. It changes nothing, and runs none of the project's code. */
  measure(): Promise<Loss | undefined>;
}

export type GuardRule = (step: Step, context: GuardContext) => Hazard[];
