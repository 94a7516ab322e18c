import type { Check, Evidence, Outcome, Results, Skipped } from '../checks/check.ts';
import { checks } from '../checks/index.ts';

import type { Finding } from '../core/finding.ts';
import { type CheckReport, type Report, statusOf, worstVerdict } from '../core/verdict.ts';
import { count } from '../core/words.ts';
import { withApproval } from '../services/approvals/findings.ts';
import { signaturesIn } from '../services/approvals/signed.ts';
import type { Project } from '../services/project.ts';
import { SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';
import { applyLevels } from '../services/settings/severities.ts';
import type { Rules } from './rules-in-force.ts';

const SEVERITIES = ['block', 'warn', 'note'];

function withLevels(result: Outcome | Skipped, { rules }: Settings): Outcome | Skipped {
  if ('skipped' in result) return result;
  const findings = applyLevels(result.findings, rules);
  const dropped = result.findings.length - findings.length;
  const said = dropped > 0 ? [`${count(dropped, 'finding')} switched off by \`rules\` in ${SETTINGS_FILE}`] : [];
  return { ...result, findings, details: [...(result.details ?? []), ...said] };
}

/** `isWorthAsking` may spare the models, given what the mechanical checks found. */
export async function runChecks(
  evidence: Evidence,
  signal: AbortSignal | undefined,
  isWorthAsking?: (results: Results) => boolean,
): Promise<Results> {
  const results: Results = [];
  const run = async (check: Check): Promise<Results> => {
    signal?.throwIfAborted();
    const oldTests = results.flatMap(([, earlier]) => ('oldTests' in earlier && earlier.oldTests) || []);
    const result = await check.run({ ...evidence, oldTests, measured: results });
    return result ? [[check.id, withLevels(result, evidence.settings)]] : [];
  };
  const applying = checks.filter(({ needsNoChange }) => needsNoChange || evidence.change.files.length > 0);
  for (const check of applying.filter(({ asksModel }) => !asksModel)) results.push(...(await run(check)));
  if (isWorthAsking?.(results) ?? true)
    results.push(...(await Promise.all(applying.filter(({ asksModel }) => asksModel).map(run))).flat());
  for (const [, result] of results) {
    for (const finding of 'findings' in result ? result.findings : [])
      finding.message = await evidence.reader.masker.mask(finding.message);
  }
  return results;
}

export async function recordVerdict(
  project: Project,
  { change, reader, signers }: Pick<Evidence & Rules, 'change' | 'reader' | 'signers'>,
  results: Results,
  hasMoved: boolean,
  place: string = project.repository.root,
): Promise<Report> {
  const ids = results.flatMap(([, result]) => ('findings' in result ? result.findings.map(({ id }) => id) : []));
  const signatures = await signaturesIn(reader.after, ids, signers);
  const journal = project.journal();
  return journal.transaction(() => {
    const findings: Finding[] = [];
    const reports = results.map(([id, result]): CheckReport => {
      if ('skipped' in result)
        return {
          id,
          status: 'skipped',
          examined: 0,
          leftOut: result.leftOut ?? [],
          summary: result.skipped,
          details: [],
          unknown: [],
        };
      const { examined, summary, leftOut = [], details = [], unknown = [], seats, items, criteria } = result;
      const own = result.findings.map((finding) => withApproval(journal, finding, findings, signatures));
      findings.push(...own);
      return {
        id,
        status: statusOf(own, unknown),
        examined,
        leftOut,
        summary,
        details,
        unknown,
        ...(seats && { seats }),
        ...(items && { items }),
        ...(criteria && { criteria }),
      };
    });
    const report: Report = {
      version: 1,
      // Even a block is about files that are no longer there.
      verdict: hasMoved ? 'unknown' : worstVerdict(reports.map(({ status }) => status)),
      base: change.base,
      baseReason: change.baseReason,
      tree: change.tree,
      checks: reports,
      findings: findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    };
    journal.append('verdict', place, report);
    return report;
  });
}
