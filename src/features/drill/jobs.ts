import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Outcome } from '../../checks/check.ts';
import { expectCatch, expectSilence } from '../../checks/drill.ts';
import type { CheckDrill, Drilled } from '../../checks/drilled.ts';
import { samplesOf } from '../../checks/outputs/samples.ts';
import { DAY_MS } from '../../core/durations.ts';
import { messageOf } from '../../core/errors.ts';
import { removeTree } from '../../platform/paths.ts';
import { temporaryFolder } from '../../platform/temporary.ts';
import { type Job, type Output, STDOUT } from '../../services/settings/job.ts';
import type { JobContext } from '../watch/index.ts';
import { expectOutputs, schemaOf } from '../watch/index.ts';

/** In place of the real path, which may be absolute. */
const NAME = 'readback-drill-output';
const MOST_DEFINITIONS = 10_000;
/** There is no way to delete a job that only a command line described, so it is let go after this long. */
const RETIRED_AFTER_MS = 56 * DAY_MS;

/** Plays one run in an empty folder. A stale file is there before the run, and too old as well. */
async function play(job: Job, output: Output, text: string, isStale: boolean): Promise<Outcome> {
  const folder = temporaryFolder('drill');
  const file = join(folder, NAME);
  try {
    if (isStale) {
      const longAgo = Date.now() / 1000 - 2 * job.maxAgeSeconds - 3600;
      writeFileSync(file, text);
      utimesSync(file, longAgo, longAgo);
    }
    const judge = await expectOutputs({ ...job, outputs: [output] }, folder);
    if (!isStale) writeFileSync(file, text);
    const { findings, unknown } = await judge();
    return { summary: '', examined: 1, findings, unknown };
  } finally {
    removeTree(folder);
  }
}

async function drillOutput(job: Job, given: Output): Promise<Drilled[]> {
  const { output, good, malformed } = samplesOf(given, NAME);
  const name = given.path === STDOUT ? 'stdout' : given.path;
  const plant = async (kind: string, text: string, isStale = false): Promise<Drilled> =>
    expectCatch(`${kind} ${name}`, await play(job, output, text, isStale), 'It passed.');
  const drilled = expectSilence(await play(job, output, good, false));
  if (job.mayBeSilent) {
    const hasDemands = malformed || given.check || given.differs || (given.minRows ?? 1) > 1;
    drilled.push({
      fault: `an empty or stale ${name}`,
      result: hasDemands || job.probe ? 'skipped' : 'not-a-check',
      says: `The job may be silent${hasDemands ? '' : ', and any text will do, so this output cannot fail'}.`,
    });
  } else {
    drilled.push(await plant('an empty', ''));
    if (given.path !== STDOUT) drilled.push(await plant('a stale', good, true));
  }
  if (malformed) drilled.push(await plant('a malformed', malformed));
  if (given.check)
    drilled.push({ fault: `the check of ${name}`, result: 'skipped', says: "A drill runs none of a job's commands." });
  return drilled.map((one) => ({ ...one, says: one.says.replaceAll(NAME, () => name) }));
}

function unreadableSchemas({ outputs }: Job, folder: string): Drilled[] {
  return outputs.flatMap((output): Drilled[] => {
    try {
      schemaOf(output, folder);
      return [];
    } catch (error) {
      return [{ fault: `the schema of ${output.path}`, result: 'unknown', says: messageOf(error) }];
    }
  });
}

/** The jobs in the settings, and those that only a command line describes, as they last ran. */
export async function drillJobs(
  { settings, journal, folder }: JobContext,
  signal?: AbortSignal,
): Promise<CheckDrill['checks']> {
  const recorded = journal.find({ kind: 'job', limit: MOST_DEFINITIONS }).reverse();
  const jobs = new Map(recorded.map(({ key, body }) => [key, body.definition]));
  for (const name of jobs.keys())
    if (Date.now() - Date.parse(journal.latest('watch', name)?.time ?? '') > RETIRED_AFTER_MS) jobs.delete(name);
  for (const [name, job] of Object.entries(settings.jobs))
    if (job.outputs.length > 0 || !jobs.has(name)) jobs.set(name, job);
  const checks: CheckDrill['checks'] = [];
  for (const [name, job] of jobs) {
    signal?.throwIfAborted();
    const drilled = job === settings.jobs[name] ? unreadableSchemas(job, folder) : [];
    for (const output of job.outputs) drilled.push(...(await drillOutput(job, output)));
    if (job.outputs.length === 0)
      drilled.push({ fault: 'a bad output', result: 'skipped', says: 'The job names no output.' });
    checks.push(...drilled.map((one) => ({ id: `job ${name}`, ...one })));
  }
  return checks;
}
