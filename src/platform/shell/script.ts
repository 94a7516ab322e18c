import { posix } from 'node:path';
import type { AndOr, Command, If, ParsedScript, Pipeline, Redirection, Statement, SyntaxNode, Word } from 'unbash';
import { parse } from 'unbash';
import { lineFinder } from '../../core/lines.ts';
import { type Fate, failureCounts, type ShellCommand, type ShellVariable } from './command.ts';
import { reactionOf, substitutionsIn } from './reactions.ts';
import { inlineScript, programOf, unwrap } from './wrappers.ts';

export interface ShellOptions {
  errexit?: boolean;
  pipefail?: boolean;
  folder?: string;
  variables?: ReadonlyMap<string, string>;
  /** The line of a larger file on which the script starts. */
  firstLine?: number;
}

export interface ShellScript {
  commands: ShellCommand[];
  /** Assignments in order, including those in front of a command. */
  variables: ShellVariable[];
  /** Syntax errors. The commands around them are still listed. */
  errors: string[];
}

/** What becomes of a failure at some place in the script. */
export interface Outlook {
  /** Of the status of the node at hand. */
  status: Fate;
  /** Of the status with which the shell at hand exits. */
  exit: Fate;
  /** In a condition, and left of `&&` and `||`, `set -e` does nothing. */
  tested?: boolean;
  /** Whether the node runs every time that the script does. */
  certain?: boolean;
}

const LONGEST_VALUE = 2000;
export const DEEPEST_SHELL = 5;

export class Walk implements ShellScript {
  readonly commands: ShellCommand[] = [];
  readonly variables: ShellVariable[] = [];
  readonly errors: string[] = [];
  protected readonly source: string;
  readonly #depth: number;
  protected readonly lineAt: (offset: number) => number;
  readonly #values: Map<string, string>;
  readonly #functions = new Map<string, { body: SyntaxNode; walked: Set<Fate> }>();
  #shell: { errexit: boolean; pipefail: boolean; folder: string; exited?: boolean };

  constructor(source: string, options: ShellOptions, depth: number) {
    this.source = source;
    this.#depth = depth;
    this.lineAt = lineFinder(source, options.firstLine);
    this.#values = new Map(options.variables);
    this.#shell = { errexit: !!options.errexit, pipefail: !!options.pipefail, folder: options.folder ?? '.' };
  }

