import { block, RuleTable, warn } from '../../core/finding.ts';

const DO_OR_DROP = 'Do it, or have the person say that it is no longer wanted.';
const UNDO = 'Take it out, or ask the person whether they want it.';

/** The kind decides the severity, however sure the model sounds. A finding's message starts with the summary. */
export const WITNESS_RULES = new RuleTable({
  'witness/missing': block('Asked for, and not in the change.', DO_OR_DROP),
  'witness/partial': block('Done only in part.', DO_OR_DROP),
  'witness/different': block('Not as stated.', 'Make it match the words.'),
  'witness/extra': block('Not asked for.', UNDO),
  'witness/small-extra': warn('A trifle that was not asked for.', UNDO),
  'witness/beyond-limit': warn('Beyond the limit that was set.', UNDO),
  'witness/needs-person': warn("Needs a person's eye.", 'Check it by eye.'),
});
