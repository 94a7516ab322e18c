import type { TelegramTarget } from '../../settings/notify.ts';
import { type Message, type Reading, type Service, secretIn, textOf, withoutMentions } from './service.ts';

const LONGEST = 4096;

interface Reply {
  ok?: unknown;
  result?: { message_id?: unknown };
  description?: unknown;
  parameters?: { retry_after?: unknown; migrate_to_chat_id?: unknown };
}

/** With no parse_mode nothing is markup, and in a `pre` entity Telegram looks for no mention, command or link. */
function content(message: Message): object {
  const title = withoutMentions(message.title);
  const text = textOf({ ...message, title }, LONGEST).trimEnd();
  const offset = title.length + 1;
  return { text, entities: text.length > offset ? [{ type: 'pre', offset, length: text.length - offset }] : [] };
}

function parse(body: string): Reply {
  try {
    return JSON.parse(body) ?? {};
  } catch {
    return {};
  }
}

function read(status: number, { ok, result, description, parameters }: Reply): Reading {
  const says = typeof description === 'string' ? description : undefined;
  const moved = parameters?.migrate_to_chat_id;
  return {
    isAcknowledged: status === 200 && ok === true && typeof result?.message_id === 'number',
    says: typeof moved === 'number' ? `the group has a new number. Set chat to ${moved}` : says,
    waitSeconds: typeof parameters?.retry_after === 'number' ? parameters.retry_after : undefined,
    isAboutMessage: status === 400 && /too long|text|entit/i.test(says ?? ''),
  };
}

export function telegram({ chat, topic, tokenEnv, baseUrl = 'https://api.telegram.org' }: TelegramTarget): Service {
  return {
    gapMs: 1000,
    post(message) {
      const token = secretIn(tokenEnv);
      if (!/^\d+:[\w-]+$/.test(token)) throw new Error(`${tokenEnv} holds no bot token, which looks like 123456:AbC`);
      return {
        url: `${baseUrl.replace(/\/+$/, '')}/bot${token}/sendMessage`,
        json: {
          chat_id: chat,
          message_thread_id: topic,
          ...content(message),
          link_preview_options: { is_disabled: true },
        },
      };
    },
    read: ({ status, body }) => read(status, parse(body)),
  };
}
