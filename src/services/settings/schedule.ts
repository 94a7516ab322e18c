import { Cron } from 'croner';

/** Five fields, as in a crontab. There, a day field that starts with a star narrows the other and does not add to it. */
export function cronOf(schedule: string, timezone?: string): Cron {
  const [, , day, , weekday] = schedule.split(/\s+/);
  const domAndDow = [day, weekday].some((field) => field?.startsWith('*'));
  return new Cron(schedule, { timezone, domAndDow, mode: '5-part', sloppyRanges: true });
}

export function isSchedule(schedule: string): boolean {
  try {
    return !schedule.includes(':') && cronOf(schedule).nextRun() !== null;
  } catch {
    return false;
  }
}
