import { count, inCode } from '../../core/words.ts';
import { formatOf, type Job, type Output } from './job.ts';

const when = (holds: boolean, words: string): string[] => (holds ? [words] : []);

/** Exact, so that two values never read alike. */
function exactly(seconds: number): string {
  if (seconds % 3600 === 0) return `${seconds / 3600} h`;
  return seconds % 60 === 0 ? `${seconds / 60} min` : `${seconds} s`;
}

/** Nothing can show that another command or schema is as strict. */
function replaced(what: string, before: string | undefined, after: string | undefined, of: string = ''): string[] {
  if (before === undefined || before === after) return [];
  return [
    after === undefined
      ? `no longer has the ${what} ${inCode(before)}${of}`
      : `has the ${what} ${inCode(after)}${of}, not ${inCode(before)}`,
  ];
}

function outputLoosened(before: Output, after: Output, where: string): string[] {
  const dropped = (what: string, old: string[] = [], now: string[] = []): string[] =>
    old.filter((name) => !now.includes(name)).map((name) => `no longer needs the ${what} "${name}"${where}`);
  const [rowsBefore, rows] = [before.minRows ?? 1, after.minRows ?? 1];
  const isSchemaEdited =
    before.schema === after.schema && before.schemaDigest !== undefined && after.schemaDigest !== undefined;
  return [
    ...when(rows < rowsBefore, `needs ${count(rows, 'row')}${where}, not ${rowsBefore}`),
    ...dropped('field', before.fields, after.fields),
    ...dropped('heading', before.headings, after.headings),
    ...when(
      formatOf(before) !== 'text' && formatOf(before) !== formatOf(after),
      `reads ${after.path} as ${formatOf(after)}, not ${formatOf(before)}`,
    ),
    ...replaced('list of rows', before.rowsAt, after.rowsAt, where),
    ...replaced('schema', before.schema, after.schema, where),
    ...when(isSchemaEdited && before.schemaDigest !== after.schemaDigest, `has an edited schema in ${after.schema}`),
    ...when(Boolean(before.differs && !after.differs), `no longer needs ${after.path} to differ from last time`),
    ...replaced('check', before.check, after.check, where),
  ];
}

/** Clauses that lack their subject: "needs 50 rows, not 100". */
export function outputsLoosened(before: readonly Output[], after: readonly Output[]): string[] {
  // A shell puts the date into a name, so paths that differ only in their digits are one output.
  const undated = (path: string): string => path.replace(/\d+/g, '0');
  const added = after.filter(({ path }) => !before.some((old) => old.path === path));
  return before.flatMap((old) => {
    const now =
      after.find(({ path }) => path === old.path) ?? added.find(({ path }) => undated(path) === undated(old.path));
    return now ? outputLoosened(old, now, before.length > 1 ? ` in ${now.path}` : '') : `no longer needs ${old.path}`;
  });
}

export function jobLoosened(name: string, before: Job, after: Job | undefined): string[] {
  if (!after) return [`the job "${name}" is gone`];
  const longer = (key: 'timeoutSeconds' | 'maxAgeSeconds' | 'graceSeconds', words: (time: string) => string) =>
    when(after[key] > before[key], `${words(exactly(after[key]))}, not ${exactly(before[key])}`);
  return [
    ...outputsLoosened(before.outputs, after.outputs),
    ...replaced('probe', before.probe, after.probe),
    ...when(after.mayBeSilent && !before.mayBeSilent, 'may be silent'),
    ...longer('timeoutSeconds', (time) => `may take ${time}`),
    ...longer('maxAgeSeconds', (time) => `accepts outputs that are ${time} old`),
    ...when(
      before.retries !== undefined && (after.retries ?? Number.POSITIVE_INFINITY) > before.retries,
      `allows ${after.retries === undefined ? 'any number of retries' : count(after.retries, 'retry', 'retries')}, not ${before.retries}`,
    ),
    ...replaced('schedule', before.schedule, after.schedule),
    ...(before.schedule && after.schedule ? longer('graceSeconds', (time) => `may start ${time} late`) : []),
  ].map((clause) => `the job "${name}" ${clause}`);
}
