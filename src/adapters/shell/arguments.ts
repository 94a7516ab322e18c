import type { Field } from './fields.ts';

/** A command's arguments, read the way getopt and git read them. */
export class Arguments {
  readonly operands: Field[] = [];
  /** How many operands stand before `--`, if there is one. */
  readonly beforeDashes: number | undefined;
  readonly options: { name: string; value?: Field }[] = [];

  /** `valued` lists the options that take a value, as in `-m --message`. */
  constructor(fields: readonly Field[], valued = '') {
    const takesValue = (name: string): boolean => valued.split(' ').includes(name);
    const rest = [...fields];
    for (let field = rest.shift(); field; field = rest.shift()) {
      const { text, pattern } = field;
      const from = (at: number): Field => ({ ...field, text: text.slice(at), pattern: pattern.slice(at) });
      if (text === '--') {
        this.beforeDashes = this.operands.length;
        this.operands.push(...rest.splice(0));
      } else if (text.startsWith('--')) {
        const [name = ''] = text.split('=');
        const value = name === text ? (takesValue(name) ? rest.shift() : undefined) : from(name.length + 1);
        this.options.push({ name, value });
      } else if (/^-./.test(text)) {
        for (let at = 1; at < text.length; at++) {
          const name = `-${text[at]}`;
          const value = takesValue(name) ? (at + 1 < text.length ? from(at + 1) : rest.shift()) : undefined;
          this.options.push({ name, value });
          if (value) break;
        }
      } else this.operands.push(field);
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
