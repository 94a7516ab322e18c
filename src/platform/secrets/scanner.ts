import { posix } from 'node:path';

export interface SecretMatch {
  /** Such as "a GitHub token". */
  kind: string;
  value: string;
  offset: number;
  /** A vendor's own format, rather than a value that only looks like a secret. */
  certain: boolean;
}

/** Every format that Secretlint knows has one of these, and most text has none, which saves loading it. */
const WORTH_SCANNING =
  /(?<![\w+/-])(?=[\w+/-]{0,200}\d)[\w+/-]{20}|[\w-]{36}|(AKIA|ASIA|xox[a-z]-)\w|:\/\/[^\s:/@]+:[^\s/@]+@|_auth|PRIVATE KEY/;
const SECRET_NAME =
  /(pass(word|wd|phrase)|secret([_-]?key)?|token|(api|access|private|auth|signing|encryption)[_-]?key|credentials?)/i
    .source;
const ASSIGNMENT = new RegExp(
  String.raw`${SECRET_NAME}["']?[ \t]*(?::=|=>|[:=])[ \t]*(?<quote>["'\`]?)(?<value>[^\s"'\`]{8,200})\k<quote>(?=[\s,;)}\]]|\.(?:\s|$)|$)`,
  'gid',
);
const PLACEHOLDER =
  /example|sample|dummy|fake|test|mock|change[-_]?(me|this)|your|placeholder|redacted|replace|xxxx|\*\*\*|\.\.\.|[<{(]|^[$%/.~]|:\/\//i;
const UNQUOTED_VALUES = /(^|\/)\.env|\.(env|ya?ml|properties|ini|cfg|conf|sh)$|Dockerfile|^$/;
const URL_PASSWORD = /:\/\/[^:/\s]+:([^@/\s]+)@([^/:\s]+)/;
const STOCK_PASSWORD = /^([a-z]{1,12}|\$\{?\w+\}?)$/;
const SIGNED_TOKEN = /(?<![\w-])(?:eyJ[\w-]{8,2000}\.(eyJ[\w-]{8,8000})\.[\w-]{32,1000}|sb_secret_[\w-]{20,200})/g;
const KINDS: Record<string, string> = {
  aws: 'an AWS key',
  github: 'a GitHub token',
  gitlab: 'a GitLab token',
  npm: 'an npm token',
  openai: 'an OpenAI key',
  privatekey: 'a private key',
};

export function isSecretName(name: string): boolean {
  return new RegExp(`${SECRET_NAME}$`, 'i').test(name);
}

/** Letters mixed with digits, and no name such as `utf8_token` or `v2.secret.path`. */
export function looksRandom(value: string): boolean {
  const isName = value.split(/[_.:/-]/).every((part) => /^([a-z]+|[A-Z]+|([A-Z]?[a-z]{2,})+)?\d{0,2}$/.test(part));
  return /\d/.test(value) && /[a-z]/i.test(value) && new Set(value).size >= 6 && !isName && !PLACEHOLDER.test(value);
}

/** A line of a `.env` file. The plain words that local databases get for a password would mask ordinary text. */
export function isSecretSetting(name: string, value: string): boolean {
  if (isSecretName(name) || /(^|_)(PASS|PWD)$/i.test(name)) return !STOCK_PASSWORD.test(value);
  const isKeyLike = /(^|_)(KEY|SALT|PEPPER|AUTH|SECRET|TOKEN)(_|$)/i.test(name) && !/PUBLI|ANON/i.test(name);
  return isKeyLike && looksRandom(value);
}

/** A signed token says itself what it opens. Those of a local Supabase are the same for everyone. */
function serviceTokens(text: string): SecretMatch[] {
  return [...text.matchAll(SIGNED_TOKEN)].flatMap(({ 0: value, 1: payload, index: offset }) => {
    const claims = payload === undefined ? '' : Buffer.from(payload, 'base64url').toString();
    const opensAll = /"role": ?"(service_role|supabase_admin)"/.test(claims) && !claims.includes('supabase-demo');
    const isKey = payload === undefined && looksRandom(value.slice('sb_secret_'.length));
    return opensAll || isKey ? { kind: 'a service-role token', value, offset, certain: true } : [];
  });
}

function assignedSecrets(text: string, path: string): SecretMatch[] {
  return [...text.matchAll(ASSIGNMENT)].flatMap(({ groups, indices }) => {
    const { quote, value = '' } = groups ?? {};
    if (!(quote || UNQUOTED_VALUES.test(path)) || !looksRandom(value)) return [];
    return { kind: 'a password or key', value, offset: indices?.groups?.value?.[0] ?? 0, certain: false };
  });
}

function toMatch(text: string, ruleId: string, [start, end]: readonly [number, number], data: unknown): SecretMatch[] {
  const vendor = ruleId.replace('@secretlint/secretlint-rule-', '');
  // Some rules give a range that starts at the key's name; the value in their data is always right.
  const value = String(Object.values(data ?? {})[0] ?? text.slice(start, end));
  const offset = Math.max(start, text.indexOf(value, start));
  if (!/^(basicauth|database)/.test(vendor)) {
    return [
      {
        kind: KINDS[vendor] ?? `a ${vendor.charAt(0).toUpperCase()}${vendor.slice(1)} credential`,
        value,
        offset,
        certain: true,
      },
    ];
  }
  const [, password = '', host = ''] = URL_PASSWORD.exec(value) ?? [];
  const isLocal = !host.includes('.') || /^127\.|^0\.0\.0\.0$|(^|\.)(example|test|invalid|local)\b/.test(host);
  return looksRandom(password)
    ? [{ kind: 'a password in a URL', value: password, offset: offset + value.indexOf(password), certain: !isLocal }]
    : [];
}

async function vendorSecrets(text: string, path: string): Promise<SecretMatch[]> {
  if (!WORTH_SCANNING.test(text)) return [];
  const [{ lintSource }, { rules }] = await Promise.all([
    import('@secretlint/core'),
    import('@secretlint/secretlint-rule-preset-recommend'),
  ]);
  // A comment in the change must not switch the scan off. The Google rule reads the disk, and its keys are private keys.
  const used = rules.filter(({ meta }) => !/-(filter-comments|gcp)$/.test(meta.id));
  const config = { rules: used.map((rule) => ({ id: rule.meta.id, rule, options: { enableIDScanRule: true } })) };
  const { messages } = await lintSource({
    source: { content: text, filePath: path || 'text', ext: posix.extname(path) || '.txt', contentType: 'text' },
    options: { config },
  });
  return messages
    .filter(({ messageId }) => messageId !== 'AWSAccountID')
    .flatMap(({ ruleId, range, data }) => toMatch(text, ruleId, range, data));
}

/** `path` is empty for text that is not a file. */
export async function findSecrets(text: string, path: string): Promise<SecretMatch[]> {
  const known = [...(await vendorSecrets(text, path)), ...serviceTokens(text)];
  return [
    ...known,
    ...assignedSecrets(text, path).filter(
      ({ value }) => !known.some((match) => value.includes(match.value) || match.value.includes(value)),
    ),
  ];
}
