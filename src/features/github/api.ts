import { messageOf } from '../../core/errors.ts';
import { shorten } from '../../core/words.ts';
import { fetchByProxy } from '../../platform/http.ts';

const TIMEOUT_MS = 20_000;
const MOST_PAGES = 100;

export class ApiError extends Error {
  /** 0 when there was no answer that could be read. */
  readonly status: number;
  /** Set for a rate limit. */
  readonly waitSeconds: number | undefined;

  constructor(message: string, status = 0, waitSeconds?: number) {
    super(message);
    this.status = status;
    this.waitSeconds = waitSeconds;
  }
}

/** A rate limit is a 403 too, and only its headers or its words tell it from a lack of permission. */
function rateLimitWait({ status, headers }: Response, says: string): number | undefined {
  if (status !== 403 && status !== 429) return undefined;
  const [after, reset] = [headers.get('retry-after'), headers.get('x-ratelimit-reset')];
  if (after && /^\d+$/.test(after)) return Number(after);
  if (headers.get('x-ratelimit-remaining') === '0' && reset && /^\d+$/.test(reset))
    return Math.max(1, Math.ceil(Number(reset) - Date.now() / 1000));
  return status === 429 || /rate limit/i.test(says) ? 60 : undefined;
}

function parsed(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** GitHub's REST API. It retries nothing, since only the caller knows whether a request is safe to repeat. */
export class Api {
  readonly #root: string;
  readonly #token: string;

  constructor(root: string, token: string) {
    this.#root = root.replace(/\/$/, '');
    this.#token = token;
  }

  async send<T>(method: string, path: string, json?: object): Promise<T> {
    return (await this.#request(method, this.#root + path, json)).body as T;
  }

  async list<T>(path: string): Promise<T[]> {
    const items: T[] = [];
    let url: string | undefined = `${this.#root}${path}?per_page=100`;
    for (let page = 0; url; page++) {
      if (page === MOST_PAGES) throw new Error(`the list has more than ${MOST_PAGES} pages`);
      if (!url.startsWith(`${this.#root}/`)) throw new Error('the next page lies on another host');
      const { body, link } = await this.#request('GET', url);
      if (!Array.isArray(body)) throw new ApiError('the answer is not a list');
      items.push(...body);
      url = /<([^<>]+)>;\s*rel="next"/.exec(link)?.[1];
    }
    return items;
  }

  async #request(method: string, url: string, json?: object): Promise<{ body: unknown; link: string }> {
    const headers = {
      accept: 'application/vnd.github+json',
      authorization: `Bearer ${this.#token}`,
      'content-type': 'application/json',
      'user-agent': 'readback',
      'x-github-api-version': '2022-11-28',
    };
    const unreachable = (error: Error): never => {
      throw new ApiError(`no answer (${messageOf(error.cause ?? error)})`);
    };
    const signal = AbortSignal.timeout(TIMEOUT_MS);
    const response = await fetchByProxy(url, { method, headers, signal, body: JSON.stringify(json) }).catch(
      unreachable,
    );
    const body = parsed(await response.text().catch(unreachable));
    if (!response.ok) {
      const says = shorten(String((body as { message?: string } | undefined)?.message ?? response.statusText), 200);
      throw new ApiError(`${response.status} ${says}`, response.status, rateLimitWait(response, says));
    }
    if (!body && response.status !== 204) throw new ApiError('the answer is not JSON');
    return { body, link: response.headers.get('link') ?? '' };
  }
}
