import { messageOf } from '../../../core/errors.ts';
import { fetchByProxy } from '../../../platform/http.ts';
import { type Notify, type NotifyTarget, secretVariables } from '../../settings/notify.ts';
import { type Message, type Post, type Reading, type Service, variableValue } from './service.ts';
import { slack } from './slack.ts';
import { telegram } from './telegram.ts';
import { webhook } from './webhook.ts';

const ANSWER_SECONDS = 10;
const MOST_ANSWER_BYTES = 256 * 1024;
/** So that a wild Retry-After cannot silence a target. */
const LONGEST_WAIT_SECONDS = 3600;

export interface Failure {
  why: string;
  /** `soon` is worth another try in this run. With `message`, other messages may still get through. */
  retry: 'soon' | 'later' | 'message';
  /** What the service asked for. */
  waitSeconds?: number;
}

export function serviceFor(target: NotifyTarget): Service {
  if (target.kind === 'telegram') return telegram(target);
  return target.kind === 'slack' ? slack(target) : webhook(target);
}

/** The targets' secrets, whole and then in the pieces that a job or a server might repeat. */
export function secretsOf(notify: Notify): string[] {
  return secretVariables(notify)
    .map(variableValue)
    .flatMap((value) => {
      const url = /^https?:/i.test(value) && URL.canParse(value) ? new URL(value) : undefined;
      const pieces = (url ? `${url.password}${url.pathname}${url.search}` : value).split(/[/:?&=]/);
      return [value, ...pieces.filter((piece) => piece.length >= 12 || (piece.length >= 8 && /\d/.test(piece)))];
    })
    .filter((secret) => secret.length >= 4);
}

/** Why nothing could be sent from this environment. It calls no one. */
export function obstacleTo(target: NotifyTarget): string | undefined {
  try {
    serviceFor(target).post({ id: '', time: '', key: '', title: '', lines: [] });
    return undefined;
  } catch (error) {
    return messageOf(error);
  }
}

async function startOf({ body }: Response): Promise<string> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > MOST_ANSWER_BYTES) break;
  }
  return Buffer.concat(chunks).toString();
}

function retryAfter({ headers }: Response): number {
  const value = headers.get('retry-after') ?? '';
  return /^\d+$/.test(value) ? Number(value) : (Date.parse(value) - Date.now()) / 1000;
}

function failureOf(response: Response, { says, waitSeconds, isAboutMessage }: Reading): Failure {
  const { status } = response;
  if (status < 300) return { why: `HTTP ${status} without the service's acknowledgement`, retry: 'later' };
  if (status < 400)
    return { why: `HTTP ${status}: a redirect is not followed. Give the final address`, retry: 'later' };
  const why = `HTTP ${status}${says ? `: ${says}` : ''}`;
  if (status < 500 && status !== 408 && status !== 429) return { why, retry: isAboutMessage ? 'message' : 'later' };
  const asked = waitSeconds ?? retryAfter(response);
  return { why, retry: 'soon', waitSeconds: asked > 0 ? Math.min(asked, LONGEST_WAIT_SECONDS) : undefined };
}

/** One try. Undefined only if the service acknowledged the message. */
export async function tryToSend(service: Service, message: Message, stop?: AbortSignal): Promise<Failure | undefined> {
  let post: Post;
  try {
    post = service.post(message);
  } catch (error) {
    return { why: messageOf(error), retry: 'later' };
  }
  const timeout = AbortSignal.timeout(ANSWER_SECONDS * 1000);
  try {
    const response = await fetchByProxy(post.url, {
      method: 'POST',
      headers: { 'content-type': 'application/json', 'user-agent': 'readback', ...post.headers },
      body: JSON.stringify(post.json),
      redirect: 'manual',
      signal: stop ? AbortSignal.any([stop, timeout]) : timeout,
    });
    // A webhook's status is its whole answer, even if the body breaks off.
    const reading = service.read({ status: response.status, body: await startOf(response).catch(() => '') });
    return reading.isAcknowledged ? undefined : failureOf(response, reading);
  } catch (error) {
    if (stop?.aborted) return { why: 'interrupted before the answer came', retry: 'later' };
    if (timeout.aborted) return { why: `no answer in ${ANSWER_SECONDS} s`, retry: 'later' };
    // Only the code, since the message may hold the address.
    const code = (error as { cause?: { code?: string } }).cause?.code;
    return { why: `the connection failed${code ? ` (${code})` : ''}`, retry: 'soon' };
  }
}
