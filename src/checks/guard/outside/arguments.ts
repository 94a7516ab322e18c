import { programOf } from '../../../adapters/shell/index.ts';

/** A command's words, sorted into options and operands. Lists of option names are separated by spaces. */
export class Arguments {
  readonly program: string;
  readonly operands: string[] = [];
  readonly #options: [name: string, value: string | undefined][] = [];

  /** `valued` options take a value. After `most` operands, the next one starts a command whose options are its own. */
  constructor(words: readonly string[], valued: string, most = Infinity) {
    this.program = programOf(words).replace(/(?<=.)@[\w.^~-]+$/, '');
    const takesValue = new Set(valued.split(' '));
    for (let at = 1; at < words.length; at++) {
      const word = words[at] ?? '';
      const isOption = /^-./.test(word);
      if (word === '--' || (!isOption && this.operands.length >= most)) {
        this.operands.push(...words.slice(word === '--' ? at + 1 : at));
        break;
      }
      if (!isOption) this.operands.push(word);
      else if (takesValue.has(word)) this.#options.push([word, words[++at]]);
      else if (this.#addOption(word, takesValue, words[at + 1])) at++;
    }
  }

  /** The program and its operands, for matching. */
  get line(): string {
    return [this.program, ...this.operands].join(' ');
  }

  /** Whether it only prints help or rehearses. */
  get isRehearsal(): boolean {
    return this.has('--help -help --dry-run --dryrun --preview-only --what-if') || this.operands[0] === 'help';
  }

  has(names: string): boolean {
    return this.#named(names).some(([, value]) => !/^(false|none)$/.test(value ?? ''));
  }

  values(names: string): string[] {
    return this.#named(names).flatMap(([, value]) => value ?? []);
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  #named(names: string): [string, string | undefined][] {
    return this.#options.filter(([name]) => names.split(' ').includes(name));
  }

  /** True when it takes the next word too, as `-tAc` does. */
  #addOption(word: string, takesValue: Set<string>, next: string | undefined): boolean {
    const [, name = word, value] = /^([^=]+)=(.*)$/s.exec(word) ?? [];
    this.#options.push([name, value]);
    if (word.startsWith('--') || takesValue.has(name)) return false;
    for (let at = 1; at < word.length; at++) {
      const letter = `-${word[at]}`;
      this.#options.push([letter, takesValue.has(letter) ? word.slice(at + 1) || next : undefined]);
      if (takesValue.has(letter)) return at === word.length - 1;
    }
    return false;
  }
}
