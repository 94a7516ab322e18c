import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/errors.ts';
import { type Api, ApiError } from './api.ts';

export interface Posting {
  /** OWNER/NAME. */
  repository: string;
  number: number;
  head: string;
  run: number;
  attempt: number;
  text: string;
}

export type Posted = { outcome: 'posted' | 'outdated' | 'read-only' } | { outcome: 'failed'; why: string };

interface Comment {
  id: number;
  body?: string;
  user: { login: string } | null;
}

/** Whom a workflow's token stands for. No person's name can hold brackets. */
const AUTHOR = 'github-actions[bot]';
const MARKER = /^<!-- readback version=1 head=\w+ run=(\d+) attempt=(\d+) -->/;
const TRIES = 3;
const LONGEST_WAIT_SECONDS = 120;

function isNewer({ body = '' }: Comment, posting: Posting): boolean {
  const [, run = 0, attempt = 0] = MARKER.exec(body)?.map(Number) ?? [];
  return run > posting.run || (run === posting.run && attempt > posting.attempt);
}

const isGone = (error: unknown): boolean => error instanceof ApiError && error.status === 404;

async function write(api: Api, posting: Posting): Promise<Posted> {
  const { repository, number, head, run, attempt, text } = posting;
  const root = `/repos/${repository}`;
  const own = (await api.list<Comment>(`${root}/issues/${number}/comments`)).filter(
    ({ user, body }) => user?.login === AUTHOR && MARKER.test(body ?? ''),
  );
  if (own.some((comment) => isNewer(comment, posting))) return { outcome: 'outdated' };
  // Asked last, as GitHub has no conditional write.
  const current = await api.send<{ head: { sha: string } }>('GET', `${root}/pulls/${number}`);
  if (current.head.sha !== head) return { outcome: 'outdated' };
  const body = `<!-- readback version=1 head=${head} run=${run} attempt=${attempt} -->\n${text}`;
  const [first, ...twins] = own;
  const create = (): Promise<unknown> => api.send('POST', `${root}/issues/${number}/comments`, { body });
  if (!first) await create();
  else
    await api
      .send('PATCH', `${root}/issues/comments/${first.id}`, { body })
      .catch((error) => (isGone(error) ? create() : Promise.reject(error)));
  // Two runs that started together may each have made one.
  for (const { id } of twins)
    await api.send('DELETE', `${root}/issues/comments/${id}`).catch((error) => isGone(error) || Promise.reject(error));
  return { outcome: 'posted' };
}

/** Every try starts by looking again: a request that failed may have got through, and a newer run may have written. */
export async function keepComment(api: Api, posting: Posting): Promise<Posted> {
  for (let tries = 1; ; tries++) {
    try {
      return await write(api, posting);
    } catch (error) {
      const failed: Posted = { outcome: 'failed', why: messageOf(error) };
      if (!(error instanceof ApiError)) return failed;
      const { status, waitSeconds } = error;
      if (status === 403 && waitSeconds === undefined) return { outcome: 'read-only' };
      const wait = waitSeconds ?? (status === 0 || status >= 500 ? tries : Infinity);
      if (tries === TRIES || wait > LONGEST_WAIT_SECONDS) return failed;
      await sleep(wait * 1000);
    }
  }
}
