import type { SlackTarget } from '../../settings/notify.ts';
import { type Service, textOf, urlIn } from './service.ts';

/** What Slack advises. Escaped, it stays well under the 40,000 at which Slack cuts a text. */
const LONGEST = 4000;
/** A workflow's webhook answers in JSON, and an incoming webhook with a word. */
const WORKFLOW_OK = /^\{\s*"ok"\s*:\s*true\b/;

/** A mention or a disguised link needs angle brackets. Slack decodes only these three entities. */
const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

export function slack({ urlEnv }: SlackTarget): Service {
  return {
    gapMs: 1000,
    post: (message) => ({
      url: urlIn(urlEnv),
      json: { text: escaped(textOf(message, LONGEST)), mrkdwn: false, unfurl_links: false, unfurl_media: false },
    }),
    read({ status, body }) {
      const word = body.trim();
      return {
        isAcknowledged: status === 200 && (word === 'ok' || WORKFLOW_OK.test(word)),
        says: /^[a-z_]{1,60}$/.test(word) ? word : undefined,
        isAboutMessage: word === 'invalid_payload' || word === 'no_text',
      };
    },
  };
}
