import { posix } from 'node:path';
import type { Assignment, Command, For, Redirection, SyntaxNode } from 'unbash';
import { limits } from '../../core/limits.ts';
import {
  handedScript,
  ITEM,
  itemsOf,
  printedBy,
  type Stream,
  startedByFind,
  textsOf,
  withItem,
  xargsMark,
} from './carriers.ts';
import { type Fate, failureCounts, type ShellCommand } from './command.ts';
import { type Field, fieldOf, fieldsOf, literal, unknown, type Variable } from './fields.ts';
import { Scope } from './scope.ts';
import { DEEPEST_SHELL, type Outlook, Walk } from './script.ts';
import { programOf, unwrap } from './wrappers.ts';

export interface TracedCommand extends ShellCommand {
  /** One for each of `words`. */
  fields: Field[];
  /** The files that its redirections write. */
  outputs: Field[];
  /** The absolute folder that it runs in. Absent after a `cd` to a place that cannot be known. */
  cwd?: string;
  /** Where it runs if `cwd` does not exist, since nothing stops the line when that `cd` fails. */
  cwdOtherwise?: string;
  /** The environment, with what the command line has set so far. */
  env: Record<string, string | undefined>;
  /** The text on its standard input, where the command line spells it out. */
  input?: string;
  /** It stands for a script beyond the limits, of which nothing is known. */
  unread?: { text: string; why: string };
}

/** Shared by a script and the scripts that it starts. */
interface Run {
  root?: string;
  traced: TracedCommand[];
  scope: Scope;
  stdin?: Stream;
  stdout?: Stream;
  /** Of the compound commands and shells around the command at hand. */
  outer: Pick<TracedCommand, 'wrappers' | 'redirections' | 'outputs'>;
  calls: string[];
  visits: number;
}

/** After this many nodes, a loop is followed once and a function no more than once. */
const MOST_VISITS = 5000;
const LONGEST_VALUE = 20_000;
const MOST_COMMANDS = 20_000;
/** The parser stops at 256 levels, and the stack may run out sooner. */
const TOO_DEEP = 'Its brackets nest too deeply.';

/** Ends the reading of a line that is beyond the limits. */
class TooMuch extends Error {}

function unreadCommand(text: string, why: string): TracedCommand {
  const nothing = { words: [], fields: [], wrappers: [], redirections: [], outputs: [], env: {} };
  return { ...nothing, folder: '.', line: 1, endLine: 1, fate: 'reaches', unread: { text, why } };
}

/** Follows a script with the values that it would have, where `Walk` follows what becomes of failures. */
class Trace extends Walk {
  readonly #run: Run;
  readonly #depth: number;
  readonly #traps: string[] = [];
  readonly #shell = {
    variable: (name: string): Variable | undefined => this.#run.scope.get(name),
    output: (script: SyntaxNode | undefined, text: string): Field => {
      this.#run.stdout = undefined;
      if (script) this.subshell(script, 'handled');
      const { text: printed, sources } = (this.#run.stdout as Stream | undefined) ?? {};
      const isWhole = script?.type === 'Script' && script.commands.length === 1 && !text.includes('||');
      if (!isWhole || !printed || printed.text.length > LONGEST_VALUE) return unknown(text, isWhole ? sources : []);
      return printed.isUnknown || printed.isGlob ? printed : literal(printed.text.replace(/\n+$/, ''));
    },
  };

  constructor(source: string, run: Run, depth: number) {
    super(source, {}, depth);
    this.#run = run;
    this.#depth = depth;
  }

