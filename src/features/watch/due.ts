import { watchFinding } from '../../checks/outputs/ending.ts';
import { ReadbackError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import type { Verdict } from '../../core/verdict.ts';
import { startOf } from '../../platform/process/tree.ts';
import type { Delivery } from '../../services/alerts/index.ts';
import type { Entry, Journal } from '../../services/journal/journal.ts';
import type { ProjectOptions } from '../../services/project.ts';
import type { Job } from '../../services/settings/job.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import { type JobContext, withJobContext } from './context.ts';
import { recordDefinition } from './definition.ts';
import { deliver, record, type StartRecord } from './record.ts';
import { type Slots, Timetable, zoneUnder } from './slots.ts';
import { byStart } from './standing.ts';

/** How far back gaps between runs are looked for. */
const MOST_RUNS = 100;

export interface DueJob {
  name: string;
  /** `missed` lasts until the job runs again, and `new` until its first run is due. */
  status: 'new' | 'running' | 'on-time' | 'missed';
  next: string | null;
  loosened: string[];
  /** Only what no earlier call has reported. */
  findings: Finding[];
}

export interface Due {
  version: 1;
  verdict: Verdict;
  jobs: DueJob[];
  deliveries: Delivery[];
}

const iso = (time: number): string => new Date(time).toISOString();

const isAlive = ({ pid, started }: StartRecord): boolean => pid !== process.pid && startOf(pid) === started;

function timetableOf(name: string, { schedule = '', timezone }: Job): Timetable {
  try {
    return new Timetable(schedule, timezone);
  } catch (error) {
    if (!(error instanceof RangeError)) throw error;
    throw new ReadbackError(
      `${SETTINGS_FILE}: the job "${name}" has the unknown time zone "${timezone}". Use a name such as Europe/Berlin.`,
    );
  }
}

function missedFinding({ first, last, count }: Slots, table: Timetable): Finding {
  const message =
    count === 1
      ? `The run due at ${table.show(first)} never started.`
      : `${count ?? 'The'} runs due from ${table.show(first)} to ${table.show(last)} never started.`;
  const next = 'Check that the scheduler runs, and that its line calls `readback watch` as this user, in this folder.';
  return watchFinding('watch/never-started', message, { next });
}

const deadlineOf = ({ time, body }: Entry<'watch-start'>, { graceSeconds }: Job): number =>
  Date.parse(time) + (body.timeoutSeconds + graceSeconds) * 1000;

function neverEnded(table: Timetable, { time }: Entry<'watch-start'>): Finding {
  const message = `The run that began at ${table.show(Date.parse(time))} never ended: Readback was killed, or the machine went down.`;
  return watchFinding('watch/never-ended', message);
}

/** The slots between runs that have since ended. A run, however late, serves the last slot before it. */
function gapsAmong(runs: Entry<'watch'>[], table: Timetable, from: number): { gaps: Slots[]; covered: number } {
  const gaps: Slots[] = [];
  let covered = from;
  for (const { time, body } of runs) {
    const started = Date.parse(body.startedAt);
    const hasGap = started > covered && table.after(table.after(covered)) <= started;
    const gap = hasGap ? table.between(covered, table.upTo(started) - 1) : undefined;
    if (gap) gaps.push(gap);
    covered = Math.max(covered, Date.parse(time));
  }
  return { gaps, covered };
}

/** What `--due` would find now, with nothing recorded: the scheduler that calls it may be dead too. */
export function overdueOf(journal: Journal, name: string): string | undefined {
  const { definition: job, scheduledAt = '' } = journal.latest('job', name)?.body ?? {};
  if (!job?.schedule) return undefined;
  const entries = journal.find({ kind: 'watch', key: name, limit: MOST_RUNS });
  const oldest = entries[MOST_RUNS - 1];
  const last = entries.find(({ body }) => body.mode === 'run') ?? oldest;
  const check = entries.find(({ body }) => body.mode === 'check');
  const start = journal.latest('watch-start', name);
  const isOpen = start && start.id > (last?.id ?? 0);
  if (isOpen && (isAlive(start.body) || Date.now() <= deadlineOf(start, job))) return undefined;
  const covered = Math.max(...[scheduledAt, last?.time, check?.time].flatMap((time) => (time ? Date.parse(time) : [])));
  try {
    // Whoever looks may have another zone than the scheduler.
    const zone = start?.body.zone;
    const table = timetableOf(name, {
      ...job,
      timezone: job.timezone ?? (zone === undefined ? zone : zoneUnder(zone)),
    });
    const slots = table.between(covered, Date.now() - job.graceSeconds * 1000);
    return slots && (isOpen ? neverEnded(table, start) : missedFinding(slots, table)).message;
  } catch (error) {
    if (error instanceof ReadbackError) return error.message;
    throw error;
  }
}

function checkJob(context: JobContext, name: string, job: Job, table: Timetable): DueJob {
  const { journal } = context;
  const now = Date.now();
  const { schedule, timezone, graceSeconds } = job;
  // A run may have flags that this call knows nothing of, so only the timing is brought up to date.
  const known = journal.latest('job', name)?.body.definition ?? job;
  const loosened = recordDefinition(journal, name, { ...known, schedule, timezone, graceSeconds });
  const entries = journal.find({ kind: 'watch', key: name, limit: MOST_RUNS }).reverse();
  const runs = entries.filter(({ body }) => !body.missed);
  const from = Math.max(
    Date.parse(journal.latest('job', name)?.body.scheduledAt ?? iso(now)),
    ...entries.flatMap(({ body }) => (body.missed ? Date.parse(body.missed.last) : [])),
    ...entries.slice(0, entries.length === MOST_RUNS ? 1 : 0).map(({ time }) => Date.parse(time)),
  );
  const findings: Finding[] = [];
  const report = (finding: Finding, started: number, slots?: Slots, isPast?: boolean): void => {
    const missed = slots && { first: iso(slots.first), last: iso(slots.last) };
    const rest = { findings: [finding], unknown: [], startedAt: iso(started), outputs: [], missed, loosened: [] };
    record(context, { version: 1, name, verdict: 'block', mode: 'due', ...rest }, { isPast });
    findings.push(finding);
  };
  const result = (status: DueJob['status']): DueJob => {
    const next = table.after(now);
    return { name, status, next: Number.isFinite(next) ? iso(next) : null, loosened, findings };
  };

  const { gaps, covered } = gapsAmong(runs, table, from);
  for (const gap of gaps) report(missedFinding(gap, table), gap.first, gap, true);
  const start = journal.latest('watch-start', name);
  if (start && isAlive(start.body)) return result('running');
  const lastEnd =
    runs.findLast(({ body }) => body.mode !== 'check') ?? (entries.length < MOST_RUNS ? undefined : entries[0]);
  if (start && start.id > (lastEnd?.id ?? 0)) {
    const began = Date.parse(start.time);
    // In another container its process cannot be seen, so its time must be up as well.
    if (now <= deadlineOf(start, job)) return result('running');
    report(neverEnded(table, start), began);
    return result('missed');
  }
  const overdue = table.between(covered, now - graceSeconds * 1000);
  if (overdue) report(missedFinding(overdue, table), overdue.first, overdue);
  const [latest] = byStart(entries);
  return result(overdue || latest?.body.mode === 'due' ? 'missed' : latest ? 'on-time' : 'new');
}

/** Reports the runs that never started, each once, and tries again the alerts that wait. */
export function watchDue(options: ProjectOptions & { name?: string; signal?: AbortSignal }): Promise<Due> {
  return withJobContext(options, async (context) => {
    const scheduled = Object.entries(context.settings.jobs)
      .filter(([name, { schedule }]) => schedule && name === (options.name ?? name))
      .map(([name, job]) => [name, job, timetableOf(name, job)] as const);
    const jobs = scheduled.map((each) => context.journal.transaction(() => checkJob(context, ...each)));
    const verdict = jobs.length === 0 ? 'unknown' : jobs.some(({ findings }) => findings.length > 0) ? 'block' : 'pass';
    return { version: 1, verdict, jobs, deliveries: await deliver(context, options.signal) };
  });
}
