import type { Proposal } from '../../../agents/worker/work.ts';
import type { Finding } from '../../../core/finding.ts';
import type { Attempt, RunEvent, RunSpec, RunState } from './run.ts';

// It imports only types, so that a workflow engine can run it in its own sandbox.

export type RunEnding =
  'merged' | 'refused' | 'blocked' | 'rejected' | 'conflict' | 'rejected-on-merge' | 'unknown' | 'cancelled';

export type RunStep =
  | { type: 'baseline' | 'work' | 'judge' }
  | { type: 'approve' }
  | { type: 'answer'; proposal: Proposal }
  | { type: 'rebase'; tip: string }
  | { type: 'land'; tip: string; commit: string }
  | { type: 'end'; ending: RunEnding };

/** A step that needs no person. */
export type MachineStep = Extract<RunStep, { type: 'baseline' | 'work' | 'judge' | 'rebase' | 'land' }>;

type Limits = Pick<RunSpec, 'attempts' | 'base'>;

const end = (ending: RunEnding): RunStep => ({ type: 'end', ending });

export const blocksOf = ({ judgement }: Attempt): Finding[] =>
  (judgement?.verdict.findings ?? []).filter(({ severity, sameAs }) => severity === 'block' && !sameAs);

/** Ids follow the content, which a worker changes with each try. What is wrong with it is in these. */
const signatureOf = (attempt: Attempt): string =>
  JSON.stringify(
    blocksOf(attempt)
      .map(({ rule, file, message }) => `${rule} ${file} ${message}`)
      .sort(),
  );

/** Work that is sent back gets its tries anew. This is the index of the first that counts. */
const firstTry = ({ attempts }: RunState): number => attempts.findLastIndex(({ sentBack }) => sentBack) + 1;

/** The number of the earlier attempt that had the same findings as the last one. */
export function repeatedAttempt(state: RunState): number | undefined {
  const { attempts } = state;
  const signatures = attempts.map(signatureOf);
  const first = signatures.indexOf(signatures.at(-1) ?? '', firstTry(state));
  return first < attempts.length - 1 ? first + 1 : undefined;
}

export function approvedPaths({ attempts }: RunState): string[] {
  return attempts.flatMap(({ answer }) => (answer?.isApproved ? answer.proposal.paths : []));
}

function stepOfMerge({ base }: Limits, { isApproved, tip, rebased }: RunState, commit: string): RunStep {
  if (!isApproved) return { type: 'approve' };
  if (tip === undefined || tip === base) return { type: 'land', tip: base, commit };
  if (rebased?.tip !== tip) return { type: 'rebase', tip };
  if ('conflicts' in rebased) return end('conflict');
  const { verdict } = rebased.verdict;
  if (verdict === 'block') return end('rejected-on-merge');
  return verdict === 'unknown' ? end('unknown') : { type: 'land', tip, commit: rebased.commit };
}

/** The whole protocol: what comes next follows from what has happened, and from nothing else. */
export function nextRunStep(limits: Limits, state: RunState): RunStep {
  if (state.landed) return end('merged');
  if (state.isCancelled) return end('cancelled');
  if (state.fault) return end('unknown');
  if (!state.baseline) return { type: 'baseline' };
  if (state.baseline.proofs.some(({ result }) => result === 'holds')) return end('refused');
  const last = state.attempts.at(-1);
  if (!last || last.sentBack) return { type: 'work' };
  const { work, judgement, answer } = last;
  if (work.report?.status === 'blocked') return end('blocked');
  if (work.report?.proposal) return answer ? { type: 'work' } : { type: 'answer', proposal: work.report.proposal };
  if (!judgement) return { type: 'judge' };
  if (judgement.verdict.verdict === 'unknown') return end('unknown');
  if (judgement.verdict.verdict === 'block') {
    const failed = state.attempts.slice(firstTry(state)).filter((attempt) => blocksOf(attempt).length > 0).length;
    return failed >= limits.attempts || repeatedAttempt(state) ? end('rejected') : { type: 'work' };
  }
  if (judgement.unproposed.length > 0 && !answer?.isApproved) {
    const what = 'Keep its changes in the yellow zone, which it made without proposing them.';
    return answer ? { type: 'work' } : { type: 'answer', proposal: { what, paths: judgement.unproposed } };
  }
  return stepOfMerge(limits, state, work.commit);
}

export const mayRetry = (ending: RunEnding): boolean =>
  ['unknown', 'rejected', 'conflict', 'rejected-on-merge'].includes(ending);

function isInTurn(step: RunStep, { type }: RunEvent, state: RunState): boolean {
  // A merge that was under way when the run was cancelled has still happened.
  if (type === 'land' && state.isCancelled) return state.isApproved;
  if (type === 'retry') return step.type === 'end' && mayRetry(step.ending);
  if (type === 'clean' || type === 'news') return step.type === 'end';
  if (type === 'send-back' || type === 'retitle') return step.type === 'approve';
  if (type === 'cancel') return !state.landed;
  return type === 'fault' ? step.type !== 'end' : type === step.type;
}

function retry(state: RunState): void {
  const last = state.attempts.at(-1);
  if (state.fault) state.fault = undefined;
  else if (state.isApproved) Object.assign(state, { tip: undefined, rebased: undefined });
  else if (last) last.judgement = undefined;
}

/** Moves a run on. An event out of its turn is a fault, and changes nothing. */
export function advanceRun(limits: Limits, state: RunState, event: RunEvent): void {
  const step = nextRunStep(limits, state);
  if (!isInTurn(step, event, state)) throw new Error(`A run got "${event.type}" where "${step.type}" was due.`);
  const last = state.attempts.at(-1);
  state.seconds += event.seconds ?? 0;
  if (event.type === 'baseline') state.baseline = event;
  else if (event.type === 'work') state.attempts.push({ work: event });
  else if (event.type === 'judge' && last) last.judgement = event;
  else if (event.type === 'answer' && last && step.type === 'answer')
    last.answer = {
      proposal: step.proposal,
      isApproved: event.isApproved,
      text: event.text,
      isFromPerson: event.isFromPerson,
    };
  else if (event.type === 'send-back' && last) last.sentBack = { text: event.text, isFromPerson: event.isFromPerson };
  else if (event.type === 'retitle' && last) {
    state.subject = event.subject;
    last.work = { ...last.work, commit: event.commit };
  } else if (event.type === 'news') state.isUntold = event.isUntold;
  else if (event.type === 'approve') state.isApproved = true;
  else if (event.type === 'rebase') state.rebased = event;
  else if (event.type === 'fault' || (event.type === 'land' && event.is === 'refused'))
    state.fault = { reason: event.reason, next: event.next, output: event.output };
  else if (event.type === 'land')
    Object.assign(state, event.is === 'moved' ? { tip: event.tip } : { landed: event.commit });
  else if (event.type === 'retry') retry(state);
  else if (event.type === 'cancel') state.isCancelled = true;
  else if (event.type === 'clean') state.isCleaned = true;
}

export function replayRun(limits: Limits, events: readonly RunEvent[]): RunState {
  const state: RunState = { attempts: [], isApproved: false, isCancelled: false, isCleaned: false, seconds: 0 };
  for (const event of events) advanceRun(limits, state, event);
  return state;
}
