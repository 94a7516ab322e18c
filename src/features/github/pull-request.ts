import { join, resolve } from 'node:path';
import { messageOf, ReadbackError } from '../../core/errors.ts';
import type { Finding } from '../../core/finding.ts';
import { shortId } from '../../core/words.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { verify } from '../verify/index.ts';
import { Api } from './api.ts';
import { keepComment, type Posted } from './comment.ts';
import { readEvent, runnerVariable } from './event.ts';
import { fetchChange, lineMap, parentsOf } from './history.ts';
import { type Job, loadJob, saveJob } from './job.ts';

/**
 * The merge is judged whatever is checked out. Against the point where the branch began, a pull request could choose
 * older and looser settings by starting from an old commit.
 */
export async function fetchJob(state: string, cwd: string): Promise<void> {
  const event = readEvent();
  const { commit, pullRequest } = event;
  const folder = resolve(cwd);
  await fetchChange(folder, event, {
    server: runnerVariable('GITHUB_SERVER_URL'),
    repository: runnerVariable('GITHUB_REPOSITORY'),
    token: runnerVariable('GITHUB_TOKEN'),
  });
  const [target = '', merged] = await parentsOf(folder, commit);
  if (pullRequest && merged !== pullRequest.head)
    throw new ReadbackError(
      `GitHub's merge ${shortId(commit)} is not of the pull request's head, ${shortId(pullRequest.head)}. Push again, or close and reopen the pull request.`,
    );
  saveJob(state, { version: 1, folder, base: event.base ?? target, commit, pullRequest });
}

/** A fault is kept for the next step, which must replace the comment of an earlier pass. */
export async function verifyJob(state: string, options: VerifyOptions): Promise<void> {
  const job = loadJob(state);
  try {
    job.report = await verify({
      ...options,
      cwd: job.folder,
      home: join(state, 'home'),
      base: job.base,
      head: job.commit,
      description: job.pullRequest?.description,
      fresh: options.fresh && !options.static,
      requireSandbox: true,
    });
    job.report.baseReason = job.pullRequest ? 'the branch that this merges into' : "the merge queue's base";
  } catch (error) {
    options.signal?.throwIfAborted();
    job.fault = messageOf(error);
  }
  saveJob(state, job);
}

/** GitHub shows annotations on the head commit, whose lines are not the merge's where the base changed the file too. */
export async function onHead({ folder, commit, pullRequest }: Job, finding: Finding): Promise<Finding> {
  if (!pullRequest || !finding.file || !finding.line || /^(\/|\.\.\/)/.test(finding.file)) return finding;
  return { ...finding, line: (await lineMap(folder, [commit, pullRequest.head], finding.file))(finding.line) };
}

export function postComment({ number, head }: NonNullable<Job['pullRequest']>, text: string): Promise<Posted> {
  return keepComment(new Api(runnerVariable('GITHUB_API_URL'), runnerVariable('GITHUB_TOKEN')), {
    repository: runnerVariable('GITHUB_REPOSITORY'),
    run: Number(runnerVariable('GITHUB_RUN_ID')),
    attempt: Number(runnerVariable('GITHUB_RUN_ATTEMPT')),
    number,
    head,
    text,
  });
}

export function runAddress(): string {
  const [server, repository, run] = ['GITHUB_SERVER_URL', 'GITHUB_REPOSITORY', 'GITHUB_RUN_ID'].map(runnerVariable);
  return `${server}/${repository}/actions/runs/${run}`;
}
