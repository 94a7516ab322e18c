import { Readable } from 'node:stream';
import { messageOf } from '../../core/errors.ts';
import { ago, duration, inCode } from '../../core/words.ts';
import { bytesOf, digestOfFile, findFiles, isRewritten, type OutputFile } from '../../services/outputs/files.ts';
import type { Schema } from '../../services/outputs/schema.ts';
import type { Output, OutputMemory } from '../../services/settings/job.ts';
import { judgeContent } from './content.ts';
import { type Fault, type Judged, nameOf } from './faults.ts';
import type { OwnCommand } from './own-command.ts';

/** One output, with all that was fixed before the job began. */
export interface Expectation {
  output: Output;
  folder: string;
  schema?: Schema;
  check?: OwnCommand;
  /** The files before the run. Absent when checking after the fact. */
  before?: OutputFile[];
  maxAgeSeconds: number;
  last?: OutputMemory;
}

export interface JudgedFile extends Judged {
  path: string;
  bytes?: number;
  memory?: OutputMemory;
}

/** A file server's clock may be a little ahead. */
const MOST_AHEAD_MS = 5 * 60_000;

async function freshAmong(files: OutputFile[], { before, maxAgeSeconds }: Expectation): Promise<OutputFile[]> {
  if (!before) return files.slice(0, 1).filter(({ modified }) => Date.now() - modified <= maxAgeSeconds * 1000);
  const earlier = new Map(before.map((file) => [file.path, file]));
  const fresh: OutputFile[] = [];
  for (const file of files) if (await isRewritten(file, earlier.get(file.path))) fresh.push(file);
  return fresh;
}

function absence({ output: { path }, before, maxAgeSeconds }: Expectation, newest: OutputFile | undefined): Fault {
  if (!newest)
    return {
      rule: 'outputs/missing',
      message: path.includes('*') ? `No file matches ${path}.` : `${path} does not exist.`,
    };
  if (!newest.isFile)
    return {
      rule: 'outputs/missing',
      message: `${path} is not a regular file.`,
      next: 'For the files in a folder, write FOLDER/*.',
    };
  const age = ago(new Date(newest.modified).toISOString());
  const message = before
    ? `${path} was not written by this run. It was last written ${age}.`
    : `${path} was last written ${age}, and may be ${duration(maxAgeSeconds)} old.`;
  return { rule: 'outputs/stale', message };
}

async function remember(file: OutputFile, { last, before }: Expectation): Promise<OutputMemory> {
  // A second look at the same write is not a repeat of it.
  if (!before && last?.stamp === file.stamp) return last;
  const digest = await digestOfFile(file);
  return { digest, stamp: file.stamp, isRepeat: digest === (last ?? before?.[0])?.digest };
}

export async function judgeFile(file: OutputFile, expectation: Expectation): Promise<JudgedFile> {
  const { output, schema, check } = expectation;
  const { path, absolute } = file;
  const judged: JudgedFile = {
    path,
    bytes: file.size,
    ...(await judgeContent(output, path, Readable.from(bytesOf(file)), schema)),
  };
  if (!judged.rows) return judged;
  if (output.differs) judged.memory = await remember(file, expectation);
  if (judged.memory?.isRepeat)
    judged.faults.push({
      rule: 'outputs/unchanged',
      message: `${nameOf(path)} is the same as last time, byte for byte.`,
    });
  if (!check || judged.faults.length > 0) return judged;
  const { failure, unknown } = await check({ READBACK_OUTPUT: absolute });
  const message = `${nameOf(path)} fails its check ${inCode(output.check ?? '')}.`;
  return { ...judged, unknown, faults: failure ? [{ rule: 'outputs/check-failed', message, evidence: failure }] : [] };
}

/** Of the files that a path with a star names, those that this run wrote are judged, or after the fact the newest. */
export async function judgeOnDisk(expectation: Expectation): Promise<JudgedFile[]> {
  const { path } = expectation.output;
  try {
    const files = findFiles(expectation.folder, path);
    const [newest] = files;
    // It would count as fresh until then, and hide the files that are written meanwhile.
    if (!expectation.before && newest?.isFile && newest.modified > Date.now() + MOST_AHEAD_MS) {
      const reason = `${newest.path} is dated in the future, so its age is not known.`;
      return [{ path, faults: [], unknown: { reason, next: 'Check the clock of the machine that writes it.' } }];
    }
    const fresh = await freshAmong(
      files.filter(({ isFile }) => isFile),
      expectation,
    );
    if (fresh.length === 0) return [{ path, faults: [absence(expectation, files[0])] }];
    const judged: JudgedFile[] = [];
    for (const file of fresh) judged.push(await judgeFile(file, expectation));
    return judged;
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).syscall) throw error;
    const unknown = { reason: `${path} cannot be read (${messageOf(error)}).`, next: 'Check its permissions.' };
    return [{ path, faults: [], unknown }];
  }
}
