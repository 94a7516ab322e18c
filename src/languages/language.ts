import type { SgNode } from '@ast-grep/napi';
import type { Code, CodeKind } from './model/code.ts';
import type { LanguageId, Mark, Span } from './model/source-model.ts';

export type Node = SgNode;

/** A test, or a suite that only groups tests. Nesting is worked out from where the nodes lie. */
export interface TestNode {
  name: string;
  isSuite: boolean;
  node: Node;
  /** Decorators or attributes that stand before the node, outside it. */
  prelude?: Node[];
  body?: Node | null;
  marks?: MarkNode[];
}

export interface MarkNode extends Pick<Mark, 'effect' | 'condition'> {
  node: Node;
}

/**
 * How a kind of node becomes `Code`. `inner` stands for its one part, `none` is dropped, and a function gets the node
 * with its parts already lowered.
 */
export type Shape = CodeKind | 'inner' | 'none' | 'unary' | ((code: Code, node: Node) => Code);

export interface Language {
  id: LanguageId;
  grammar(path: string): string;
  /** The text without what the grammar cannot take, at the same offsets. */
  parsable?(text: string): string;
  commentKinds: string[];
  importKinds: string[];
  /** Node kinds that declare something under their `name`, `left` or `key` field. */
  declarationKinds: string[];
  /** Node kinds that give a name a value. */
  bindingKinds: string[];
  /** For a grammar that has no fields. */
  nameOf?(declaration: Node): string | undefined;
  /** What is declared inside one of these is local. */
  functionKinds: string[];
  shapes: Record<string, Shape>;
  findTests(root: Node, path: string, text: string): TestNode[];
  /** Marks that apply to every test of the file. */
  findFileMarks?(root: Node, text: string): MarkNode[];
  /** Each entry is one item of test code, from its first attribute to its end. */
  findInlineTests?(root: Node): Node[][];
}

export function kindOf(node: Node | null | undefined): string {
  return node ? String(node.kind()) : '';
}

export function anyKind(kinds: readonly string[]): { any: { kind: string }[] } {
  return { any: kinds.map((kind) => ({ kind })) };
}

export function findKinds(node: Node, ...kinds: string[]): Node[] {
  return kinds.length > 0 ? node.findAll({ rule: anyKind(kinds) }) : [];
}

export function field(node: Node | null | undefined, name: string): Node | undefined {
  return node?.field(name) ?? undefined;
}

export function fieldText(node: Node | null | undefined, name: string): string {
  return field(node, name)?.text() ?? '';
}

/** Named children, without comments. */
export function parts(node: Node | null | undefined): Node[] {
  return node?.namedChildren().filter((child) => !kindOf(child).endsWith('comment')) ?? [];
}

/** A string literal's content; any other expression as it is written. */
export function unquote(text: string): string {
  const [, , content] = /^[a-zA-Z@$]{0,2}#*("""|'''|["'`])(.*)\1#*$/s.exec(text) ?? [];
  return content === undefined ? text : content.replace(/\\(["'`\\])/g, '$1');
}

/** A mark whose condition is plainly true has none, and one whose condition is plainly false is no mark. */
export function markIf(node: Node, effect: Mark['effect'], condition?: string): MarkNode[] {
  if (/^(false|0|null|nil|undefined|!true)$/i.test(condition ?? '')) return [];
  return [{ node, effect, condition: /^(true|1|!false|not false)$/i.test(condition ?? '') ? undefined : condition }];
}

/** Gives each kind in a space-separated list the same shape. */
export function shapesOf(kinds: Partial<Record<Extract<Shape, string>, string>>): Record<string, Shape> {
  return Object.fromEntries(
    Object.entries(kinds).flatMap(([shape, names]) => names.split(' ').map((name) => [name, shape as Shape])),
  );
}

/** A statement that works like a call, with its parts as the arguments. */
export function callTo(name: string, code: Code): Code {
  return { ...code, kind: 'call', parts: [{ ...code, kind: 'name', name, parts: [] }, ...code.parts] };
}

export function spanOf(first: Node, last: Node = first): Span {
  const { start, end } = first.range();
  const finish = last === first ? end : last.range().end;
  return { start: start.index, end: finish.index, line: start.line + 1, endLine: finish.line + 1 };
}
