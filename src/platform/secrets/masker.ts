import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { limits } from '../../core/limits.ts';
import { secretsInUse, withoutCredentials } from './credentials.ts';
import { findSecrets, isSecretName, isSecretSetting } from './scanner.ts';
import { isEnvFile } from './sensitive-files.ts';

const MASK = '[secret]';
const SHORTEST = 8;
/** A message may have been cut short in the middle of a secret. */
const TELLING_START = 16;
/** Fields that programs look things up by. */
const IDENTIFIERS = /^(id|sameAs|rule|severity|status|verdict|source|kind|file|tree|base|basis|fingerprint)$/;

function withoutValue(text: string, value: string): string {
  const start = value.slice(0, TELLING_START);
  const [first = '', ...rest] = text.replaceAll(value, MASK).split(start);
  const cut = rest.map((part) => {
    let length = 0;
    while (length < part.length && part[length] === value[start.length + length]) length++;
    return /^(…|\.\.\.)/.test(part.slice(length, length + 3)) ? MASK + part.slice(length) : start + part;
  });
  return first + cut.join('');
}

function mapTexts<T>(value: T, change: (text: string) => string): T {
  if (typeof value === 'string') return change(value) as T;
  if (Array.isArray(value)) return value.map((each) => mapTexts(each, change)) as T;
  if (typeof value !== 'object' || value === null) return value;
  const fields = Object.entries(value).map(([key, each]) => [
    key,
    typeof each === 'string' && IDENTIFIERS.test(key) ? each : mapTexts(each, change),
  ]);
  return Object.fromEntries(fields);
}

function textsIn(value: unknown): string {
  const texts: string[] = [];
  mapTexts(value, (text) => {
    texts.push(text);
    return text;
  });
  return texts.join('\n');
}

/** Takes secrets out of whatever is printed, stored or sent. */
export class Masker {
  readonly #values = new Set<string>();
  #hasFound = false;

  /** It also knows the secrets in the `.env` files of these folders. */
  constructor(env: NodeJS.ProcessEnv, ...folders: string[]) {
    for (const [name, value] of Object.entries(env)) if (value && isSecretName(name)) this.#add(value);
    for (const folder of new Set(folders))
      for (const name of orNothing(() => readdirSync(folder))?.filter(isEnvFile) ?? [])
        this.learnFile(join(folder, name));
  }

  /** Whether the change itself holds a secret. */
  get hasFound(): boolean {
    return this.#hasFound;
  }

  /** A value from the change, which no pattern would know again once a test has printed it on its own. */
  remember(value: string): void {
    this.#hasFound = true;
    this.#add(value);
  }

  /** A `.env` file. A password manager may have put a pipe in its place, which is not read. */
  learnFile(path: string): void {
    const stats = orNothing(() => statSync(path));
    const text = stats?.isFile() && stats.size <= limits.readBytes && orNothing(() => readFileSync(path, 'utf8'));
    for (const [name, value = ''] of Object.entries(parseEnv(text || '')))
      for (const secret of isSecretSetting(name, value) ? [value] : secretsInUse(value)) this.#add(secret);
  }

  /** Keeps the line breaks. */
  async mask(text: string): Promise<string> {
    await this.#learn(text);
    return this.#replace(text);
  }

  /** In a command line, also what stands in the place of a password, however plain it looks. */
  maskCommand(text: string): Promise<string> {
    return this.mask(withoutCredentials(text));
  }

  /** A copy of a record with every text masked, so that no field can be forgotten. */
  async maskRecord<T>(record: T): Promise<T> {
    await this.#learn(textsIn(record));
    return mapTexts(record, (text) => this.#replace(text));
  }

  /** For a record that is of no use once masked, and so must not be stored. It goes by what has been seen so far. */
  knowsSecretIn(record: unknown): boolean {
    const text = this.#values.size > 0 ? textsIn(record) : '';
    return [...this.#values].some((value) => text.includes(value));
  }

  async #learn(text: string): Promise<void> {
    for (const { value } of await findSecrets(text, '')) this.#add(value);
    for (const value of secretsInUse(text)) this.#add(value);
  }

  #replace(text: string): string {
    let masked = text;
    for (const value of this.#values)
      if (masked.includes(value.slice(0, TELLING_START))) masked = withoutValue(masked, value);
    return masked;
  }

  #add(value: string): void {
    // Line by line, since an excerpt may hold only a part of a private key.
    for (const line of value.split(/\r?\n|\\n/))
      if (line.trim().length >= SHORTEST && !line.includes('-----')) this.#values.add(line.trim());
  }
}

/** What Readback cannot read, the commands that it runs cannot print. */
function orNothing<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}
