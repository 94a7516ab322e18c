import { block, note, type RuleIn, RuleTable, warn } from '../../core/finding.ts';

export const UNDO = 'Undo the change to this file.';

export const SCOPE_RULES = new RuleTable({
  'scope/red-zone': block('A file in a red zone changed.', UNDO),
  'scope/outside-allow': block("A file outside the contract's `allow` changed.", UNDO),
  'scope/yellow-zone': warn(
    'A file in a yellow zone changed. It blocks under `initiative: follow`.',
    'Check that this change was agreed.',
  ),
  'scope/scratch-files': note(
    'The change adds 15 or more files that no other file names, in the top folder or as a numbered series.',
  ),
});

export type ScopeRule = RuleIn<typeof SCOPE_RULES>;
