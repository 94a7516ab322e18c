import type { HandIn, Proposal, WorkOutcome } from '../../../agents/worker/work.ts';
import type { Proof } from '../../../checks/contract/proof.ts';
import type { LeftOut, Report, Unknown } from '../../../core/verdict.ts';

/** All that is pinned when a run begins: the body of a `run` entry. Its steps follow as `run-step`, under its id. */
export interface RunSpec {
  version: 1;
  id: string;
  /** The first line of the task. */
  title: string;
  /** Of the commit, with the task for its body. Runs of the first release have neither. */
  subject?: string;
  request?: string;
  /** `path` is set when the base tracks it, and `folder` when hidden criteria may use the files beside it. */
  contract: { text: string; path?: string; folder?: string };
  /** The text of the settings in force. */
  settings: string;
  base: string;
  branch: string;
  /** The working tree that the run was begun in. */
  checkout: string;
  worker: string;
  attempts: number;
  /** For each attempt. */
  timeoutSeconds: number;
  witness: boolean;
  review: boolean;
  fresh: boolean;
  /** Set when Temporal drives it. The journal then holds a copy of its steps. */
  temporal?: Cluster;
}

export interface Cluster {
  address: string;
  /** The name of the git remote that the machines share. */
  remote: string;
}

export interface Baseline {
  /** What the tests did on the base, a sentence each. */
  tests: string[];
  proofs: Proof[];
}

export interface Work extends WorkOutcome, HandIn {
  /** All the work so far, as one commit on the base. */
  commit: string;
  tree: string;
  files: string[];
  /** Paths outside `allow` that it touched, even if it put them back. */
  strayed: string[];
  /** What lies in the worktree and is not in the commit, such as a repository of its own. */
  leftOut?: LeftOut[];
}

export interface Judgement {
  worker: string;
  verdict: Report;
  /** Yellow paths that were changed with no proposal. */
  unproposed: string[];
}

/** The work on top of a branch that has moved. */
export type Rebased = { tip: string } & ({ commit: string; verdict: Report } | { conflicts: string[] });

export type Landing = { is: 'landed'; commit: string } | { is: 'moved'; tip: string } | ({ is: 'refused' } & Unknown);

/** The body of a `merge` entry, which stands in the log where single steps do not. */
export interface Merge {
  branch: string;
  commit: string;
}

export interface SentBack {
  text: string;
  /** No agent could have sent the words, so the witness takes them as the person's. */
  isFromPerson: boolean;
}

export type RunEvent = { seconds?: number } & (
  | ({ type: 'baseline' } & Baseline)
  | ({ type: 'work' } & Work)
  | ({ type: 'judge' } & Judgement)
  | { type: 'answer'; isApproved: boolean; text?: string; isFromPerson?: boolean }
  | ({ type: 'send-back' } & SentBack)
  | { type: 'retitle'; subject: string; commit: string }
  /** `approve` merged it, and the next `run --resume` still has to say so. */
  | { type: 'news'; isUntold: boolean }
  | { type: 'approve'; code: string }
  | ({ type: 'rebase' } & Rebased)
  | ({ type: 'land' } & Landing)
  /** A step could not be done. */
  | ({ type: 'fault' } & Unknown)
  /** Takes the step that stopped the run again. */
  | { type: 'retry' }
  | { type: 'cancel' }
  | { type: 'clean' }
);

export interface Attempt {
  work: Work;
  judgement?: Judgement;
  /** What the person was asked after it, and what they said. */
  answer?: { proposal: Proposal; isApproved: boolean; text?: string; isFromPerson?: boolean };
  /** It was verified, and the person wanted more. */
  sentBack?: SentBack;
}

export interface RunState {
  baseline?: Baseline;
  attempts: Attempt[];
  isApproved: boolean;
  /** Where the branch was last seen, if that is not the base. */
  tip?: string;
  rebased?: Rebased;
  landed?: string;
  subject?: string;
  isUntold?: boolean;
  fault?: Unknown;
  isCancelled: boolean;
  isCleaned: boolean;
  /** Spent in steps, so not in waiting for a person. */
  seconds: number;
}
