import { join } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import type { Report } from '../../core/verdict.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';

/** What the Action's steps hand to each other. They are apart so that the one that runs tests needs no token. */
export interface Job {
  version: 1;
  folder: string;
  base: string;
  /** The commit that is judged: the pull request merged into its base. */
  commit: string;
  pullRequest?: { number: number; head: string; description: string };
  report?: Report;
  /** Why there is no report. */
  fault?: string;
}

export function saveJob(state: string, job: Job): void {
  writeJsonFile(join(state, 'job.json'), job);
}

export function loadJob(state: string): Job {
  const job = readJsonFile<Partial<Job> & { version: 1 }>(join(state, 'job.json'), { version: 1 });
  if (!job.commit) throw new ReadbackError(`There is no job in ${state}. Run \`readback github fetch\` first.`);
  return job as Job;
}
