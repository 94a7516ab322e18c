import { block, type RuleIn, RuleTable, warn } from '../../core/finding.ts';

export const OUTPUTS_RULES = new RuleTable({
  'outputs/missing': block('There is no such file.'),
  'outputs/stale': block('The file was not written by this run or change, or is older than `maxAge`.'),
  'outputs/empty': block('The file is blank or holds no row.'),
  'outputs/malformed': block('The file does not parse as its format.'),
  'outputs/unchanged': block('The file is the same as last time, byte for byte.'),
  'outputs/field-missing': block('A required field is missing.'),
  'outputs/heading-missing': block('A required heading is missing.'),
  'outputs/schema-mismatch': block('The file does not fit its `schema`.'),
  'outputs/too-few-rows': block('The file has fewer rows than `minRows`.'),
  'outputs/agent-error': block("The file is an agent's own account of a run that ended in an error."),
  'outputs/field-gone': warn('A field that the earlier runs of the job all had has no value now.'),
  'outputs/shrunk': warn('The file has a tenth or less of the rows or bytes that are usual for the job.'),
  'outputs/check-failed': block("The output's own `check` command fails."),
});

export type OutputsRule = RuleIn<typeof OUTPUTS_RULES>;
