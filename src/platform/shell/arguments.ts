import type { Field } from './fields.ts';

interface Style {
  /** After this many operands, the next one starts a command whose options are its own. */
  most?: number;
  /** One dash may start a whole word too, as in `-auto-approve`. */
  hasWordOptions?: boolean;
}

/** A command's arguments, read the way getopt and git read them. */
export class Arguments {
  readonly operands: Field[] = [];
  /** How many operands stand before `--`, if there is one. */
  readonly beforeDashes: number | undefined;
  readonly options: { name: string; value?: Field }[] = [];

  /** `valued` lists the options that take a value, as in `-m --message`. */
  constructor(fields: readonly Field[], valued = '', { most = Infinity, hasWordOptions }: Style = {}) {
    const takesValue = (name: string): boolean => valued.split(' ').includes(name);
    const rest = [...fields];
    for (let field = rest.shift(); field; field = rest.shift()) {
      const { text, pattern } = field;
      const from = (at: number): Field => ({ ...field, text: text.slice(at), pattern: pattern.slice(at) });
      const [word = ''] = text.split('=');
      if (text === '--') {
        this.beforeDashes = this.operands.length;
        this.operands.push(...rest.splice(0));
      } else if (text.startsWith('--') || (hasWordOptions && text.startsWith('-') && takesValue(word))) {
        const value = word === text ? (takesValue(word) ? rest.shift() : undefined) : from(word.length + 1);
        this.options.push({ name: word, value });
      } else if (/^-./.test(text)) {
        if (hasWordOptions) this.options.push({ name: word, value: word === text ? undefined : from(word.length + 1) });
        for (let at = 1; at < text.length; at++) {
          const name = `-${text[at]}`;
          const value = takesValue(name) ? (at + 1 < text.length ? from(at + 1) : rest.shift()) : undefined;
          this.options.push({ name, value });
          if (value) break;
        }
      } else this.operands.push(field, ...(this.operands.length >= most ? rest.splice(0) : []));
    }
  }

  /** The values of any of the options, as in `-e --exclude`. */
  values(names: string): Field[] {
    return this.#named(names).flatMap(({ value }) => value ?? []);
  }

  count(names: string): number {
    return this.#named(names).length;
  }

  has(names: string): boolean {
    return this.count(names) > 0;
  }

  /** A long option may be cut short, as in `--forc`. */
  #named(names: string): Arguments['options'] {
    const isNamed = (given: string, name: string): boolean =>
      given === name || (given.length > 4 && name.startsWith(given) && name[given.length] !== '-');
    return this.options.filter((option) => names.split(' ').some((name) => isNamed(option.name, name)));
  }
}
