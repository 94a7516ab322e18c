import * as z from 'zod/mini';
import type { Notify, NotifyTarget } from './notify.ts';
import { isPlainUrl, text, wholeNumber } from './schema-parts.ts';

const KEYS_OF_KIND = {
  telegram: ['chat', 'topic', 'tokenEnv', 'baseUrl'],
  slack: ['urlEnv'],
  webhook: ['url', 'urlEnv', 'tokenEnv'],
} as const;
const TOKEN_ITSELF = /^(bot[-_]?|api[-_]?)?(key|token|secret)$/i;
/** Addresses that let anyone post who knows them. */
const SECRET_URL = /\/bot\d+:|hooks\.slack\.com|discord(app)?\.com\/api\/webhooks|\.webhook\.office\.com/i;
const URL_MEND = 'taken out, as this address is a secret. Put it in an environment variable, and name that in urlEnv';

function variable(example: string): z.ZodMiniString<string> {
  const error = `the name of an environment variable in capitals, such as ${example}, and never the secret itself`;
  return text(error).check(z.regex(/^[A-Z_][A-Z\d_]*$/, { error }));
}

const chatError = 'the number of a chat, such as -1001234567890, or "@name" in quotes for a channel';
const baseUrlError = 'the start of the address, such as http://localhost:8081, with no token, password or query';
const urlError = 'an http or https URL with no password or query. For any other, use urlEnv';

const fields = z.strictObject(
  {
    kind: z.enum(['telegram', 'slack', 'webhook'], { error: 'telegram, slack or webhook' }),
    chat: z.optional(
      z
        .pipe(z.union([z.int(), text(chatError)], { error: chatError }), z.transform(String))
        .check(z.refine((chat) => /^(-?\d+|@\w+)$/.test(chat), { error: chatError })),
    ),
    topic: z.optional(wholeNumber("the number of a group's topic")),
    tokenEnv: z.optional(variable('TELEGRAM_BOT_TOKEN')),
    baseUrl: z.optional(
      text(baseUrlError).check(z.refine((url) => isPlainUrl(url) && !SECRET_URL.test(url), { error: baseUrlError })),
    ),
    url: z.optional(text(urlError).check(z.refine(isPlainUrl, { error: urlError }))),
    urlEnv: z.optional(variable('SLACK_WEBHOOK_URL')),
  },
  { error: 'a mapping with kind: telegram, slack or webhook' },
);

/** The key at fault, and what it must be. */
function faultOf(given: z.output<typeof fields>): readonly [key: string, wanted: string] | undefined {
  const { kind, ...rest } = given;
  if (given.url && (kind === 'slack' || SECRET_URL.test(given.url))) return ['url', URL_MEND];
  const own: readonly string[] = KEYS_OF_KIND[kind];
  const stray = Object.keys(rest).find((key) => !own.includes(key));
  if (stray) return [stray, `left out of a target of kind ${kind}`];
  if (kind === 'telegram' && !given.chat) return ['chat', `given: ${chatError}`];
  if (kind === 'webhook' && given.url && given.urlEnv) return ['url', 'left out, since there is urlEnv'];
  if (kind === 'webhook' && !given.url && !given.urlEnv) return ['url', 'given, or urlEnv if the address is a secret'];
  return undefined;
}

const target = fields.check(
  z.superRefine(
    (given, context) => {
      const key = context.issues
        .flatMap((issue) => (issue.code === 'unrecognized_keys' ? issue.keys : []))
        .find((unknown) => TOKEN_ITSELF.test(unknown));
      const mend =
        'taken out, as no token belongs in a file. Put it in an environment variable, and name that in tokenEnv';
      // In place of "unknown key", which would not say why.
      if (key) context.issues.length = 0;
      const fault = context.issues.length > 0 ? undefined : key ? ([key, mend] as const) : faultOf(given);
      if (fault) context.addIssue({ code: 'custom', path: [fault[0]], message: fault[1] });
    },
    { when: () => true },
  ),
);

export const notify = z.record(z.string(), target, {
  error: 'a mapping of names to targets, such as { team: { kind: slack } }',
});

const DEFAULTS = { telegram: { tokenEnv: 'TELEGRAM_BOT_TOKEN' }, slack: { urlEnv: 'SLACK_WEBHOOK_URL' }, webhook: {} };

export function toNotify(given: z.output<typeof notify>): Notify {
  return Object.fromEntries(
    Object.entries(given).map(([name, one]) => [name, { ...DEFAULTS[one.kind], ...one } as NotifyTarget]),
  );
}
