import { ReadbackError } from '../../../core/errors.ts';
import { withLocation } from '../../../services/location.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';
import { applyPlan, type InitResult } from './apply.ts';
import { editsOf, type InitPlan, type InitRequest, planHooks } from './plan.ts';
import { planRunTests, whyAskRunTests } from './run-tests.ts';

export interface InitOptions extends InitRequest {
  cwd?: string;
  runTests?: boolean;
  /** Absent where nobody can be asked. */
  askRunTests?(whyNotSealed: string): Promise<boolean>;
  /** Only `confirmed`, a person's yes at a terminal, can approve an edit of the settings. */
  review(plan: InitPlan, hasEdits: boolean): Promise<'confirmed' | 'allowed' | 'declined'>;
}

/** Installs or removes the hooks. `result` is absent if the plan was declined. */
export function init(options: InitOptions): Promise<{ plan: InitPlan; result?: InitResult }> {
  return withLocation(options, async (place) => {
    const { project } = place;
    const { scope, agents, remove, git } = options;
    const plan = await planHooks(place, { scope, agents, remove, git });
    if (!project && options.runTests !== undefined)
      throw new ReadbackError(
        `Whether the gate runs tests is kept in each repository's ${SETTINGS_FILE}. Run this in one.`,
      );
    if (project && !remove) {
      const why = options.runTests === undefined ? whyAskRunTests(project) : undefined;
      const runTests = options.runTests ?? (why === undefined ? undefined : await options.askRunTests?.(why));
      const edit = runTests === undefined ? undefined : planRunTests(project, runTests);
      plan.settings = edit && { edit, runTests: runTests === true };
    }
    const answer = await options.review(plan, editsOf(plan).length > 0);
    return { plan, result: answer === 'declined' ? undefined : await applyPlan(place, plan, answer === 'confirmed') };
  });
}
