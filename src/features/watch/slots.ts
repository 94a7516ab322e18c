import { schedulesOf } from '../../services/settings/job.ts';
import { cronOf } from '../../services/settings/schedule.ts';

const MOST_COUNTED = 100;
const CLOCK_CHANGE_MS = 61 * 60_000;

/** A stretch of a schedule's times, in milliseconds. */
export interface Slots {
  first: number;
  last: number;
  /** Absent when they are too many to count. */
  count?: number;
}

/** The zone of a process on this machine whose `TZ` is that, or with null unset. */
export function zoneUnder(variable: string | null): string | undefined {
  const own = process.env.TZ ?? null;
  if (own === variable) return undefined;
  const set = (value: string | null): unknown =>
    value === null ? Reflect.deleteProperty(process.env, 'TZ') : Reflect.set(process.env, 'TZ', value);
  set(variable);
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions();
  set(own);
  return timeZone === 'Etc/Unknown' ? undefined : timeZone;
}

/** The times at which a job should start. Throws a RangeError for a time zone that does not exist. */
export class Timetable {
  readonly #crons: ReturnType<typeof cronOf>[];
  readonly #offsets: Intl.DateTimeFormat;
  readonly #clock: Intl.DateTimeFormat;

  constructor(schedule: string | string[], timeZone: string | undefined) {
    this.#offsets = new Intl.DateTimeFormat('en', { timeZone, year: 'numeric', timeZoneName: 'longOffset' });
    this.#clock = new Intl.DateTimeFormat('sv', { timeZone, dateStyle: 'short', timeStyle: 'short' });
    this.#crons = schedulesOf({ schedule }).map((line) => cronOf(line, timeZone));
  }

  show(time: number): string {
    return `${this.#clock.format(time)} ${this.#clock.resolvedOptions().timeZone}`;
  }

  after(time: number): number {
    const next = Math.min(...this.#crons.flatMap((cron) => cron.nextRun(new Date(time))?.getTime() ?? []));
    return Number.isFinite(next) && this.#isNearClockChange(next) ? this.after(Math.max(next, time + 60_000)) : next;
  }

  /** The latest one that is not after `time`. */
  upTo(time: number): number {
    const nextSecond = (Math.floor(time / 1000) + 1) * 1000;
    return Math.max(...this.#crons.flatMap((cron) => cron.previousRuns(1, new Date(nextSecond))[0]?.getTime() ?? []));
  }

  between(after: number, upTo: number): Slots | undefined {
    const first = this.after(after);
    if (first > upTo) return undefined;
    let last = first;
    for (let count = 1; count <= MOST_COUNTED; count++) {
      const next = this.after(last);
      if (next > upTo) return { first, last, count };
      last = next;
    }
    return { first, last: this.upTo(upTo) };
  }

  /** Schedulers skip, shift or repeat such a run, each in its own way, so none is expected. */
  #isNearClockChange(time: number): boolean {
    const [before, after] = [-CLOCK_CHANGE_MS, CLOCK_CHANGE_MS].map(
      (by) => this.#offsets.formatToParts(time + by).at(-1)?.value,
    );
    return before !== after;
  }
}
