import type { SgNode } from '@ast-grep/napi';
import type { LanguageId } from '../../core/source-model.ts';

export type Node = SgNode;

/** A test, or a suite that only groups tests. Nesting is worked out from where the nodes lie. */
export interface TestNode {
  name: string;
  isSuite: boolean;
  node: Node;
  /** Decorators or attributes that stand before the node, outside it. */
  prelude?: Node[];
  body?: Node | null;
}

export interface Language {
  id: LanguageId;
  grammar(path: string): string;
  commentKinds: string[];
  importKinds: string[];
  /** Node kinds that declare something under their `name`, `left` or `key` field. */
  declarationKinds: string[];
  /** What is declared inside one of these is local. */
  functionKinds: string[];
  findTests(root: Node, path: string): TestNode[];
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
  return node.findAll({ rule: anyKind(kinds) });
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
  const [, , content] = /^[a-zA-Z]{0,2}#*("""|'''|["'`])(.*)\1#*$/s.exec(text) ?? [];
  return content === undefined ? text : content.replace(/\\(["'`\\])/g, '$1');
}
