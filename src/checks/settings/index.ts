import { editOf, whatHappenedTo } from '../../core/change.ts';
import { findingId, makeFinding } from '../../core/finding.ts';
import { count, listOf } from '../../core/words.ts';
import type { Check, RulesEdit } from '../check.ts';
import { citeFirstDifference } from '../first-difference.ts';

const QUOTED_LINES = 12;

const ruleFor = ({ kind, loosened }: RulesEdit): string =>
  `settings/${kind === 'contract' ? 'contract-' : ''}${loosened.length > 0 ? 'loosened' : 'edited'}`;

/** The id of the finding whose approval puts this edit into force. */
export function approvalSubjectOf(edit: RulesEdit): string {
  return findingId(ruleFor(edit), edit.file.path, editOf(edit.file));
}

export const settingsCheck: Check = {
  id: 'settings',
  // No setting can weaken it.
  drill: null,
  async run({ rulesEdits, reader }) {
    if (rulesEdits.length === 0) return undefined;
    const findings = rulesEdits.map(async (edit) => {
      const { file, loosened } = edit;
      const what = `${file.path} was ${whatHappenedTo(file)}`;
      return makeFinding({
        rule: ruleFor(edit),
        severity: loosened.length > 0 ? 'block' : 'warn',
        message: loosened.length > 0 ? `${what}, and now ${listOf(loosened, 8)}.` : `${what}.`,
        file: file.path,
        next: 'An edit counts once a person has approved it or it is part of the base, so this run went without it.',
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
