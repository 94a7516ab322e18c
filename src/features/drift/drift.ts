import { DAY_MS } from '../../core/durations.ts';
import { ReadbackError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import type { Verdict } from '../../core/verdict.ts';
import { type Delivery, sendAlert, undelivered } from '../../services/alerts/index.ts';
import type { Journal } from '../../services/journal/journal.ts';
import { withJournal } from '../../services/location.ts';
import type { Project, ProjectOptions } from '../../services/project.ts';
import type { Alert } from '../../services/settings/notify.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import { neverRunOf, readJobs, troubleOf, withJobContext } from '../watch/index.ts';
import { looseningsSince } from './loosenings.ts';
import { dayOf, type Series, seriesOf } from './series.ts';
import { type DriftEvidence, judgeDrift, type Loosening } from './signs.ts';
import { silentHooks } from './silent-hooks.ts';
import type { WeeksWork } from './week.ts';
import { weekOf } from './week.ts';

export const USUAL_WEEKS = 8;
const DRILL_LASTS_DAYS = 30;
const BROKEN_RUNS = 3;
const MOST_DRILLS = 200;
const DRILLED_CHECKS = ['tests', 'tamper', 'scope', 'secrets', 'claims', 'witness'];

export interface Drift {
  version: 1;
  /** `unknown` when no series has enough runs for a trend, and there is nothing to warn of. */
  verdict: Exclude<Verdict, 'block'>;
  from: string;
  to: string;
  series: Series[];
  loosenings: Loosening[];
  findings: Finding[];
  lastDrill?: string;
  week: WeeksWork;
  undelivered: Delivery[];
}

function drillsIn(
  journal: Journal,
  now: number,
): Pick<DriftEvidence, 'isDrilled' | 'notChecks'> & Pick<Drift, 'lastDrill'> {
  const isRecent = ({ time }: { time: string }): boolean => Date.parse(time) > now - DRILL_LASTS_DAYS * DAY_MS;
  const drills = journal.find({ kind: 'drill', limit: MOST_DRILLS });
  const idsWith = (entries: typeof drills, wanted: string): string[] => [
    ...new Set(
      entries.flatMap(({ body }) => body.checks.filter(({ result }) => result === wanted).map(({ id }) => id)),
    ),
  ];
  const caught = idsWith(drills.filter(isRecent), 'caught');
  if (
    journal
      .find({ kind: 'seat-drill', limit: MOST_DRILLS })
      .some((entry) => isRecent(entry) && entry.body.result === 'pass')
  )
    caught.push('witness');
  return {
    isDrilled: ({ kind, name }) =>
      kind === 'job'
        ? caught.includes(`job ${name}`)
        : kind === 'check' && DRILLED_CHECKS.includes(name)
          ? caught.includes(name)
          : undefined,
    notChecks: idsWith(drills.slice(0, 1), 'not-a-check'),
    lastDrill: drills[0]?.time,
  };
}

/** Reads the journal's daily sums and its last week, so its size makes no difference. */
export async function measureDrift(
  journal: Journal,
  project: Project | undefined,
  weeks: number = USUAL_WEEKS,
): Promise<Drift> {
  const now = Date.now();
  const from = dayOf(now - (weeks * 7 - 1) * DAY_MS);
  const jobs = readJobs(journal, 1);
  const dismissed = jobs.flatMap(({ name, isDismissed }) => (isDismissed ? name : []));
  const overdue = jobs.flatMap(({ name, overdue: says }) => (says ? { name, says } : []));
  const ailing = jobs
    .filter(({ overdue: isOverdue, broken, unusual }) => !isOverdue && (unusual || (broken?.runs ?? 0) >= BROKEN_RUNS))
    .filter(({ runs: [last] }) => last && last.time >= from)
    .map((job) => ({ name: job.name, says: troubleOf(job) }));
  const series = seriesOf(journal.tallies(), now, weeks).filter(
    ({ kind, name }) => kind !== 'job' || !dismissed.includes(name),
  );
  const loosenings = await looseningsSince(journal, project, from);
  const { lastDrill, ...drills } = drillsIn(journal, now);
  const findings = judgeDrift({
    series,
    loosenings,
    overdue,
    ailing,
    ...drills,
    silentHooks: project ? silentHooks(project) : [],
  });
  const quiet = series.some(({ hasTrend }) => hasTrend) ? 'pass' : 'unknown';
  const verdict = findings.length > 0 ? 'warn' : quiet;
  return {
    version: 1,
    verdict,
    from,
    to: dayOf(now),
    series,
    loosenings,
    findings,
    lastDrill,
    week: weekOf(journal, now),
    undelivered: undelivered(journal),
  };
}

/** With `digestOf`, the digest is sent too. */
export function readDrift({
  weeks,
  digestOf,
  ...place
}: ProjectOptions & { weeks?: number; digestOf?(drift: Drift, neverRun: string[]): Alert }): Promise<Drift> {
  return withJournal(place, async (journal, project) => {
    const drift = await measureDrift(journal(), project, weeks);
    if (!digestOf) return drift;
    // The same targets as for a job's alerts, since those that wait are tried again here.
    const settings = await withJobContext(place, async (context) => context.settings);
    const { notify } = settings;
    if (Object.keys(notify).length === 0)
      throw new ReadbackError(`There is nowhere to send it. Name a target under \`notify\` in ${SETTINGS_FILE}.`);
    await sendAlert(journal(), notify, digestOf(drift, neverRunOf(journal(), settings)));
    return { ...drift, undelivered: undelivered(journal()) };
  });
}
