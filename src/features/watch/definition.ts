import { readFileSync } from 'node:fs';
import { isAbsolute, join, relative } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { scriptsIn } from '../../checks/outputs/own-command.ts';
import { ReadbackError } from '../../core/errors.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { listOf } from '../../core/words.ts';
import { toContent } from '../../platform/git/tree.ts';
import type { Journal } from '../../services/journal/journal.ts';
import { placeOf } from '../../services/outputs/files.ts';
import { JOB_NAME, type Job, misfitOf, type Output, STDOUT } from '../../services/settings/job.ts';
import { defaultJob, jobLoosened } from '../../services/settings/keys/jobs.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import type { JobContext } from './context.ts';
import { schemaOf } from './outputs.ts';

/** What the command line says about a job. It goes before the settings. */
export interface JobFlags {
  job: Partial<Job>;
  paths: string[];
  /** Of the outputs in `paths`, or without any, of those in the settings. */
  demands: Partial<Output>;
}

/** As the journal gives it back: without the keys that are undefined. */
const asStored = <T>(value: T): T => JSON.parse(JSON.stringify(value));

function outputsOf({ cwd, folder }: JobContext, known: Output[], { paths, demands }: JobFlags): Output[] {
  const fromFolder = (path: string): string =>
    path === STDOUT || isAbsolute(path) || path.startsWith('~/') ? path : relative(folder, join(cwd, path)) || '.';
  const given = asStored({ ...demands, schema: demands.schema && fromFolder(demands.schema) });
  const named = paths.map(fromFolder);
  if (named.length + known.length === 0 && Object.keys(given).length > 0)
    throw new ReadbackError(
      'There is no output to check that of. Name one with --output PATH, or --output - for what the job prints.',
    );
  const added = [...new Set(named)].filter((path) => !known.some((output) => output.path === path));
  return [...known, ...added.map((path) => ({ path }))].map((output) =>
    named.length === 0 || named.includes(output.path) ? { ...output, ...given } : output,
  );
}

/** Only scripts: an update of a program such as /usr/bin/jq loosens nothing. */
function scriptDigestsOf({ probe, outputs }: Job, folder: string): Job['scriptDigests'] {
  const digests = [probe, ...outputs.map(({ check }) => check)]
    .flatMap((command) => scriptsIn(command ?? ''))
    .filter((path) => !outputs.some((output) => placeOf(folder, output.path) === placeOf(folder, path)))
    .flatMap((path) => {
      try {
        const { text } = toContent(readFileSync(placeOf(folder, path)));
        return text === undefined ? [] : [[path, fingerprint(text)]];
      } catch {
        // The command that names it reports that.
        return [];
      }
    });
  return digests.length > 0 ? Object.fromEntries(digests) : undefined;
}

/** The job as it will be judged. */
export function defineJob(context: JobContext, name: string, flags: JobFlags, hasCommand: boolean): Job {
  if (!JOB_NAME.test(name))
    throw new ReadbackError(
      `"${name}" cannot be a job's name. Use up to 100 letters, digits, dots and dashes, and put the command after --.`,
    );
  const { jobs } = context.settings;
  const described = Object.hasOwn(jobs, name) ? jobs[name] : undefined;
  const job = { ...defaultJob, ...described, ...asStored(flags.job) };
  const outputs = outputsOf(context, job.outputs, flags);
  if (!described && !hasCommand && outputs.length === 0 && !job.probe) {
    const others = Object.keys(jobs).length > 0 ? ` It has ${listOf(Object.keys(jobs), 8)}.` : '';
    throw new ReadbackError(
      `No ${SETTINGS_FILE} in ${context.folder} has a job "${name}".${others} Give -C the job's folder, a command after --, or --output PATH.`,
    );
  }
  for (const output of outputs) {
    const misfit = misfitOf(output);
    if (misfit) throw new ReadbackError(`${output.path} must be ${misfit}.`);
  }
  return asStored({
    ...job,
    outputs: outputs.map((output) => ({ ...output, schemaDigest: schemaOf(output, context.folder)?.digest })),
    scriptDigests: scriptDigestsOf({ ...job, outputs }, context.folder),
  });
}

/** For the journal. A shell may have put a token into the command of a flag. */
export async function withoutSecrets({ masker }: JobContext, job: Job, flags: JobFlags): Promise<Job> {
  const masked = async (command?: string): Promise<string | undefined> =>
    command && [flags.job.probe, flags.demands.check].includes(command) ? masker.mask(command) : command;
  const outputs = await Promise.all(job.outputs.map(async (each) => ({ ...each, check: await masked(each.check) })));
  return { ...job, probe: await masked(job.probe), outputs };
}

/** Records a definition that differs from the last one, and says how it is looser. */
export function recordDefinition(journal: Journal, name: string, definition: Job): string[] {
  return journal.transaction(() => {
    const last = journal.latest('job', name)?.body;
    if (!last?.isDismissed && isDeepStrictEqual(last?.definition, asStored(definition))) return [];
    const loosened = last ? jobLoosened(name, last.definition, definition) : [];
    const keepsTime =
      !last?.isDismissed &&
      isDeepStrictEqual(last?.definition.schedule, definition.schedule) &&
      last?.definition.timezone === definition.timezone;
    const scheduledAt = last && keepsTime ? last.scheduledAt : new Date().toISOString();
    journal.append('job', name, { version: 1, definition, loosened, scheduledAt });
    return loosened;
  });
}
