import type { Finding } from '../../core/finding.ts';
import type { Unknown, Verdict } from '../../core/verdict.ts';

export const OUTPUT_FORMATS = ['json', 'jsonl', 'csv', 'yaml', 'markdown', 'text'] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

/** As the path of an output, what the job prints. */
export const STDOUT = '-';
export const JOB_NAME: RegExp = /^[\p{L}\p{N}_][\p{L}\p{M}\p{N}_.:@ -]{0,99}$/u;

/** A file that some work must produce. */
export interface Output {
  /** `*` stands for any part of a name. */
  path: string;
  /** Absent when it follows from the path. */
  format?: OutputFormat;
  fields?: string[];
  headings?: string[];
  /** The field that holds the rows, in a JSON or YAML document that is not itself a list. */
  rowsAt?: string;
  minRows?: number;
  /** The path of a JSON Schema. */
  schema?: string;
  /** Of that file's content, once it has been read. */
  schemaDigest?: string;
  differs?: boolean;
  /** The owner's command, which must exit with 0. */
  check?: string;
}

export interface Job {
  run?: string;
  outputs: Output[];
  /** The owner's command that looks at what the job acts on. */
  probe?: string;
  mayBeSilent: boolean;
  timeoutSeconds: number;
  /** When checking after the fact. */
  maxAgeSeconds: number;
  /** More than this many block. When absent, any retry warns. */
  retries?: number;
  schedule?: string | string[];
  timezone?: string;
  graceSeconds: number;
  /** Of the scripts that its checks and probe name, by path, once they have been read. */
  scriptDigests?: Record<string, string>;
}

const BY_ENDING: readonly [RegExp, OutputFormat][] = [
  [/\.(geo)?json$/i, 'json'],
  [/\.(jsonl|ndjson)$/i, 'jsonl'],
  [/\.[ct]sv$/i, 'csv'],
  [/\.ya?ml$/i, 'yaml'],
  [/\.(md|markdown)$/i, 'markdown'],
];

export function formatOf({ path, format, fields, headings, rowsAt, schema }: Output): OutputFormat {
  const named = format ?? BY_ENDING.find(([ending]) => ending.test(path.replace(/\.gz$/i, '')))?.[1];
  return named ?? (headings?.length ? 'markdown' : fields?.length || rowsAt || schema ? 'json' : 'text');
}

/** A demand that its format cannot meet would never be checked. Completes "It must be ...". */
export function misfitOf(output: Output): string | undefined {
  const format = formatOf(output);
  if (output.headings?.length && format !== 'markdown') return 'Markdown, since it has headings';
  if (output.rowsAt && format !== 'json' && format !== 'yaml') return 'JSON or YAML, since it has rowsAt';
  if ((output.fields?.length || output.schema) && (format === 'markdown' || format === 'text'))
    return 'JSON, JSON Lines, CSV or YAML, since it has fields or a schema. Markdown takes headings';
  return undefined;
}

/** What an output held, for "differs from last time". */
export interface OutputMemory {
  digest: string;
  /** Tells one write of the file from another. */
  stamp: string;
  /** That write repeated the one before. */
  isRepeat: boolean;
}

/** What an output was like, for comparing the next with it. */
export interface OutputShape {
  bytes: number;
  rows: number;
  /** Those that had a value in most of their records, as dotted paths. */
  fields: string[];
  /** It was warned of. */
  isOdd?: boolean;
}

export const schedulesOf = ({ schedule = [] }: Pick<Job, 'schedule'>): string[] => [schedule].flat();

/** The body of a journal entry of the kind `watch`. */
export interface WatchReport {
  version: 1;
  name: string;
  verdict: Verdict;
  findings: Finding[];
  unknown: Unknown[];
  /** `check` is after the fact, and `due` tells of runs that never started or never ended. */
  mode: 'run' | 'check' | 'due';
  startedAt: string;
  exitCode?: number;
  seconds?: number;
  /** The files that were read. */
  outputs: { path: string; rows: number }[];
  /** The times of the runs that never started. */
  missed?: { first: string; last: string };
  /** How the job's definition is looser than the one last recorded. */
  loosened: string[];
  /** It has not met the definition that the job broke under, or else that of its last run. */
  passesOnlyLoosened?: boolean;
  /** What the next entry goes on from. `isAlerted` holds from the alert of a break until that of the recovery. */
  carried: { isAlerted: boolean; outputs: Record<string, OutputMemory>; shapes?: Record<string, OutputShape> };
}

/** The body of a journal entry of the kind `job`. */
export interface JobRecord {
  version: 1;
  definition: Job;
  loosened: string[];
  /** When the job got its present schedule. No run is expected before. */
  scheduledAt: string;
  isDismissed?: boolean;
}
