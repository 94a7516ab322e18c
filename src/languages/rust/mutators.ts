import { field, fieldText, kindOf, type Node, parts } from '../language.ts';
import { type Dialect, enclosing, opposite, plus, rewrite } from '../mutators/dialect.ts';

const HAS_EFFECT = /^((call|try|await|assignment)_expression|compound_assignment_expr|macro_invocation)$/;
const CANNOT_GO = /^((panic|unreachable|todo|unimplemented|assert\w*)!|drop\()|\.(reserve|shrink_to_fit)\(/;

/** The expressions that a block, an `if` or a `match` ends in. */
function tailsOf(node: Node | undefined): Node[] {
  const kind = kindOf(node);
  if (/^(block|unsafe_block|else_clause)$/.test(kind)) return tailsOf(parts(node).at(-1));
  if (kind === 'expression_statement') return node?.text().endsWith(';') ? [] : tailsOf(parts(node)[0]);
  if (kind === 'if_expression') return [...tailsOf(field(node, 'consequence')), ...tailsOf(field(node, 'alternative'))];
  if (kind === 'match_expression') return parts(field(node, 'body')).flatMap((arm) => tailsOf(field(arm, 'value')));
  const isValue = !/^(return_expression|loop_expression|let_declaration)$|_item$/.test(kind);
  return node && isValue && !CANNOT_GO.test(node.text()) ? [node] : [];
}

function change(value: Node, type: string): string | undefined {
  const text = value.text();
  if (type === 'bool') return opposite(value);
  if (/^[iu](\d+|size)$/.test(type)) return plus(value, '1');
  if (/^f\d+$/.test(type)) return plus(value, '1.0');
  if (type === 'String') return 'String::from("?")';
  if (/^&('\w+ )?str$/.test(type)) return '"?"';
  if (type.startsWith('Option<')) return text === 'None' ? undefined : 'None';
  if (type.startsWith('Vec<')) return /^(Vec::new\(\)|vec!\[\])$/.test(text) ? undefined : 'Vec::new()';
  if (/^(\w+::)*Result(<\(\)|$)/.test(type)) return text === 'Ok(())' ? undefined : 'Ok(())';
  const [, inner] = /^(?:\w+::)*Result<([^,<>]+)[,>]/.exec(type) ?? [];
  const wrapped = fieldText(value, 'function') === 'Ok' ? parts(field(value, 'arguments'))[0] : undefined;
  const changed = inner && wrapped && change(wrapped, inner);
  return changed ? `Ok(${changed})` : undefined;
}

export const rust: Dialect = {
  branchKinds: ['if_expression'],
  statementKinds: ['expression_statement'],
  returnKinds: ['return_expression', 'function_item'],
  operatorKinds: ['binary_expression'],
  blockKinds: ['block'],
  isInert: (node) =>
    kindOf(node) === 'array_type' ||
    (kindOf(node) === 'function_item' && fieldText(node, 'name') === 'size_hint') ||
    (kindOf(node) === 'call_expression' && /(with_capacity|\.reserve)$/.test(fieldText(node, 'function'))),
  negate: (condition) =>
    /^let_|^macro_/.test(kindOf(condition)) && /\blet\b|^cfg!/.test(condition.text()) ? undefined : opposite(condition),
  drop(statement) {
    const text = statement.text();
    const canGo = HAS_EFFECT.test(kindOf(parts(statement)[0])) && text.endsWith(';') && !CANNOT_GO.test(text);
    return canGo ? `if false { ${text} }` : undefined;
  },
  changeReturn(node) {
    const isFunction = kindOf(node) === 'function_item';
    const owner = isFunction ? node : enclosing(node, 'function_item', 'closure_expression', 'async_block');
    const type = fieldText(owner, 'return_type');
    return tailsOf(isFunction ? field(node, 'body') : parts(node)[0]).flatMap((value) =>
      rewrite(value, () => change(value, type)),
    );
  },
};
