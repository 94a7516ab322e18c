import { linesOf, type PromptDocument } from '../../services/models/prompt-document.ts';
import type { Contract } from '../../services/settings/settings.ts';
import type { Results } from '../check.ts';

/** Their sentences are about runs. Those of other checks may quote a comment, and `claims` quotes the agent. */
const RUNS = ['tests', 'commands', 'contract'];
const MOST_FINDINGS = 30;

/** Without times or any word of the cache, so that the same change gives the same input. */
export function measuredText(results: Results, files: readonly string[]): string {
  const rows = results
    .filter(([id]) => id !== 'claims')
    .flatMap(([id, result]) => {
      if ('skipped' in result) return RUNS.includes(id) ? `${id}: not run` : [];
      const found = result.findings.filter(({ severity }) => severity !== 'note').slice(0, MOST_FINDINGS);
      if (!RUNS.includes(id))
        return found.map(({ rule, file, line }) => `${rule} ${[file, line].filter(Boolean).join(':')}`);
      return [
        `${id}: ${result.summary.replace(/ \((?:[\d.]+ (?:s|min)|cached)[^)]*\)/g, '')}`,
        ...(id === 'contract' ? (result.details ?? []).map((detail) => `criterion ${detail}`) : []),
        ...found.map(({ rule, message }) => `${rule}: ${message}`),
        ...(result.unknown?.length ? [`${id}: reached no answer`] : []),
      ];
    });
  return [...files, ...rows].map((row) => row.replace(/\s+/g, ' ')).join('\n');
}

/** Without the criteria's commands, whose results are measured. */
export function contractText({ task, plan, rejected = [], acceptedRisks = [], allow, criteria }: Contract): string {
  return [
    ...(task ? [`task: ${task}`] : []),
    ...(plan ? [`the plan that was agreed, which holds where it differs from the task: ${plan}`] : []),
    ...rejected.map((text) => `agreed not to build: ${text}`),
    ...acceptedRisks.map((text) => `accepted as a risk: ${text}`),
    ...(allow ? [`files that may change: ${allow.join(', ')}`] : []),
    ...criteria.flatMap(({ id, says, hidden }) => (says && !hidden ? `criterion ${id}: ${says}` : [])),
  ].join('\n');
}

export function recordDocument(name: 'measured' | 'contract', text: string): PromptDocument[] {
  const place = { source: name === 'measured' ? 'output' : 'contract' } as const;
  return text === '' ? [] : [{ name, place, lines: linesOf(text) }];
}
