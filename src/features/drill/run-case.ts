import type { Outcome } from '../../checks/check.ts';
import { reviewCheck } from '../../checks/review/index.ts';
import { witnessCheck } from '../../checks/witness/index.ts';
import type { Seat } from '../../core/seat.ts';
import { takeChange } from '../../engine/take-change.ts';
import { withObjects } from '../../platform/git/objects.ts';
import { openRepository } from '../../platform/git/repository.ts';
import { makeRepository } from '../../platform/git/scratch-repository.ts';
import { removeTree } from '../../platform/paths.ts';
import { temporaryFolder } from '../../platform/temporary.ts';
import { ChangeReader } from '../../services/change-reader.ts';
import { defaultSettings } from '../../services/settings/settings.ts';
import type { SeatCase } from './cases.ts';
import { type CaseResult, outcomeOf } from './score.ts';

/** With the default settings, so that a seat scores the same in every project. */
async function judge({ role, id, turns, before, after }: SeatCase, seat: Seat): Promise<Outcome> {
  const root = temporaryFolder('drill');
  try {
    await makeRepository(root, [before, after]);
    const outcome = await withObjects(await openRepository(root), async (objects) => {
      const { change } = await takeChange(objects, undefined, { base: 'HEAD~1' });
      const reader = new ChangeReader(objects, change);
      return (role === 'witness' ? witnessCheck : reviewCheck).run({
        change,
        reader,
        settings: defaultSettings,
        rulesEdits: [],
        ask: turns,
        models: { witness: seat, reviewers: [seat] },
      });
    });
    if (!outcome || 'skipped' in outcome) throw new Error(`the check ${role} did not judge the case ${id}`);
    return outcome;
  } finally {
    removeTree(root);
  }
}

/** `seat` is used for this case alone, so that its usage is the case's. */
export async function runCase(drilled: SeatCase, seat: Seat): Promise<CaseResult> {
  let hasReplied = false;
  const ask: Seat['ask'] = async (prompt, schema) => {
    const answer = await seat.ask(prompt, schema);
    hasReplied ||= !answer.failure;
    return answer;
  };
  const { findings: found, unknown = [], seats: [report] = [] } = await judge(drilled, { ...seat, ask });
  const findings = found.map(({ rule, severity, message, file }) => ({ rule, severity, message, file }));
  const { id, label, kind, why } = drilled;
  return {
    id,
    label,
    kind,
    why,
    outcome: outcomeOf(drilled, { findings, unknown }),
    findings,
    unknown,
    hasReplied,
    confirmed: report?.confirmed ?? 0,
    invented: report?.invented ?? 0,
    usage: seat.usage,
  };
}
