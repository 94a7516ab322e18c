import { field, fieldText, findKinds, kindOf, type Node, parts } from '../language.ts';
import { type Dialect, enclosing, isGuarded, opposite, plus, rewrite } from '../mutators/dialect.ts';

/** Arithmetic in the arguments of these constructors is only a hint at a size. */
const TAKES_CAPACITY = /^(StringBuilder|ArrayList|ArrayDeque|(Linked)?Hash(Map|Set))\b/;

function change(value: Node, type: string): string | undefined {
  if (type === '' || type === 'char' || value.text() === 'null') return undefined;
  if (type === 'boolean') return opposite(value);
  if (/^(int|long|float|double)$/.test(type)) return plus(value, '1');
  return /^(byte|short)$/.test(type) ? `(${type}) (${plus(value, '1')})` : 'null';
}

function canGo(statement: Node): boolean {
  if (kindOf(statement) === 'throw_statement') return isGuarded(statement);
  if (!/^(block|constructor_body|switch_block_statement_group)$/.test(kindOf(statement.parent()))) return false;
  const [inner] = parts(statement);
  if (fieldText(inner, 'operator') !== '=') return true;
  // The compiler insists on the first value of a local or a final field.
  return (
    kindOf(field(inner, 'left')) !== 'identifier' && !enclosing(statement, 'constructor_body', 'static_initializer')
  );
}

export const java: Dialect = {
  branchKinds: ['if_statement', 'ternary_expression'],
  statementKinds: ['expression_statement', 'throw_statement'],
  returnKinds: ['return_statement'],
  operatorKinds: ['binary_expression'],
  blockKinds: ['block'],
  isInert: (node) =>
    /^(annotation|assert_statement)$/.test(kindOf(node)) ||
    (kindOf(node) === 'argument_list' && TAKES_CAPACITY.test(fieldText(node.parent(), 'type'))) ||
    // Any hash is a right one.
    (kindOf(node) === 'method_declaration' && fieldText(node, 'name') === 'hashCode'),
  negate(condition) {
    const bindsName = findKinds(condition, 'instanceof_expression').some((test) => field(test, 'name'));
    return bindsName ? undefined : opposite(condition);
  },
  drop: (statement) => (canGo(statement) ? `if (false) { ${statement.text()} }` : undefined),
  changeReturn(node) {
    const type = fieldText(enclosing(node, 'method_declaration', 'lambda_expression'), 'type');
    return rewrite(parts(node)[0], (value) => change(value, type));
  },
};
