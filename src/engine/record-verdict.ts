import type { Results } from '../checks/check.ts';
import type { Finding } from '../core/finding.ts';
import { type CheckReport, type Report, statusOf, worstVerdict } from '../core/verdict.ts';
import { withApproval } from '../services/approvals/findings.ts';
import { signaturesIn } from '../services/approvals/signed.ts';
import type { TurnRecord } from '../services/conversations/turn-record.ts';
import type { OpenChange } from './open-change.ts';

const SEVERITIES = ['block', 'warn', 'note'];

const MOST_PATHS = 100;

export interface Recording {
  /** What the verdict is recorded under. The default is the worktree. */
  journalKey?: string;
  /** False keeps the verdict out of the journal, where a fuller one takes its place. */
  records?(report: Report): boolean;
  /** The agent's turn that made the change. */
  turn?: TurnRecord;
  /** Those with which `verify` would judge it again. */
  flags?: string[];
}

export async function recordVerdict(
  { project, taken: { change }, reader, rules }: OpenChange,
  results: Results,
  hasMoved: boolean,
  { journalKey = project.repository.root, records, turn, flags }: Recording,
): Promise<Report> {
  const ids = results.flatMap(([, result]) => ('findings' in result ? result.findings.map(({ id }) => id) : []));
  const signatures = await signaturesIn(reader.after, ids, rules.signers);
  const testCommand = rules.testCommand && (await reader.masker.mask(rules.testCommand));
  const paths = await reader.masker.maskRecord(change.files.slice(0, MOST_PATHS).map(({ path }) => path));
  const changed = { paths, files: change.files.length };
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
      ...(testCommand && { testCommand }),
      checks: reports,
      findings: findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    };
    if (records?.(report) ?? true) journal.append('verdict', journalKey, { ...report, changed, turn, flags });
    return report;
  });
}