  override run(): this {
    super.run();
    for (const trap of this.#traps) this.#follow(trap);
    if (this.errors.some((error) => /nesting/.test(error))) throw new TooMuch(TOO_DEEP);
    return this;
  }

  #follow(script: string): void {
    if (this.#depth < DEEPEST_SHELL) new Trace(script, this.#run, this.#depth + 1).run();
    else this.#run.traced.push(unreadCommand(script, `Its shells nest more than ${DEEPEST_SHELL} deep.`));
  }

  protected override walk(node: SyntaxNode | undefined, outlook: Outlook): void {
    const run = this.#run;
    const { stdin, outer } = run;
    run.visits++;
    if (run.traced.length > MOST_COMMANDS) throw new TooMuch(`It runs more than ${MOST_COMMANDS} commands.`);
    if (node?.type === 'Command') this.#command(node, outlook);
    else if (node?.type === 'Function') run.scope.functions.set(node.name.value, { body: node.body });
    else if (node?.type === 'For') this.#loop(node, outlook);
    else if (node?.type === 'Redirected') {
      this.#redirect(node.redirects);
      this.walk(node.command, outlook);
    } else if (node?.type === 'Pipeline' && node.commands.length > 1) {
      for (const [at, command] of node.commands.entries()) {
        this.subshell(command, at === node.commands.length - 1 ? this.fateOf(outlook) : 'piped', outlook.tested);
        run.stdin = run.stdout;
      }
    } else if (node?.type === 'Pipeline') this.walk(node.commands[0], outlook);
    else {
      if (node?.type === 'Case') fieldOf(node.word, this.#shell);
      if (node?.type === 'TestCommand') this.#test(node, outlook);
      super.walk(node, outlook);
    }
    Object.assign(run, { stdin, outer });
  }

  protected override subshell(node: SyntaxNode, status: Fate, tested?: boolean): void {
    const { scope } = this.#run;
    this.#run.scope = scope.copy();
    super.subshell(node, status, tested);
    this.#run.scope = scope;
  }

  /** Only as words, for what a later step depends on. */
  #test(node: SyntaxNode, outlook: Outlook): void {
    const words = this.source.slice(node.pos, Math.min(node.end, node.pos + LONGEST_VALUE)).replace(/["']/g, '');
    this.#execute(words.split(/\s+/).map(literal), node, outlook);
  }

  #loop({ name, wordlist, body }: For, outlook: Outlook): void {
    const items = wordlist?.flatMap((word) => fieldsOf(word, this.#shell)) ?? this.#run.scope.get('@')?.values ?? [];
    for (const item of items) {
      const isLast = this.#run.visits > MOST_VISITS;
      this.#run.scope.set(name.value, { values: [isLast ? unknown(`$${name.value}`) : item], isEach: true });
      this.walk(body, outlook);
      if (isLast) break;
    }
  }

  #redirect(redirects: readonly Redirection[]): void {
    const run = this.#run;
    const [redirections, outputs] = [[...run.outer.redirections], [...run.outer.outputs]];
    for (const redirect of redirects) {
      const { operator } = redirect;
      if (redirect.type === 'HereDoc' || redirect.type === 'HereString') {
        const word = redirect.type === 'HereDoc' ? redirect.body : redirect.target;
        const value = word?.type === 'Word' ? word.value : (word?.text ?? '');
        const text = fieldOf({ parts: word?.parts, value, text: '' }, this.#shell);
        run.stdin = { text, sources: [] };
        redirections.push({ operator, target: text.text });
        continue;
      }
      const [file = literal('')] = redirect.target ? fieldsOf(redirect.target, this.#shell) : [];
      redirections.push({ operator, target: file.text });
      if (operator === '<') run.stdin = { sources: file.listedBy ?? [] };
      else if (operator !== '<&' && !/^(\d|-|\/dev\/.*|)$/.test(file.text)) outputs.push(file);
    }
    run.outer = { ...run.outer, redirections, outputs };
  }

  #assign({ name, value, append }: Assignment): void {
    const isArray = value.type === 'ArrayValue';
    const values = isArray ? value.elements.flatMap((word) => fieldsOf(word, this.#shell)) : [this.#valueOf(value)];
    const isKnown = !append && values.every(({ text }) => text.length <= LONGEST_VALUE);
    const isEach = isArray || values[0]?.isGlob;
    this.#run.scope.set(name, { values: isKnown ? values : [unknown(`$${name}`)], isEach });
  }

  /** `x=$(ls)` keeps its list, for a later `$x` without quotes. */
  #valueOf(word: Exclude<Assignment['value'], { type: 'ArrayValue' }>): Field {
    const only = word.parts?.length === 1 ? word.parts[0] : undefined;
    return only?.type === 'CommandExpansion' ? this.#shell.output(only.script, only.text) : fieldOf(word, this.#shell);
  }

  #command(node: Command, outlook: Outlook): void {
    const run = this.#run;
    const fields = (node.name ? [node.name, ...node.args] : []).flatMap((word) => {
      if (word.type === 'Word') return fieldsOf(word, this.#shell);
      this.#assign(word);
      return literal(word.text);
    });
    this.#redirect(node.redirects);
    const { scope } = run;
    const assignments = node.prefix.filter((part) => part.type === 'Assignment');
    const before = assignments.map(({ name }) => [name, scope.get(name)] as const);
    for (const assignment of assignments) this.#assign(assignment);
    if (fields.length > 0 || run.outer.outputs.length > 0) this.#start(fields, node, outlook);
    if (node.name) for (const [name, value] of before) scope.set(name, value);
  }

  #start(all: Field[], node: SyntaxNode, outlook: Outlook): void {
    const run = this.#run;
    const { words, wrappers } = unwrap(textsOf(all));
    const [leading, fields] = [all.slice(0, all.length - words.length), all.slice(all.length - words.length)];
    const { scope, outer, stdin } = run;
    if (wrappers.some((wrapper) => !/^(builtin|command|time)$/.test(wrapper))) run.scope = scope.startedBy(leading);
    run.outer = { ...outer, wrappers: [...outer.wrappers, ...wrappers] };
    if (wrappers.includes('xargs')) {
      const [items, mark] = [itemsOf(stdin ?? { sources: [] }), xargsMark(textsOf(leading))];
      run.stdin = undefined;
      if (!mark) this.#execute([...fields, ...items], node, outlook);
      else
        for (const item of items) {
          run.scope.set(ITEM, { values: [item], isEach: true });
          this.#execute(withItem(fields, mark, item), node, outlook);
        }
    } else this.#execute(fields, node, outlook);
    Object.assign(run, { scope, outer, stdin });
  }

  #execute(fields: Field[], node: SyntaxNode, outlook: Outlook): void {
    const run = this.#run;
    const { scope, stdin, outer } = run;
    const words = textsOf(fields);
    const [name = '', fate, input] = [words[0], this.fateOf(outlook), stdin?.text?.text];
    const called = scope.functions.get(name);
    if (called && !run.calls.includes(name)) {
      if (called.wasCalled && run.visits > MOST_VISITS) return;
      called.wasCalled = true;
      const args = scope.get('@');
      run.calls.push(name);
      scope.set('@', { values: fields.slice(1), isEach: true });
      this.walk(called.body, outlook);
      scope.set('@', args);
      run.calls.pop();
      return;
    }
    const script = handedScript(fields, input);
    if (script) {
      if (name !== 'eval') run.scope = scope.copy().set('@', { values: script.args, isEach: true });
      if (script.text === input) run.stdin = undefined;
      run.outer = { ...outer, wrappers: [...outer.wrappers, programOf(words)] };
      this.#follow(script.text);
      Object.assign(run, { scope, stdin, outer });
      return;
    }
    const { cwd, cwdOtherwise, env } = scope;
    const [line, endLine] = [this.lineAt(node.pos), this.lineAt(node.end - 1)];
    run.traced.push({
      ...outer,
      words,
      fields,
      folder: cwd ?? '.',
      cwd,
      cwdOtherwise,
      env,
      input,
      line,
      endLine,
      fate,
    });
    if (programOf(words) === 'find')
      for (const { command, search } of startedByFind(fields)) {
        const item = unknown('{}', [{ fields: search, cwd }]);
        scope.set(ITEM, { values: [item], isEach: true });
        this.#start(withItem(command, '{}', item), node, outlook);
      }
    if (name === 'set') this.setOptions(words.slice(1));
    if (name === 'trap' && words[1]) this.#traps.push(words[1]);
    scope.obey(fields, stdin, !outlook.tested && !failureCounts(fate));
    const sources = [...(stdin?.sources ?? []).slice(-20), { fields, cwd }];
    run.stdout = { text: printedBy(fields, stdin?.text, { cwd, root: run.root }), sources };
  }
}

export interface TraceOptions {
  cwd: string;
  env: Record<string, string | undefined>;
  root?: string;
}

/** The simple commands of a command line as they would run here, with loops and functions written out. Nothing is executed. */
export function traceScript(text: string, { cwd, env, root }: TraceOptions): TracedCommand[] {
  const outer = { wrappers: [], redirections: [], outputs: [] };
  const run: Run = { root, traced: [], scope: new Scope(posix.resolve(cwd), env), outer, calls: [], visits: 0 };
  try {
    if (text.length > limits.commandLineBytes) throw new TooMuch('It is longer than 2 MB.');
    new Trace(text, run, 0).run();
    return run.traced;
  } catch (error) {
    if (!(error instanceof TooMuch || error instanceof RangeError)) throw error;
    return [unreadCommand(text, error instanceof TooMuch ? error.message : TOO_DEEP)];
  }
}
