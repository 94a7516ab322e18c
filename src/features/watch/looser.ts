// Tells a job that has recovered from one that passes because less is asked of it.

import { isDeepStrictEqual } from 'node:util';
import type { Ran } from '../../checks/outputs/ending.ts';
import { retryFindings } from '../../checks/outputs/ending.ts';
import { statusOf } from '../../core/verdict.ts';
import type { Journal } from '../../services/journal/journal.ts';
import type { Job } from '../../services/settings/job.ts';
import { cannotFail } from '../../services/settings/keys/compare.ts';
import { jobLoosened } from '../../services/settings/keys/jobs.ts';
import type { OutputsOptions } from './outputs.ts';
import { expectOutputs } from './outputs.ts';
import { brokenRuns, isBroken } from './standing.ts';

/** Oldest first. */
export const loosenedAfter = (journal: Journal, name: string, entry: number): string[] =>
  [...journal.each({ kind: 'job', key: name, after: entry })].reverse().flatMap(({ body }) => body.loosened);

/** The definition that a job broke under, or else that of its last run, if the present one is looser. */
export function stricterOf(journal: Journal, name: string, now: Job): Job | undefined {
  const run = brokenRuns(journal, name).at(-1) ?? journal.latest('watch', name);
  const then = run && journal.find({ kind: 'job', key: name, before: run.id, limit: 1 })[0]?.body.definition;
  return then && jobLoosened(name, then, now).length > 0 ? then : undefined;
}

const ownChecksOf = ({ run, probe, outputs, scriptDigests }: Job): unknown[] =>
  [
    cannotFail(run),
    probe,
    scriptDigests,
    ...outputs.flatMap(({ check, schemaDigest }) => [check, schemaDigest]),
  ].filter(Boolean);

/** Call it before the job runs. What it returns says whether the run meets the stricter definition too. */
export async function expectStricter(
  stricter: Job,
  now: Job,
  folder: string,
  options: OutputsOptions,
): Promise<(ran: Ran | undefined, stdoutFile?: string) => Promise<boolean>> {
  // The owner's commands may act, so none is run that the job no longer names.
  if (!isDeepStrictEqual(ownChecksOf(stricter), ownChecksOf(now))) return async () => false;
  const outputs = stricter.outputs.map((output) => ({ ...output, check: undefined, schema: undefined }));
  const judge = await expectOutputs({ ...stricter, outputs }, folder, options);
  return async (ran, stdoutFile) => {
    const { findings, unknown } = await judge(stdoutFile);
    const retried = ran ? await retryFindings(stricter, ran) : [];
    const isInTime = (ran?.ending.seconds ?? 0) <= stricter.timeoutSeconds;
    return isInTime && !isBroken({ verdict: statusOf([...findings, ...retried], unknown) });
  };
}
