import type { Notify, NotifyTarget } from '../notify.ts';
import type { Fault } from '../schema-parts.ts';
import { anyChange, identity, without } from './compare.ts';
import { type Key, key, mapping, required } from './key.ts';

const KINDS = {
  telegram: { keys: ['chat', 'topic', 'tokenEnv', 'baseUrl'], defaults: { tokenEnv: 'TELEGRAM_BOT_TOKEN' } },
  slack: { keys: ['urlEnv'], defaults: { urlEnv: 'SLACK_WEBHOOK_URL' } },
  webhook: { keys: ['url', 'urlEnv', 'tokenEnv'], defaults: {} },
};
/** Addresses that let anyone post who knows them. */
const SECRET_URL = /\/bot\d+:|hooks\.slack\.com|discord(app)?\.com\/api\/webhooks|\.webhook\.office\.com/i;
const URL_FIX = 'taken out, as this address is a secret. Put it in an environment variable, and name that in urlEnv';
const CHAT = 'the number of a chat, such as -1001234567890, or "@name" in quotes for a channel';
const BASE_URL = 'the start of the address, such as http://localhost:8081, with no token, password or query';

const target = mapping(
  {
    kind: required({
      says: 'The service.',
      schema: (is) => is.oneOf(['telegram', 'slack', 'webhook'], 'telegram, slack or webhook'),
      loosened: anyChange,
    }),
    chat: identity('For Telegram: the number of a chat, or "@name" for a channel.', (is) =>
      is.must(
        is.convert(is.either(is.integer(CHAT), is.text(CHAT), CHAT), String),
        (chat) => /^(-?\d+|@\w+)$/.test(chat),
        CHAT,
      ),
    ),
    topic: identity("For Telegram: the number of a group's topic.", (is) =>
      is.integer("the number of a group's topic", 1),
    ),
    tokenEnv: identity('The name of the environment variable that holds the token.', (is) =>
      is.variable('TELEGRAM_BOT_TOKEN', 'secret'),
    ),
    baseUrl: identity('For Telegram: the address of a Bot API server of your own.', (is) =>
      is.must(is.plainUrl(BASE_URL), (url) => !SECRET_URL.test(url), BASE_URL),
    ),
    url: identity('For a webhook whose address is no secret.', (is) =>
      is.plainUrl('an http or https URL with no password or query. For any other, use urlEnv'),
    ),
    urlEnv: identity('The name of the environment variable that holds the address.', (is) =>
      is.variable('SLACK_WEBHOOK_URL', 'secret'),
    ),
  },
  'a mapping with kind: telegram, slack or webhook',
  'token',
);

function faultOf({ kind, ...given }: typeof target.default): Fault | undefined {
  if (given.url && (kind === 'slack' || SECRET_URL.test(given.url))) return ['url', URL_FIX];
  const [stray] = without(Object.keys(given), KINDS[kind].keys);
  if (stray) return [stray, `left out of a target of kind ${kind}`];
  if (kind === 'telegram' && !given.chat) return ['chat', `given: ${CHAT}`];
  if (kind === 'webhook' && given.url && given.urlEnv) return ['url', 'left out, since there is urlEnv'];
  if (kind === 'webhook' && !given.url && !given.urlEnv) return ['url', 'given, or urlEnv if the address is a secret'];
  return undefined;
}

export const notify: Key<Notify> = key({
  says: 'Where [alerts](alerts.md) go, by name.',
  default: {},
  schema(is) {
    const given = is.faultless(target.schema(is), faultOf);
    const whole = is.convert(given, (one) => ({ ...KINDS[one.kind].defaults, ...one }) as NotifyTarget);
    return is.byName(whole, 'a mapping of names to targets, such as { team: { kind: slack } }');
  },
  // A new name alone changes nothing.
  loosened: (before, after) =>
    Object.entries(before)
      .filter(([, was]) => Object.values(after).every((now) => target.loosened(was, now).length > 0))
      .map(([name]) => (Object.hasOwn(after, name) ? `alerts for "${name}" go elsewhere` : `"${name}" gets no alerts`)),
});
