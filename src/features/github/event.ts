import { readFileSync } from 'node:fs';
import { z } from 'zod';
import { messageOf, ReadbackError } from '../../core/errors.ts';

interface PullRequest {
  number: number;
  head: string;
  commits: number;
  description: string;
}

/** What started a workflow run. A merge queue names its base, and a pull request's is its merge's first parent. */
export type Event = { commit: string } & (
  | { pullRequest: PullRequest; base?: undefined }
  | { pullRequest?: undefined; base: string }
);

const commitId = z.string().regex(/^[0-9a-f]{40}([0-9a-f]{24})?$/);
const pullRequestEvent = z.object({
  pull_request: z.object({
    number: z.int().positive(),
    body: z.string().nullish(),
    commits: z.int().nonnegative(),
    head: z.object({ sha: commitId }),
  }),
});
const mergeGroupEvent = z.object({ merge_group: z.object({ base_sha: commitId, head_sha: commitId }) });

export function runnerVariable(name: string): string {
  const value = process.env[name];
  if (!value)
    throw new ReadbackError(
      `${name} is not set. This is a step of the GitHub Action; elsewhere, run \`readback verify\`.`,
    );
  return value;
}

function payload<T>(schema: z.ZodType<T>): T {
  const file = runnerVariable('GITHUB_EVENT_PATH');
  try {
    return schema.parse(JSON.parse(readFileSync(file, 'utf8')));
  } catch (error) {
    const cause = error instanceof z.ZodError ? `see ${error.issues[0]?.path.join('.')}` : messageOf(error);
    throw new ReadbackError(`The event in ${file} cannot be read (${cause}). Run the job again.`);
  }
}

export function readEvent(): Event {
  const name = runnerVariable('GITHUB_EVENT_NAME');
  if (name === 'merge_group') {
    const { base_sha: base, head_sha: commit } = payload(mergeGroupEvent).merge_group;
    return { commit, base };
  }
  if (name !== 'pull_request') {
    const why = name === 'pull_request_target' ? ", which would run a stranger's code beside your secrets" : '';
    throw new ReadbackError(`The Action runs on pull_request and merge_group, not on ${name}${why}. Change \`on:\`.`);
  }
  const { number, body, commits, head } = payload(pullRequestEvent).pull_request;
  return {
    commit: runnerVariable('GITHUB_SHA'),
    pullRequest: { number, head: head.sha, commits, description: body ?? '' },
  };
}
