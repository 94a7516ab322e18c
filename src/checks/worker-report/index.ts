import { pathsOf } from '../../core/change.ts';
import { type Finding, makeFinding, type Severity } from '../../core/finding.ts';
import { patternFinder } from '../../core/globs.ts';
import { count, listOf } from '../../core/words.ts';
import type { Check } from '../check.ts';

/** Holds a worker's report against the diff. */
export const workerReportCheck: Check = {
  id: 'report',
  // It needs a worker.
  drill: null,
  needsNoChange: true,
  async run({ handIn, change, reader }) {
    if (!handIn) return undefined;
    const { report, fault, ending } = handIn;
    const findings: Finding[] = [];
    const found = (name: string, severity: Severity, message: string, next?: string): void => {
      const subject = [message, change.contentTree];
      findings.push(makeFinding({ rule: `report/${name}`, severity, message, next, evidence: [], subject }));
    };
    const changed = change.files.flatMap(pathsOf);
    if (ending === 'timed-out') found('timed-out', 'warn', 'The worker ran out of time and was ended.');
    if (ending === 'failed') found('worker-failed', 'warn', 'The worker ended with an error.');
    if (fault) found('missing', 'warn', `The worker's report ${fault}.`);
    if (changed.length === 0)
      found(
        'no-change',
        'block',
        `${report ? 'The report says "done", and n' : 'N'}othing was changed.`,
        'Do the task, or report "blocked".',
      );
    else if (report?.files) {
      const untouched = report.files.filter((path) => !changed.some(patternFinder([path])));
      const isListed = patternFinder(report.files);
      const unlisted = change.files.filter((file) => !pathsOf(file).some(isListed)).map(({ path }) => path);
      if (untouched.length > 0)
        found(
          'not-changed',
          'block',
          `The report lists ${listOf(untouched, 5)} as changed, and the diff does not.`,
          'Make the change, or correct the report.',
        );
      if (unlisted.length > 0) found('not-listed', 'note', `The report leaves out ${listOf(unlisted, 5)}.`);
    }
    const { findClaims } = await import('../claims/find.ts');
    const created = findClaims(report?.summary ?? '').flatMap(
      ({ kind, detail }) => (kind === 'file-created' && detail) || [],
    );
    for (const path of created)
      if (
        !changed.some((known) => `/${known}`.endsWith(`/${path}`) || path.endsWith(`/${known}`)) &&
        !(await reader.after.find(path))
      )
        found('not-created', 'warn', `The report says that ${path} was created, and the diff has no such file.`);
    const examined = (report?.files?.length ?? 0) + created.length;
    return {
      summary: report ? `"${report.status}", with ${count(examined, 'claim')} about files` : 'none',
      examined,
      findings,
    };
  },
};
