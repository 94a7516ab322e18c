import { Arguments } from '../../../../platform/shell/arguments.ts';
import { literal } from '../../../../platform/shell/fields.ts';
import { programOf } from '../../../../platform/shell/wrappers.ts';

const OFF = /^(false|none)$/;

/** A tool's arguments as plain text. Lists of option names are separated by spaces. */
export class ToolArguments {
  readonly program: string;
  readonly operands: string[];
  readonly #options: Arguments['options'];
  readonly #words: readonly string[];

  /** `valued` options take a value. After `most` operands, the next one starts a command whose options are its own. */
  constructor(words: readonly string[], valued: string, most = Infinity) {
    const { operands, options } = new Arguments(words.slice(1).map(literal), valued, { most, hasWordOptions: true });
    this.program = programOf(words).replace(/(?<=.)@[\w.^~-]+$/, '');
    this.operands = operands.map(({ text }) => text);
    this.#options = options;
    this.#words = words;
  }

  /** The program and its operands, for matching. */
  get line(): string {
    return [this.program, ...this.operands].join(' ');
  }

  /** Whether it only prints help or rehearses. */
  get isRehearsal(): boolean {
    return this.isHelp || this.isDryRun || this.has('--dryrun --preview-only --what-if');
  }

  get isHelp(): boolean {
    return this.has('--help -help') || this.operands[0] === 'help';
  }

  /** The last mention counts, and npm also takes the value from the next word. */
  get isDryRun(): boolean {
    const last = this.#named('--dry-run --no-dry-run').at(-1);
    const value = last?.value?.text ?? this.#words[this.#words.lastIndexOf('--dry-run') + 1];
    return last?.name === '--dry-run' && !OFF.test(value ?? '');
  }

  has(names: string): boolean {
    return this.#named(names).some(({ value }) => !OFF.test(value?.text ?? ''));
  }

  values(names: string): string[] {
    return this.#named(names).flatMap(({ value }) => value?.text ?? []);
  }

  value(names: string): string | undefined {
    return this.values(names).at(-1);
  }

  #named(names: string): Arguments['options'] {
    return this.#options.filter(({ name }) => names.split(' ').includes(name));
  }
}
