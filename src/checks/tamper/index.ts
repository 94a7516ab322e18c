import type { Finding } from '../../core/finding.ts';
import { count } from '../../core/words.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { Check } from '../check.ts';
import { TAMPER_RULES } from './rules.ts';
import { examineSettings } from './settings/index.ts';
import { examineUnread } from './unread.ts';
import type { Weakening } from './weakening.ts';

async function toFinding(reader: ChangeReader, weakening: Weakening): Promise<Finding> {
  const { rule, severity, message, before, after, subject, failure, sameAs } = weakening;
  return TAMPER_RULES.finding({
    rule,
    severity,
    message,
    file: (after ?? before)?.path,
    line: (after ?? before)?.line,
    evidence: [...(await reader.citeBoth({ before, after })), ...(failure ? [failure] : [])],
    sameAs,
    subject,
  });
}

export const tamperCheck: Check = {
  id: 'tamper',
  rules: TAMPER_RULES,
  drill: async (context) => (await import('./drill.ts')).drill(context),
  async run(evidence) {
    const parts = [
      await (await import('./code.ts')).examineCode(evidence),
      await examineSettings(evidence),
      await examineUnread(evidence),
    ];
    const examined = new Set(parts.flatMap((part) => part.examined)).size;
    const findings: Finding[] = [];
    for (const weakening of parts.flatMap((part) => part.weakenings))
      findings.push(await toFinding(evidence.reader, weakening));
    return { summary: count(examined, 'file'), examined, findings, leftOut: parts.flatMap((part) => part.leftOut) };
  },
};
