import { posix } from 'node:path';
import type { SyntaxNode } from 'unbash';
import { itemsOf, type Stream, textsOf } from './carriers.ts';
import { type Field, literal, unknown, type Variable } from './fields.ts';

type Environment = Record<string, string | undefined>;

/** The absolute path that a field names, if it names exactly one. */
export function pathOf({ text, isUnknown, isGlob }: Field, cwd: string | undefined): string | undefined {
  if (isUnknown || isGlob || (cwd === undefined && !text.startsWith('/'))) return undefined;
  return posix.resolve(cwd ?? '/', text);
}

/** What one shell knows: its folder, variables and functions. */
export class Scope {
  cwd: string | undefined;
  cwdOtherwise: string | undefined;
  functions: Map<string, { body: SyntaxNode; wasCalled?: boolean }> = new Map();
  #variables = new Map<string, Variable | undefined>();
  #pushed: (string | undefined)[] = [];
  #env: Environment | undefined;
  readonly #inherited: Environment;

  constructor(cwd: string | undefined, inherited: Environment) {
    this.cwd = cwd;
    this.#inherited = inherited;
    this.#variables.set('OLDPWD', undefined);
  }

  get env(): Environment {
    if (this.#env) return this.#env;
    const env = { ...this.#inherited };
    for (const [name, variable] of this.#variables) env[name] = variable?.values[0]?.text;
    this.#env = env;
    return env;
  }

  get(name: string): Variable | undefined {
    if (name === 'PWD') return this.cwd === undefined ? undefined : { values: [literal(this.cwd)] };
    if (name === '*') return this.get('@');
    if (/^[1-9]$/.test(name)) {
      const value = this.get('@')?.values[Number(name) - 1];
      return value && { values: [value], isEach: value.isGlob || value.isUnknown };
    }
    if (this.#variables.has(name)) return this.#variables.get(name);
    const inherited = name === '_' ? undefined : this.#inherited[name];
    return typeof inherited === 'string' ? { values: [literal(inherited)] } : undefined;
  }

  set(name: string, variable: Variable | undefined): this {
    this.#variables.set(name, variable);
    this.#env = undefined;
    return this;
  }

  copy(): Scope {
    const copy = new Scope(this.cwd, this.#inherited);
    copy.cwdOtherwise = this.cwdOtherwise;
    copy.functions = new Map(this.functions);
    copy.#variables = new Map(this.#variables);
    copy.#pushed = [...this.#pushed];
    copy.#env = this.#env;
    return copy;
  }

  /** The scope of a command with wrappers in front of it, such as `env -C app HUSKY=0`. */
  startedBy(leading: readonly Field[]): Scope {
    const scope = this.copy();
    scope.functions.clear();
    for (const [at, field] of leading.entries()) {
      const [, name, value = ''] = /^(\w+|--chdir)=(.*)$/s.exec(field.text) ?? [];
      const known = field.isUnknown ? unknown(value) : literal(value);
      if (name === '--chdir') scope.cwd = pathOf(known, scope.cwd);
      else if (name) scope.set(name, { values: [known] });
      if (/^(-C|--chdir)$/.test(leading[at - 1]?.text ?? '')) scope.cwd = pathOf(field, scope.cwd);
    }
    return scope;
  }

  /** Follows the commands that change the shell itself. */
  obey(fields: readonly Field[], stdin: Stream | undefined, goesOnAfterFailure: boolean): void {
    const name = fields[0]?.text;
    const operands = fields.slice(1).filter(({ text }) => !/^-./.test(text));
    if (name === 'pushd') this.#pushed.push(this.cwd);
    if (name === 'popd') this.#move(this.#pushed.pop(), false);
    if (name === 'cd' || name === 'pushd') {
      const target =
        operands[0]?.text === '-' ? this.get('OLDPWD')?.values[0] : (operands[0] ?? this.get('HOME')?.values[0]);
      this.#move(target && pathOf(target, this.cwd), goesOnAfterFailure);
    }
    if (name === 'unset') for (const each of textsOf(operands)) this.set(each, { values: [literal('')] });
    if (name === 'shift') this.set('@', { values: this.get('@')?.values.slice(1) ?? [], isEach: true });
    if (name === 'read' || name === 'mapfile' || name === 'readarray') {
      const names = textsOf(operands).filter((word) => /^\w+$/.test(word));
      const items = stdin && names.length === 1 ? itemsOf(stdin) : [unknown('{}')];
      for (const each of names) this.set(each, { values: items, isEach: true });
    }
  }

  #move(folder: string | undefined, goesOnAfterFailure: boolean): void {
    this.set('OLDPWD', this.get('PWD'));
    this.cwdOtherwise = goesOnAfterFailure ? this.cwd : undefined;
    this.cwd = folder;
  }
}
