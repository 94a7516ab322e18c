import type { Change } from '../../core/change.ts';
import type { HeldClaim } from '../../core/claim.ts';
import type { Report } from '../../core/verdict.ts';
import type { HeadMove } from '../../platform/git/head-moves.ts';
import type { TurnRecord } from '../../services/conversations/turn-record.ts';

/** What the gate judges: an agent's turn in one worktree, or the commits that it is about to push. It is stored. */
export interface Work {
  kind: 'turn' | 'push';
  root: string;
  change: Change;
  startedAt?: number;
  turn?: TurnRecord;
  /** The paths in the change that someone else may have written too. */
  unsure: string[];
  /** The absolute paths that a person has just let the agent write. */
  allowed: string[];
  /** Set when git may have carried in lines from elsewhere. `trees` are places where they may have been before. */
  carried?: { moves: HeadMove[]; trees: string[] };
  /** The person's prompts, from `wordPrints`. */
  prompted: string[];
}

/** The agent's closing message. `claims` is the message if it holds any, and otherwise empty. */
export interface Said {
  claims: string;
  transcript?: string;
  /** It tells of a failing test, and does not put that down to earlier work. */
  ownsUp: boolean;
  /** It is about the work in another worktree. */
  isElsewhere?: boolean;
}

export interface Judged {
  root: string;
  report: Report;
  /** The ids of the findings that may be a reason to refuse. */
  refusable: string[];
  contradicted: Pick<HeldClaim, 'kind' | 'quote'>[];
  /** The tests have no answer yet. */
  isUnfinished?: boolean;
  /** For the person, about how the gate itself works. */
  notices: string[];
}
