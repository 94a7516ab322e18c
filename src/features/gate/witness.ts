import { existsSync } from 'node:fs';
import type { Evidence, Outcome } from '../../checks/check.ts';
import { witnessCheck } from '../../checks/witness/index.ts';
import { duration } from '../../core/words.ts';
import { openJudgeModels } from '../../engine/judge-models.ts';
import type { Project } from '../../services/project.ts';

/** It ends before the agent's own time-out for the hook does. */
const MOST_SECONDS = 240;

function unheard(reason: string, next: string): Outcome {
  return { summary: 'no answer', examined: 0, findings: [], unknown: [{ reason, next }] };
}

/** Has the witness judge one turn's work, within the gate's budget. */
export async function witnessTurn(project: Project, evidence: Evidence, stop: AbortSignal): Promise<Outcome> {
  if (!existsSync(evidence.transcript ?? ''))
    return unheard('The witness was not asked, since the agent has written no transcript.', 'Check the work yourself.');
  const budgetSeconds = Math.min(evidence.settings.gate.budgetSeconds, MOST_SECONDS);
  const deadline = AbortSignal.timeout(budgetSeconds * 1000);
  const models = await openJudgeModels(project, evidence, { witness: true, signal: AbortSignal.any([stop, deadline]) });
  try {
    return (await witnessCheck.run({ ...evidence, models })) as Outcome;
  } catch (error) {
    if (!deadline.aborted) throw error;
    return unheard(
      `The witness gave no answer within ${duration(budgetSeconds)}.`,
      'Run `readback verify --witness`, or raise gate.budget.',
    );
  }
}
