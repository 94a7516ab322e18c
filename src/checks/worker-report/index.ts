import { pathsOf } from '../../core/change.ts';
import type { Finding } from '../../core/finding.ts';
import { patternFinder } from '../../core/globs.ts';
import { count, listOf } from '../../core/words.ts';
import type { Check } from '../check.ts';
import { REPORT_RULES, type ReportRule } from './rules.ts';

/** Holds a worker's report against the diff. */
export const workerReportCheck: Check = {
  id: 'report',
  rules: REPORT_RULES,
  // It needs a worker.
  drill: null,
  needsNoChange: true,
  async run({ handIn, change, reader }) {
    if (!handIn) return undefined;
    const { report, fault, ending } = handIn;
    const findings: Finding[] = [];
    const found = (rule: ReportRule, message: string): void => {
      // The message is part of the id, so rewording it voids approvals.
      findings.push(REPORT_RULES.finding({ rule, message, subject: [message, change.contentTree] }));
    };
    const changed = change.files.flatMap(pathsOf);
    if (ending === 'timed-out') found('report/timed-out', 'The worker ran out of time and was ended.');
    if (ending === 'failed') found('report/worker-failed', 'The worker ended with an error.');
    if (fault) found('report/missing', `The worker's report ${fault}.`);
    if (changed.length === 0)
      found('report/no-change', `${report ? 'The report says "done", and n' : 'N'}othing was changed.`);
    else if (report?.files) {
      const untouched = report.files.filter((path) => !changed.some(patternFinder([path])));
      const isListed = patternFinder(report.files);
      const unlisted = change.files.filter((file) => !pathsOf(file).some(isListed)).map(({ path }) => path);
      if (untouched.length > 0)
        found('report/not-changed', `The report lists ${listOf(untouched, 5)} as changed, and the diff does not.`);
      if (unlisted.length > 0) found('report/not-listed', `The report leaves out ${listOf(unlisted, 5)}.`);
    }
    const { findClaims } = await import('../claims/find.ts');
    const created = findClaims(report?.summary ?? '').flatMap(
      ({ kind, detail }) => (kind === 'file-created' && detail) || [],
    );
    for (const path of created)
      if (
        !changed.some((known) => `/${known}/`.includes(`/${path}/`) || path.endsWith(`/${known}`)) &&
        !(await reader.after.find(path))
      )
        found('report/not-created', `The report says that ${path} was created, and the diff has no such file.`);
    const examined = (report?.files?.length ?? 0) + created.length;
    return {
      summary: report ? `"${report.status}", with ${count(examined, 'claim')} about files` : 'none',
      examined,
      findings,
    };
  },
};
