// `expectOutputs` judges one job's outputs in any folder, with no journal and no alerts. `drill` uses it too.

import { readFileSync } from 'node:fs';
import { isSilence, outputFinding } from '../../checks/outputs/faults.ts';
import { departuresFrom } from '../../checks/outputs/history.ts';
import { type Expectation, type JudgedFile, judgeFile, judgeOnDisk } from '../../checks/outputs/on-disk.ts';
import { ownCommand } from '../../checks/outputs/own-command.ts';
import { messageOf, ReadbackError } from '../../core/errors.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import { findFiles, noteFiles, placeOf } from '../../services/outputs/files.ts';
import { parseSchema, type Schema } from '../../services/outputs/schema.ts';
import type { OutputShape } from '../../services/settings/job.ts';
import { type Job, type Output, type OutputMemory, STDOUT, type WatchReport } from '../../services/settings/job.ts';

export interface OutputsOptions {
  /** Go by the age of each file, and not by whether it changes from now on. */
  isAfterTheFact?: boolean;
  /** By the output's path, for "differs from last time". */
  last?: Record<string, OutputMemory>;
  /** Of the latest runs, newest first. */
  shapes?: Record<string, OutputShape>[];
  masker?: Masker;
  signal?: AbortSignal;
}

export interface JudgedOutputs extends Pick<WatchReport, 'findings' | 'unknown' | 'outputs'> {
  memory: Record<string, OutputMemory>;
  shapes?: Record<string, OutputShape>;
}

export function schemaOf({ schema }: Output, folder: string): Schema | undefined {
  if (schema === undefined) return undefined;
  let bytes: Buffer;
  try {
    bytes = readFileSync(placeOf(folder, schema));
  } catch (error) {
    throw new ReadbackError(`The schema ${schema} cannot be read (${messageOf(error)}). Check its path.`);
  }
  return parseSchema(new TextDecoder().decode(bytes), schema);
}

/** A date in the name makes no other output of it. */
const memoryKey = ({ path }: Output): string => path.replace(/\d{4}-?\d\d-?\d\d[\dT:_-]*/g, '*');

async function judgeOne(expectation: Expectation, stdoutFile: string | undefined): Promise<JudgedFile[]> {
  if (expectation.output.path !== STDOUT) return judgeOnDisk(expectation);
  const [file] = stdoutFile === undefined ? [] : findFiles('/', stdoutFile);
  if (file) return [await judgeFile({ ...file, path: STDOUT }, expectation)];
  const unknown = {
    reason: 'What the job printed is not available.',
    next: 'Give its command after --, or name a file.',
  };
  return [{ path: STDOUT, faults: [], unknown }];
}

/**
 * Call it before the job runs: it reads the schemas and notes the state of the files. What it returns judges them
 * afterwards, and takes the file that holds what the job printed, for the output `-`.
 */
export async function expectOutputs(
  job: Job,
  folder: string,
  { isAfterTheFact, last = {}, shapes = [], masker = new Masker(process.env), signal }: OutputsOptions = {},
): Promise<(stdoutFile?: string) => Promise<JudgedOutputs>> {
  const own = { folder, timeoutSeconds: job.timeoutSeconds, masker, signal };
  const expectations: Expectation[] = [];
  for (const output of job.outputs)
    expectations.push({
      output,
      folder,
      schema: schemaOf(output, folder),
      check: output.check === undefined ? undefined : ownCommand(output.check, own),
      // What cannot be looked at now is reported afterwards, and must not keep the job from running.
      before: isAfterTheFact ? undefined : await noteFiles(folder, output.path).catch(() => []),
      maxAgeSeconds: job.maxAgeSeconds,
      last: Object.hasOwn(last, memoryKey(output)) ? last[memoryKey(output)] : undefined,
    });
  return async (stdoutFile) => {
    const result: JudgedOutputs = { findings: [], unknown: [], outputs: [], memory: {} };
    for (const expectation of expectations) {
      const { output, last: remembered } = expectation;
      const files = await judgeOne(expectation, stdoutFile).catch((error: unknown): JudgedFile[] => {
        if (!(error instanceof ReadbackError)) throw error;
        return [{ path: output.path, faults: [], unknown: { reason: error.message, next: 'Then run the job again.' } }];
      });
      const memory = files.find((file) => file.memory)?.memory ?? remembered;
      if (memory) result.memory[memoryKey(output)] = memory;
      const [only] = files.length === 1 && !job.mayBeSilent ? files : [];
      if (only?.rows && only.faults.length === 0) {
        const key = memoryKey(output);
        const { common = [], filled } = await masker.maskRecord({ ...only.fields });
        const shape = { bytes: only.bytes ?? 0, rows: only.rows, fields: common };
        const history = shapes.flatMap((run) => (Object.hasOwn(run, key) && run[key]) || []);
        only.faults = departuresFrom(history, { ...shape, filled }, only.path);
        result.shapes = { ...result.shapes, [key]: { ...shape, isOdd: only.faults.length > 0 || undefined } };
      }
      for (const { path, faults, rows, unknown } of files) {
        const counted = faults.filter((fault) => !(job.mayBeSilent && isSilence(fault)));
        result.findings.push(...counted.map((fault) => outputFinding(path, fault, null)));
        if (unknown) result.unknown.push(unknown);
        if (rows) result.outputs.push({ path, rows });
      }
    }
    return result;
  };
}
