import { Cron } from 'croner';
import * as z from 'zod/mini';
import { defaultJob, JOB_NAME, type Job, misfitOf, OUTPUT_FORMATS, type Output, STDOUT } from './job.ts';
import { command, duration, flag, text, wholeNumber } from './schema-parts.ts';

/** Five fields, as in a crontab. There, a day field that starts with a star narrows the other and does not add to it. */
export function cronOf(schedule: string, timezone?: string): Cron {
  const [, , day, , weekday] = schedule.split(/\s+/);
  const domAndDow = [day, weekday].some((field) => field?.startsWith('*'));
  return new Cron(schedule, { timezone, domAndDow, mode: '5-part', sloppyRanges: true });
}

function isSchedule(schedule: string): boolean {
  try {
    return !schedule.includes(':') && cronOf(schedule).nextRun() !== null;
  } catch {
    return false;
  }
}

const nameError = { error: 'a list of names, such as [id, title]' };
const name = z.pipe(z.union([text('a name'), z.number()], nameError), z.transform(String));
const names = z.pipe(
  z.union([name, z.array(name)], nameError),
  z.transform((given) => [given].flat()),
);
const path = text('a path');
const described = z
  .strictObject({
    path,
    format: z.optional(z.enum(OUTPUT_FORMATS, { error: `one of ${OUTPUT_FORMATS.join(', ')}` })),
    fields: z.optional(names),
    headings: z.optional(names),
    rowsAt: z.optional(text('the name of a field')),
    minRows: z.optional(wholeNumber('a number of rows, from 1 up')),
    schema: z.optional(text('the path of a JSON Schema')),
    differs: z.optional(flag),
    check: z.optional(command),
  })
  .check(
    z.superRefine((output, context) => {
      const message = misfitOf(output);
      if (message) context.addIssue({ code: 'custom', message, path: ['path'] });
    }),
  );
const outputsError = { error: 'a list of paths, or of mappings such as { path: out.json, fields: [id] }' };
const output = z.union([path, described], outputsError);

export const outputs = z.union([output, z.array(output)], outputsError);

export function toOutputs(given: z.output<typeof outputs> | null | undefined): Output[] {
  return [given ?? []].flat().map((each) => {
    const output = typeof each === 'string' ? { path: each } : each;
    return { ...output, path: output.path.replace(/^(\.\/)+/, '') };
  });
}

const isInTree = (file: string): boolean => file !== STDOUT && !/^[/~]|(^|\/)\.\.(\/|$)/.test(file);

export const contractOutputs = outputs.check(
  z.refine((given) => toOutputs(given).every(({ path, schema = '' }) => isInTree(path) && isInTree(schema)), {
    error: 'files inside the repository, named from its root',
  }),
);

const scheduleError = 'the five fields of a crontab line, such as "0 7 * * 1-5"';
const retriesError = { error: 'a number of retries, from 0 up' };
const job = z.strictObject(
  {
    run: z.optional(command),
    outputs: z.nullish(outputs),
    probe: z.optional(command),
    mayBeSilent: z.optional(flag),
    timeout: z.optional(duration),
    maxAge: z.optional(duration),
    retries: z.optional(z.int(retriesError).check(z.nonnegative(retriesError))),
    schedule: z.optional(text(scheduleError).check(z.refine(isSchedule, { error: scheduleError }))),
    // Only `watch --due` looks it up, since loading the zones would slow every command.
    timezone: z.optional(text('a time zone, such as Europe/Berlin')),
    grace: z.optional(duration),
  },
  { error: 'a mapping such as { outputs: [out.json] }' },
);

export const jobs = z.record(z.string(), job, { error: 'a mapping of names to jobs' }).check(
  z.refine((all) => Object.keys(all).every((key) => JOB_NAME.test(key)), {
    error: 'a mapping whose names are of letters, digits, dots and dashes',
  }),
);

export function toJobs(given: z.output<typeof jobs>): Record<string, Job> {
  return Object.fromEntries(
    Object.entries(given).map(([key, { timeout, maxAge, grace, ...rest }]) => [
      key,
      {
        ...rest,
        outputs: toOutputs(rest.outputs),
        mayBeSilent: rest.mayBeSilent ?? defaultJob.mayBeSilent,
        timeoutSeconds: timeout ?? defaultJob.timeoutSeconds,
        maxAgeSeconds: maxAge ?? defaultJob.maxAgeSeconds,
        graceSeconds: grace ?? defaultJob.graceSeconds,
      },
    ]),
  );
}
