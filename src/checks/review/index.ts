import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import type { Check, Outcome } from '../check.ts';
import { REVIEW_RULES } from './rules.ts';

const NOBODY: Outcome = {
  summary: 'no reviewer was asked',
  examined: 0,
  findings: [],
  unknown: [
    { reason: 'There is no reviewer.', next: `Name seats under \`roles: { reviewers: [...] }\` in ${SETTINGS_FILE}.` },
  ],
};

export const reviewCheck: Check = {
  id: 'review',
  rules: REVIEW_RULES,
  // It asks a model.
  drill: null,
  asksModel: true,
  async run(evidence) {
    const reviewers = evidence.models?.reviewers;
    if (!reviewers) return undefined;
    return reviewers.length > 0 ? (await import('./review.ts')).review(evidence, reviewers) : NOBODY;
  },
};
