import { findSecrets, isSecretName } from './scanner.ts';

const MASK = '[secret]';
const SHORTEST = 8;

/** Takes secrets out of text before it is printed or stored. */
export class Masker {
  readonly #values = new Set<string>();
  #hasFound = false;

  constructor(env: NodeJS.ProcessEnv) {
    for (const [name, value] of Object.entries(env)) if (value && isSecretName(name)) this.#add(value);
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

  /** Keeps the line breaks. */
  async mask(text: string): Promise<string> {
    for (const { value } of await findSecrets(text, '')) this.#add(value);
    let masked = text;
    for (const value of this.#values) masked = masked.replaceAll(value, MASK);
    return masked;
  }

  #add(value: string): void {
    // Line by line, since an excerpt may hold only a part of a private key.
    for (const line of value.split(/\r?\n|\\n/))
      if (line.trim().length >= SHORTEST && !line.includes('-----')) this.#values.add(line.trim());
  }
}