  run(): this {
    const script = parse(this.source);
    this.setOptions(script.shebang?.split(/\s+/) ?? []);
    this.walk(script, { status: 'reaches', exit: 'reaches', certain: true });
    // A function that is never called by name may be a trap, or be called through a variable.
    for (const { body, walked } of this.#functions.values())
      if (walked.size === 0) this.walk(body, { status: 'handled', exit: 'handled' });
    return this;
  }

  protected walk(node: SyntaxNode | undefined, outlook: Outlook): void {
    const maybe = { ...outlook, certain: false };
    if (!node) return;
    if (node.type === 'Script')
      this.errors.push(...((node as ParsedScript).errors ?? []).map(({ message }) => message));
    if (node.type === 'Script' || node.type === 'CompoundList') this.#list(node.commands, outlook);
    else if (node.type === 'Command') this.#command(node, outlook);
    else if (node.type === 'AndOr') this.#andOr(node, outlook);
    else if (node.type === 'Pipeline') this.#pipeline(node, outlook);
    else if (node.type === 'If') this.#if(node, maybe);
    else if (node.type === 'Subshell') this.subshell(node.body, outlook.status, outlook.tested);
    else if (node.type === 'BraceGroup') this.walk(node.body, outlook);
    else if (node.type === 'Function') this.#functions.set(node.name.value, { body: node.body, walked: new Set() });
    else if (node.type === 'Case') for (const item of node.items) this.walk(item.body, maybe);
    else if (node.type === 'Redirected') {
      const first = this.commands.length;
      this.walk(node.command, outlook);
      for (const command of this.commands.slice(first))
        command.redirections.push(...this.#redirections(node.redirects));
    } else if ('body' in node && typeof node.body === 'object') {
      if (node.type === 'While') this.walk(node.clause, { ...maybe, status: 'handled', tested: true });
      this.walk(node.body, maybe);
    } else for (const script of substitutionsIn(node)) this.subshell(script, 'handled');
  }

  protected subshell(node: SyntaxNode, status: Fate, tested?: boolean): void {
    const outer = { ...this.#shell };
    this.walk(node, { status, exit: status, tested });
    this.#shell = outer;
  }

  #list(statements: readonly Statement[], outlook: Outlook): void {
    for (const [index, { command, background }] of statements.entries()) {
      if (background) {
        this.subshell(command, /\bwait +["$-]/.test(this.source) ? 'handled' : 'background');
        continue;
      }
      const next = statements[index + 1];
      const status = next ? this.#fateBefore(next, outlook) : outlook.status;
      this.walk(command, { ...outlook, status });
    }
  }

  /** What becomes of a status when another statement follows, `set -e` aside. */
  #fateBefore(next: Statement, outlook: Outlook): Fate {
    const text = this.source.slice(next.pos, next.end).trim();
    if (/^exit( +"?\$\?"?)?;?$/.test(text)) return outlook.exit;
    const readsStatus = /\$\{?\?|PIPESTATUS|^return;?$/.test(text) && reactionOf([next], this.source) !== 'nothing';
    return readsStatus ? 'handled' : 'overwritten';
  }

  protected fateOf({ status, exit, tested }: Outlook): Fate {
    return this.#shell.errexit && !tested ? exit : status;
  }

  #andOr({ commands, operators }: AndOr, outlook: Outlook): void {
    for (const [index, command] of commands.entries()) {
      const orElse = operators.indexOf('||', index);
      const reaction = orElse < 0 ? undefined : reactionOf(commands.slice(orElse + 1), this.source);
      const fates = { fails: outlook.exit, acts: 'handled', nothing: 'swallowed' } as const;
      this.walk(command, {
        exit: outlook.exit,
        status: reaction ? fates[reaction] : outlook.status,
        tested: outlook.tested || index < operators.length,
        certain: outlook.certain && index === 0,
      });
    }
  }

  #pipeline({ commands, prefixes }: Pipeline, outlook: Outlook): void {
    const fate = this.fateOf(outlook);
    const isNegated = prefixes.some(({ type }) => type === 'Negation') && fate === 'reaches' && !outlook.tested;
    for (const [index, command] of commands.entries()) {
      const counts = index === commands.length - 1 || this.#shell.pipefail || !failureCounts(fate);
      const status = counts ? fate : /PIPESTATUS/.test(this.source) ? 'handled' : 'piped';
      this.subshell(command, isNegated ? 'negated' : status, outlook.tested);
    }
  }

  #if(node: If, outlook: Outlook): void {
    const [branches, first] = [[node, ...node.elif], this.commands.length];
    const reaction = reactionOf([...branches.map(({ then }) => then), node.else], this.source);
    for (const { clause, then } of branches) {
      this.walk(clause, { ...outlook, status: reaction === 'nothing' ? 'condition' : 'handled', tested: true });
      this.walk(then, outlook);
    }
    this.walk(node.else, outlook);
    if (node.else) for (const command of this.commands.slice(first)) command.isInBranch = true;
  }

  #command(node: Command, outlook: Outlook): void {
    const fate = this.#shell.exited ? 'unreachable' : this.fateOf(outlook);
    const [line, endLine] = [this.lineAt(node.pos), this.lineAt(node.end - 1)];
    // Only a bare assignment passes on the status of a substitution.
    if (/[$<>]\(|`/.test(this.source.slice(node.pos, node.end)))
      for (const script of substitutionsIn(node)) this.subshell(script, node.name ? 'overwritten' : fate);
    for (const part of [...node.prefix, ...node.args]) {
      if (part.type !== 'Assignment') continue;
      const value = part.value.type === 'Word' ? this.#expand(part.value) : '$list';
      this.variables.push({ name: part.name, value, line: this.lineAt(part.pos) });
      if (/[$`]/.test(value) || value.length > LONGEST_VALUE || part.append) this.#values.delete(part.name);
      else this.#values.set(part.name, value);
    }
    if (!node.name) return;
    const { words, wrappers } = unwrap(
      [node.name, ...node.args].flatMap((word) => (word.type === 'Word' ? this.#split(word) : word.text)),
    );
    const { folder } = this.#shell;
    const inline = this.#depth < DEEPEST_SHELL ? inlineScript(words) : undefined;
    const redirections = this.#redirections(node.redirects);
    if (inline === undefined) {
      this.commands.push({ words, wrappers, redirections, folder, line, endLine, fate });
      this.#obey(words, outlook);
      return;
    }
    const options = words.filter((word) => word !== inline).join(' ');
    const [errexit, pipefail] = [/ -[a-z]*e/.test(options), options.includes('pipefail')];
    const inner = new Walk(inline, { errexit, pipefail, folder, variables: this.#values }, this.#depth + 1).run();
    this.errors.push(...inner.errors);
    for (const command of inner.commands)
      this.commands.push({
        ...command,
        wrappers: [...wrappers, programOf(words), ...command.wrappers],
        redirections: [...command.redirections, ...redirections],
        line,
        endLine,
        fate: failureCounts(command.fate) && fate !== 'reaches' ? fate : command.fate,
      });
  }

  /** Follows the commands that change the shell itself. */
  #obey([name = '', ...args]: string[], outlook: Outlook): void {
    if (name === 'set') this.setOptions(args);
    if (name === 'exit' && args[0] === '0' && outlook.certain) this.#shell.exited = true;
    if (name === 'cd' || name === 'pushd') {
      const target = args.at(-1) ?? '~';
      this.#shell.folder = posix.join(target.startsWith('/') ? '' : this.#shell.folder, target);
    }
    const called = this.#functions.get(name);
    const status = this.fateOf(outlook);
    // Once for each fate, which ends recursion and keeps the walk linear.
    if (!called || called.walked.has(status)) return;
    called.walked.add(status);
    this.walk(called.body, { ...outlook, status, certain: false });
  }

  protected setOptions(args: string[]): void {
    for (const [index, word] of args.entries()) {
      if (/^[-+][a-zA-Z]*e[a-zA-Z]*$/.test(word)) this.#shell.errexit = word.startsWith('-');
      if (word === 'errexit' || word === 'pipefail') this.#shell[word] = args[index - 1]?.startsWith('-') === true;
    }
  }

  #expand({ text, value }: Word): string {
    if (!value.includes('$') || text.startsWith("'")) return value;
    return value.replace(
      /\$(\w+)|\$\{(\w+)(?::?[-=]([^{}$]*))?\}/g,
      (whole, plain, braced, fallback) => this.#values.get(plain ?? braced) ?? fallback ?? whole,
    );
  }

  #split(word: Word): string[] {
    const value = this.#expand(word);
    return value === word.value || /["']/.test(word.text) ? [value] : value.split(/\s+/).filter(Boolean);
  }

  #redirections(redirects: readonly Redirection[]): ShellCommand['redirections'] {
    return redirects.map((redirect) => ({
      operator: redirect.operator,
      target: redirect.type === 'HereDoc' ? redirect.body.text : redirect.target ? this.#expand(redirect.target) : '',
    }));
  }
}

/** The simple commands that a script runs, each with what becomes of its failure. Nothing is executed. */
export function readScript(text: string, options: ShellOptions = {}): ShellScript {
  const { commands, variables, errors } = new Walk(text, options, 0).run();
  return { commands, variables, errors };
}
