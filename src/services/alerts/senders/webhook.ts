import type { WebhookTarget } from '../../settings/notify.ts';
import { type Service, secretIn, textOf, urlIn, withoutMentions } from './service.ts';

const LONGEST = 4000;

/** The body of an answer is never repeated: an unknown server may echo the secret in any form. */
export function webhook({ url, urlEnv, tokenEnv }: WebhookTarget): Service {
  return {
    gapMs: 0,
    post(message) {
      const { id, time, key, title, lines } = message;
      const address = new URL(urlEnv ? urlIn(urlEnv) : String(url));
      const headers: Record<string, string> = { 'idempotency-key': id };
      if (address.username || address.password) {
        const login = decodeURIComponent(`${address.username}:${address.password}`);
        headers.authorization = `Basic ${Buffer.from(login).toString('base64')}`;
        address.username = address.password = '';
      }
      if (tokenEnv) headers.authorization = `Bearer ${secretIn(tokenEnv)}`;
      const text = withoutMentions(textOf(message, LONGEST));
      return { url: address.href, headers, json: { version: 1, id, time, key, title, lines, text } };
    },
    read: ({ status }) => ({
      isAcknowledged: status >= 200 && status < 300,
      isAboutMessage: status === 413 || status === 422,
    }),
  };
}
