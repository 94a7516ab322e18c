import { editOf, whatHappenedTo } from '../../core/change.ts';
import { findingId } from '../../core/finding.ts';
import { count, listOf } from '../../core/words.ts';
import type { Check, RulesEdit } from '../check.ts';
import { citeFirstDifference } from '../first-difference.ts';
import { SETTINGS_RULES, type SettingsRule } from './rules.ts';

const QUOTED_LINES = 12;

const ruleFor = ({ kind, loosened }: RulesEdit): SettingsRule =>
  `settings/${kind === 'contract' ? 'contract-' : ''}${loosened.length > 0 ? 'loosened' : 'edited'}`;

/** The id of the finding whose approval puts this edit into force. */
export function approvalSubjectOf(edit: RulesEdit): string {
  return findingId(ruleFor(edit), edit.file.path, editOf(edit.file));
}

export const settingsCheck: Check = {
  id: 'settings',
  rules: SETTINGS_RULES,
  // No setting can weaken it.
  drill: null,
  async run({ rulesEdits, reader }) {
    if (rulesEdits.length === 0) return undefined;
    const findings = rulesEdits.map(async (edit) => {
      const { file, loosened } = edit;
      const what = `${file.path} was ${whatHappenedTo(file)}`;
      return SETTINGS_RULES.finding({
        rule: ruleFor(edit),
        message: loosened.length > 0 ? `${what}, and now ${listOf(loosened, 8)}.` : `${what}.`,
        file: file.path,
        subject: editOf(file),
        ...(await citeFirstDifference(reader, file, QUOTED_LINES)),
      });
    });
    return {
      summary: count(rulesEdits.length, 'edit'),
      examined: rulesEdits.length,
      findings: await Promise.all(findings),
    };
  },
};
