import type { SummaryKind } from '../../tools/summaries/index.ts';

/** `check` is a task such as `make check`, whose name does not tell what it runs. */
export type RunKind = SummaryKind | 'check';

/** A place in the record. */
export interface Moment {
  /** Grows with everything that happens, within one command line too. */
  order: number;
  line: number;
  time?: number;
}

export interface Proof {
  verdict: 'passed' | 'failed' | 'none';
  /** Completes "`npm test` at transcript line 12 ...". */
  says: string;
  /** The lines that show it. */
  output: string;
  /** Numbers of passing tests that the output bears out, the total first. */
  counts: number[];
  /** Tests that passed or failed. */
  total?: number;
  /** It never started, or found nothing to do. */
  isVoid?: boolean;
}

/** One run of a checking tool, or of `git commit` or `git push`, and what it proves. */
export interface Run extends Moment, Proof {
  kind: RunKind;
  /** As it was typed. */
  command: string;
  /** The same for runs of the same thing. */
  key: string;
  folder: string;
  /** The folder lies outside the project. */
  isElsewhere: boolean;
  /** What its command line set. */
  variables: string;
  /** The words that confine it to a part. */
  selection: string[];
  /** The test tools whose summaries its output holds. */
  runners: number[];
  /** A script of the agent's own making, or one that no known runner reports on. */
  isScratch: boolean;
  /** The script was written in this session. */
  isOwnScript: boolean;
  /** It ran on the code as it was before the agent's changes. */
  isBaseline: boolean;
  /** The file that its output went to. */
  log?: string;
}

export function keyOf(tool: string, selection: readonly string[]): string {
  return [tool.replace(/^(pnpm|yarn|bun) run/, 'npm run'), ...selection].join(' ');
}
