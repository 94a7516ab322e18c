import { existsSync, readFileSync } from 'node:fs';
import type { JobRequest } from '../../services/outputs/job-process.ts';
import type { Job } from '../../services/settings/job.ts';
import type { JobContext } from './context.ts';

export type Launch = Pick<JobRequest, 'argv' | 'folder'>;

const BROKEN_PIPE = 141;

/** Undefined where nothing is to run. */
export function launchOf(
  { cwd, folder }: JobContext,
  job: Job,
  { command, isAfterTheFact }: { command: string[]; isAfterTheFact?: boolean },
): Launch | undefined {
  if (command.length > 0) return { argv: command, folder: cwd };
  return job.run === undefined || isAfterTheFact ? undefined : { argv: ['/bin/sh', '-c', job.run], folder };
}

export const pipesIntoTee = ({ argv: [shell = '', flag = '', script = ''] }: Launch): boolean =>
  /(^|\/)(ba|da|z)?sh$/.test(shell) && /^-[a-z]*c$/.test(flag) && /\|.*\btee\b/s.test(script);

export async function withStatusesIn(file: string, launch: Launch): Promise<Launch> {
  const { notingHiddenStatuses } = await import('../../platform/shell/tee.ts');
  return { ...launch, argv: launch.argv.with(2, notingHiddenStatuses(launch.argv[2] ?? '', file)) };
}

export function hiddenFailureIn(file: string): number | undefined {
  const statuses = existsSync(file) ? readFileSync(file, 'utf8').split('\n').map(Number) : [];
  return statuses.find((status) => status > 0 && status !== BROKEN_PIPE);
}
