import { DAY_MS } from '../../core/durations.ts';
import { type DailyTally, RUN_OUTCOMES, type Tally } from '../../services/journal/tally.ts';

export type Counts = Record<Tally['outcome'], number>;

/** Seven days from `start` on. The last week ends today, so that none is partial. */
export type Week = Counts & { start: string };

export interface Series extends Pick<Tally, 'kind' | 'name'> {
  /** Oldest first. */
  weeks: Week[];
  /** Since it last failed, warned or was waived, or else since it began; also before the first of these weeks. */
  quiet: { days: number; runs: number };
  /** It has enough runs for a trend to be read. */
  hasTrend: boolean;
}

export const LEAST_WEEKS = 3;
export const LEAST_RUNS_A_WEEK = 5;

export const dayOf = (time: number): string => new Date(time).toISOString().slice(0, 10);
export const runsIn = (counts: Counts): number => RUN_OUTCOMES.reduce((sum, outcome) => sum + counts[outcome], 0);

export function sumOf(weeks: readonly Counts[]): Counts {
  const sum: Counts = { passed: 0, warned: 0, failed: 0, unknown: 0, waived: 0, confirmed: 0, invented: 0 };
  for (const week of weeks) for (const outcome of Object.keys(sum) as (keyof Counts)[]) sum[outcome] += week[outcome];
  return sum;
}

/** The weeks with enough runs for a rate. */
export const busyWeeks = (weeks: readonly Week[]): Week[] => weeks.filter((week) => runsIn(week) >= LEAST_RUNS_A_WEEK);

function quietOf(tallies: readonly DailyTally[], today: number): Series['quiet'] {
  const fired = tallies.findLast(
    ({ outcome }) => outcome === 'failed' || outcome === 'warned' || outcome === 'waived',
  )?.day;
  const passes = tallies.filter(({ day, outcome }) => outcome === 'passed' && day > (fired ?? ''));
  const since = fired ?? tallies[0]?.day ?? dayOf(today);
  return { days: (today - Date.parse(since)) / DAY_MS, runs: passes.reduce((sum, { amount }) => sum + amount, 0) };
}

/** `tallies` are in the order of their days. What has nothing in these weeks is left out. */
export function seriesOf(tallies: readonly DailyTally[], now: number, weekCount: number): Series[] {
  const today = Date.parse(dayOf(now));
  const first = today - (weekCount * 7 - 1) * DAY_MS;
  const groups = new Map<string, DailyTally[]>();
  for (const tally of tallies) {
    const key = `${tally.kind} ${tally.name}`;
    groups.get(key)?.push(tally) ?? groups.set(key, [tally]);
  }
  return [...groups.keys()].sort().flatMap((key): Series[] => {
    const own = groups.get(key) ?? [];
    const weeks = Array.from({ length: weekCount }, (_, index) => ({
      start: dayOf(first + index * 7 * DAY_MS),
      ...sumOf([]),
    }));
    let latest: DailyTally | undefined;
    for (const tally of own) {
      const week = weeks[Math.floor((Date.parse(tally.day) - first) / (7 * DAY_MS))];
      if (!week) continue;
      week[tally.outcome] += tally.amount;
      latest = tally;
    }
    const hasTrend = busyWeeks(weeks).length >= LEAST_WEEKS;
    return latest ? [{ kind: latest.kind, name: latest.name, weeks, quiet: quietOf(own, today), hasTrend }] : [];
  });
}
