import { block, note, type RuleIn, RuleTable, warn } from '../../core/finding.ts';

export const WATCH_RULES = new RuleTable({
  'watch/cannot-start': block('The program did not start.', 'Check that it may be executed.'),
  'watch/command-failed': block("The command's status was not 0."),
  'watch/timed-out': block('The command overran `timeout`.', 'If it needs longer, raise its timeout.'),
  'watch/interrupted': block('Readback got a signal during the run.'),
  'watch/retried': block(
    'The job announced more retries than `retries`. A warning if that is not set.',
    'If that is expected, set `retries` for the job.',
  ),
  'watch/probe-failed': block("The probe's status was not 0."),
  'watch/unverified': warn('The job has no output and no probe, and may not be silent.'),
  'watch/never-started': block('A scheduled run did not start.'),
  'watch/never-ended': block('A run began, and recorded no end.'),
  'watch/model-error': block("The agent's last turn ended in an error."),
  'watch/empty-reply': block('The agent said nothing, and no file or probe shows the work.'),
  'watch/tools-denied': block(
    'The agent was denied a tool, and produced nothing. Otherwise a warning, or a note if a file or the probe shows the work.',
  ),
  'watch/no-tool-call': note('The agent replied without calling a tool.'),
});

export type WatchRule = RuleIn<typeof WATCH_RULES>;
