import type { Report } from '../../../core/verdict.ts';
import type { RunEvent, RunState } from './run.ts';

// What of a run may travel between machines. Like the protocol, it imports only types.

const MOST = { findings: 50, listed: 20, files: 2000 };

function boundedVerdict(verdict: Report): Report {
  // They are in the order of their severity, so what is cut matters least.
  const rest = verdict.findings.length - MOST.findings;
  const checks = verdict.checks.map((check, index) => ({
    ...check,
    details: check.details.slice(0, MOST.listed),
    leftOut: [
      ...check.leftOut.slice(0, MOST.listed),
      ...(index === 0 && rest > 0 ? [{ item: `${rest} more findings`, reason: "only in the judge's journal" }] : []),
    ],
  }));
  return { ...verdict, checks, findings: verdict.findings.slice(0, MOST.findings) };
}

/** Small enough for a workflow's history, however large the change. */
export function bounded(event: RunEvent): RunEvent {
  if (event.type === 'work') {
    const report = event.report && { ...event.report, files: event.report.files?.slice(0, MOST.files) };
    return { ...event, report, files: event.files.slice(0, MOST.files), leftOut: event.leftOut?.slice(0, MOST.listed) };
  }
  if ('conflicts' in event) return { ...event, conflicts: event.conflicts.slice(0, MOST.listed) };
  return 'verdict' in event ? { ...event, verdict: boundedVerdict(event.verdict) } : event;
}

function withoutHidden(verdict: Report): Report {
  const hidden = verdict.checks.flatMap(({ criteria = [] }) =>
    criteria.filter((one) => one.hidden).map(({ finding }) => finding),
  );
  const blocks = verdict.findings.filter(({ severity }) => severity === 'block');
  return {
    ...verdict,
    checks: [],
    findings: blocks.map((one) => (hidden.includes(one.id) ? { ...one, evidence: [] } : one)),
  };
}

/** All that a brief needs, and nothing of a hidden criterion but its id. */
export function forWorker(state: RunState): RunState {
  return {
    ...state,
    baseline: { tests: state.baseline?.tests ?? [], proofs: [] },
    attempts: state.attempts.map(({ judgement, ...attempt }) => ({
      ...attempt,
      judgement: judgement && { ...judgement, verdict: withoutHidden(judgement.verdict) },
    })),
  };
}
