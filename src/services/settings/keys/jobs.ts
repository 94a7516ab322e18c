import { count } from '../../../core/words.ts';
import { JOB_NAME, type Job, schedulesOf } from '../job.ts';
import { cannotFail, swapped, when } from './compare.ts';
import { exactTime, flag, type Key, key, mapping, optional, time } from './key.ts';
import { outputsLoosened, outputsSchema } from './outputs.ts';

const SCHEDULE = 'the five fields of a crontab line, such as "0 7 * * 1-5"';

function longer(before: number, after: number, words: (time: string) => string): string[] {
  const [was, now = ''] = [before, after].map((seconds) => exactTime(seconds, [' h', ' min', ' s']));
  return when(after > before, `${words(now)}, not ${was}`);
}

const job = mapping(
  {
    run: optional({
      says: 'A shell command.',
      schema: (is) => is.command,
      // Another command is other work, and is judged as before.
      loosened: (before, after) =>
        when(before && !cannotFail(before) && cannotFail(after), 'has a command that cannot fail'),
    }),
    outputs: key({
      says: 'The files that the job must write, and what they must hold. `-` is what it prints.',
      default: [],
      schema: outputsSchema,
      loosened: outputsLoosened,
    }),
    probe: optional({
      says: 'A command that looks at what the job acts on. It must exit with 0.',
      schema: (is) => is.command,
      loosened: (before, after) => swapped('probe', before, after),
    }),
    mayBeSilent: flag('A missing, unwritten or empty output is a valid result.', false, {
      is: true,
      words: 'may be silent',
    }),
    timeoutSeconds: time({
      name: 'timeout',
      says: 'For the job, and for each check and probe.',
      default: 3600,
      loosened: (before, after) => longer(before, after, (time) => `may take ${time}`),
    }),
    maxAgeSeconds: time({
      name: 'maxAge',
      says: 'After the fact, how old an output may be.',
      default: 1800,
      loosened: (before, after) => longer(before, after, (time) => `accepts outputs that are ${time} old`),
    }),
    retries: optional({
      says: 'More retries than this block. Without it, any retry warns.',
      schema: (is) => is.integer('a number of retries, from 0 up', 0),
      loosened: (before, after) =>
        when(
          before !== undefined && (after === undefined || after > before),
          `allows ${after === undefined ? 'any number of retries' : count(after, 'retry', 'retries')}, not ${before}`,
        ),
    }),
    schedule: optional({
      says: 'The five fields of the crontab line, or a name such as "@daily". A list, for several lines.',
      schema: (is) => {
        const line = is.must(is.text(SCHEDULE), is.isSchedule, SCHEDULE);
        const lines = is.must(is.oneOrMore(line, SCHEDULE), (all) => all.length > 0, SCHEDULE);
        return is.convert(lines, (all): string | string[] => (all.length > 1 ? all : String(all[0])));
      },
      loosened: (before, after) => {
        const [was, now] = [schedulesOf({ schedule: before }), schedulesOf({ schedule: after })];
        const isKept = was.every((line) => now.includes(line));
        return isKept ? [] : swapped('schedule', was.join('; '), now.join('; ') || undefined);
      },
    }),
    // Only `watch --due` looks it up, since loading the zones would slow every command.
    timezone: optional({
      says: "The zone that the scheduler goes by. The default is the machine's.",
      schema: (is) => is.text('a time zone, such as Europe/Berlin'),
      // It starts the timetable anew, as another schedule does, so runs that were missed are forgotten.
      loosened: (before, after, was: Job, now: Job) =>
        when(was.schedule && now.schedule && before !== after, 'goes by another time zone'),
    }),
    graceSeconds: time({
      name: 'grace',
      says: 'How late a run may start.',
      default: 900,
      loosened: (before, after, was: Job, now: Job) =>
        was.schedule && now.schedule ? longer(before, after, (time) => `may start ${time} late`) : [],
    }),
  } satisfies Record<Exclude<keyof Job, 'scriptDigests'>, unknown>,
  'a mapping such as { outputs: [out.json] }',
);

export const defaultJob: Job = job.default;

function scriptsEdited({ scriptDigests: before = {} }: Job, { scriptDigests: after = {} }: Job): string[] {
  return Object.entries(after).flatMap(([path, digest]) =>
    when(Object.hasOwn(before, path) && before[path] !== digest, `is checked by an edited ${path}`),
  );
}

export function jobLoosened(name: string, before: Job, after: Job | undefined): string[] {
  const clauses = after ? [...job.loosened(before, after), ...scriptsEdited(before, after)] : ['is gone'];
  return clauses.map((clause) => `the job "${name}" ${clause}`);
}

export const jobs: Key<Record<string, Job>> = key({
  says: '[Unattended jobs](watch.md#jobs-in-the-settings), by name. `watch` reads them from the disk.',
  default: {},
  schema: (is) =>
    is.must(
      is.byName<Job>(job.schema(is), 'a mapping of names to jobs'),
      (all) => Object.keys(all).every((name) => JOB_NAME.test(name)),
      'a mapping whose names are of letters, digits, dots and dashes',
    ),
  loosened: (before, after) => Object.entries(before).flatMap(([name, was]) => jobLoosened(name, was, after[name])),
});
