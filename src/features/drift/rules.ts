import { type RuleIn, RuleTable, warn } from '../../core/finding.ts';

export const DRIFT_RULES = new RuleTable({
  'drift/never-fails': warn(
    'A check or job has long not failed, and no recent drill saw it fail.',
    'Run `readback drill`.',
  ),
  'drift/not-a-check': warn(
    'In the last drill, a check passed its planted fault.',
    'Fix that, and run `readback drill` again.',
  ),
  'drift/falling': warn(
    'A check or job that used to pass now fails far more often.',
    '`readback log` shows why it fails.',
  ),
  'drift/stays-wrong': warn(
    "A job's latest runs all failed, or all had an unusual output.",
    'Fix it. If the job is retired, run `readback watch NAME --dismiss`.',
  ),
  'drift/overdue': warn(
    'A scheduled job has not run when it should have.',
    'Check its scheduler. If the job is retired, run `readback watch NAME --dismiss`.',
  ),
  'drift/climbing': warn(
    'A pass rate rose week by week.',
    'Either the work got better or the check got weaker. Look at a few recent passes.',
  ),
  'drift/loosened': warn(
    'The settings loosened in two or more steps.',
    'Take back those that you would not decide on today.',
  ),
  'drift/more-waivers': warn('More results were waived this week.', 'Fix the cause, or the rule if it is wrong.'),
  'drift/more-unknowns': warn('More results were unknown this week.', '`readback log` shows why there was no answer.'),
  'drift/invents': warn('A seat often cites what is not there.'),
  'drift/silent-hooks': warn("An agent's hooks are installed, and do not fire.", 'Run `readback doctor`.'),
});

export type DriftRule = RuleIn<typeof DRIFT_RULES>;
