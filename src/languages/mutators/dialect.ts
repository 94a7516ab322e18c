import { field, fieldText, kindOf, type Node, parts } from '../language.ts';

/** New text in place of a node. */
export interface Rewrite {
  node: Node;
  text: string;
}

/** How one language is broken in ways that are likely to compile. */
export interface Dialect {
  /** Nodes whose `condition` is flipped. Loops are left out, since a flipped one mostly hangs. */
  branchKinds: string[];
  statementKinds: string[];
  /** Nodes that may give a function its result. */
  returnKinds: string[];
  operatorKinds: string[];
  blockKinds: string[];
  /** Code that no test could be expected to notice, with all that is inside it. */
  isInert?(node: Node): boolean;
  /** Undefined where the opposite would not compile. */
  negate(condition: Node): string | undefined;
  drop(statement: Node): string | undefined;
  changeReturn(node: Node): Rewrite[];
}

const OPPOSITES: Record<string, string> = { '==': '!=', '!=': '==', '===': '!==', '!==': '===' };

export function operatorOf(node: Node): Node | undefined {
  const children = node.children();
  return children.length === 3 && /^(binary_|comparison_)/.test(kindOf(node)) ? children[1] : undefined;
}

export function withOperator(node: Node, operator: Node, text: string): string {
  const offset = node.range().start.index;
  const { start, end } = operator.range();
  return node.text().slice(0, start.index - offset) + text + node.text().slice(end.index - offset);
}

/** The opposite of a condition, as a person would write it. */
export function opposite(node: Node, not: string = '!'): string {
  const operator = operatorOf(node);
  const other = operator && OPPOSITES[operator.text()];
  if (other) return withOperator(node, operator, other);
  const text = node.text();
  if (/^(true|false)$/.test(text)) return String(text === 'false');
  const isNegated = /^(unary_expression|not_operator)$/.test(kindOf(node)) && text.startsWith(not);
  if (isNegated) return text.slice(not.length);
  return /^[\w.]+$/.test(text) ? `${not}${text}` : `${not}(${text})`;
}

export function plus(node: Node, amount: string): string {
  return /^[\w."]+$/.test(node.text()) ? `${node.text()} + ${amount}` : `(${node.text()}) + ${amount}`;
}

export function rewrite(node: Node | undefined, change: (node: Node) => string | undefined): Rewrite[] {
  const text = node && change(node);
  return node && text !== undefined ? [{ node, text }] : [];
}

export function enclosing(node: Node, ...kinds: string[]): Node | undefined {
  return node.ancestors().find((ancestor) => kinds.includes(kindOf(ancestor)));
}

/** Whether the node is in an `if` that has no `else`, so that the code still has a way on without it. */
export function isGuarded(node: Node): boolean {
  const branch = node.parent()?.parent();
  return kindOf(branch) === 'if_statement' && !field(branch, 'alternative');
}

const LOGGER = /(^|[.:])_*(console|log|logger|logging|slog|klog|glog|tracing|warnings|\w+_log(ger)?)(\(.*\))?(\.|::)/i;
const LOG_FUNCTION =
  /^((this|self)\.)?_*(log|debug|trace|info|warn|dbg|debug_assert\w*|eprint(ln)?|log(Debug|Info|Warn|Warning|Error|f))$|[a-z]Log(ger)?\.|^System\.err\.|\.printStackTrace$/;

/** A call that only logs. Standard output is left in, since for many programs it is the result. */
export function isLogging(node: Node | undefined): boolean {
  const kind = kindOf(node);
  if (kind === 'expression_statement' || kind.startsWith('await')) return isLogging(parts(node)[0]);
  if (kind === 'macro_invocation' && fieldText(node, 'macro') === 'error') return true;
  const callee =
    kind === 'method_invocation'
      ? [fieldText(node, 'object'), fieldText(node, 'name')].filter(Boolean).join('.')
      : /^(call|call_expression|macro_invocation)$/.test(kind)
        ? fieldText(node, kind === 'macro_invocation' ? 'macro' : 'function')
        : '';
  return (LOGGER.test(callee) || LOG_FUNCTION.test(callee)) && !/\.(Fatal|Panic|push|append|add)\w*$/.test(callee);
}
