import { existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Proposal } from '../../agents/worker/work.ts';
import type { Proof } from '../../checks/contract/proof.ts';
import type { SeatReport } from '../../core/usage.ts';
import type { Report, Unknown } from '../../core/verdict.ts';
import { type Lock, tryLock } from '../../platform/lock.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import type { Project } from '../../services/project.ts';
import { openRequest } from './person.ts';
import { rulesOf, runRef, worktreeOf } from './pinned.ts';
import { type RunEnding, repeatedAttempt } from './protocol/protocol.ts';
import type { SentBack, Work } from './protocol/run.ts';
import type { StoredRun } from './store.ts';

export type RunStatus = RunEnding | 'verified' | 'proposal' | 'running' | 'interrupted';

/** How a run stands: what `run --format json` prints for each. */
export interface RunView {
  id: string;
  status: RunStatus;
  title: string;
  task?: string;
  /** Of the commit. */
  subject: string;
  /** The words with which verified work went back to the worker. */
  sentBack: SentBack[];
  began: string;
  worker: string;
  branch: string;
  base: string;
  /** Temporal's address, if that drives it. The view is then as of the last `run --resume`. */
  temporal?: string;
  /** Absent once it is removed. */
  worktree?: string;
  /** Holds the work so far, as one commit on the base. */
  ref?: string;
  /** What waits for a person, and whether they have said yes since. */
  approval?: { code: string; isApproved: boolean };
  proposal?: Proposal;
  proofs: Proof[];
  attempts: (Work & { verdict?: Report['verdict'] })[];
  /** The attempt whose findings the last one repeated. */
  repeats?: number;
  /** Of the merged result if the branch had moved, else of the last attempt. */
  verdict?: Report;
  conflicts?: string[];
  unknown?: Unknown;
  /** The commit on the branch. */
  merged?: string;
  seconds: number;
  seats: SeatReport[];
}

export const RUN_EXIT_CODES: Record<RunStatus, number> = {
  verified: 0,
  merged: 0,
  refused: 2,
  blocked: 1,
  rejected: 1,
  conflict: 1,
  'rejected-on-merge': 1,
  cancelled: 1,
  proposal: 3,
  unknown: 3,
  running: 3,
  interrupted: 3,
};

/** Whoever drives a run holds this. */
export function lockRun({ stateFolder }: Project, id: string, waitMs: number): Lock | undefined {
  const file = join(stateFolder, 'locks', `${id}.lock`);
  mkdirSync(dirname(file), { recursive: true });
  return tryLock(file, waitMs);
}

function statusOf(project: Project, { next, spec }: StoredRun): RunStatus {
  if (next.type === 'end') return next.ending;
  if (next.type === 'approve') return 'verified';
  if (next.type === 'answer') return 'proposal';
  if (spec.temporal) return 'running';
  const lock = lockRun(project, spec.id, 0);
  lock?.release();
  return lock ? 'interrupted' : 'running';
}

export function viewOf(project: Project, run: StoredRun): RunView {
  const { spec, state, next, began } = run;
  const { id, title, worker, branch, base } = spec;
  const { attempts, rebased } = state;
  const status = statusOf(project, run);
  const request = openRequest(project.journal(), run);
  const worktree = worktreeOf(project, id);
  const verdicts = attempts.flatMap(({ judgement }) => judgement?.verdict ?? []);
  return {
    id,
    status,
    title,
    task: rulesOf(spec).contract.task,
    subject: state.subject ?? spec.subject ?? title,
    sentBack: attempts.flatMap(({ sentBack }) => sentBack ?? []),
    began,
    worker,
    branch,
    base,
    temporal: spec.temporal?.address,
    worktree: existsSync(worktree) ? worktree : undefined,
    ref: attempts.length > 0 && !state.isCleaned ? runRef(id) : undefined,
    approval: request && {
      code: request.code,
      isApproved: approvalOf(project.journal(), request.fingerprint) !== undefined,
    },
    proposal: next.type === 'answer' ? next.proposal : undefined,
    proofs: state.baseline?.proofs ?? [],
    attempts: attempts.map(({ work, judgement }) => ({
      ...work,
      type: undefined,
      verdict: judgement?.verdict.verdict,
    })),
    repeats: status === 'rejected' ? repeatedAttempt(state) : undefined,
    verdict: rebased && 'verdict' in rebased ? rebased.verdict : attempts.at(-1)?.judgement?.verdict,
    conflicts: rebased && 'conflicts' in rebased ? rebased.conflicts : undefined,
    unknown: state.fault,
    merged: state.landed,
    seconds: state.seconds,
    seats: verdicts.flatMap(({ checks }) => checks.flatMap(({ seats }) => seats ?? [])),
  };
}
