import { block, note, type RuleIn, RuleTable, warn } from '../../core/finding.ts';

export const REPORT_RULES = new RuleTable({
  'report/no-change': block('The worker changed nothing.', 'Do the task, or report "blocked".'),
  'report/not-changed': block(
    '`files` lists a path that the diff does not have.',
    'Make the change, or correct the report.',
  ),
  'report/not-created': warn('The summary says that a file was created, and it was not.'),
  'report/missing': warn('The report is absent, cut off or invalid.'),
  'report/timed-out': warn('The worker ran out of time.'),
  'report/worker-failed': warn('The worker ended with an error.'),
  'report/not-listed': note('The diff has a file that `files` leaves out.'),
});

export type ReportRule = RuleIn<typeof REPORT_RULES>;
