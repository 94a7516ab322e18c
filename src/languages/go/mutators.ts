import { field, fieldText, kindOf, type Node, parts } from '../language.ts';
import { type Dialect, enclosing, opposite, plus, rewrite } from '../mutators/dialect.ts';

function resultTypes(node: Node): string[] {
  const result = field(enclosing(node, 'function_declaration', 'method_declaration', 'func_literal'), 'result');
  if (kindOf(result) !== 'parameter_list') return result ? [result.text()] : [];
  // `(a, b int)` declares two results.
  return parts(result).flatMap((entry) => Array(Math.max(1, parts(entry).length - 1)).fill(fieldText(entry, 'type')));
}

function change(value: Node, type: string): string | undefined {
  if (type === 'bool') return opposite(value);
  if (type === 'string') return plus(value, '"?"');
  if (/^(u?int\d*|float\d+|byte|rune|time\.Duration)$/.test(type)) return plus(value, '1');
  return /^(error$|any$|\*|\[\]|map\[)/.test(type) && value.text() !== 'nil' ? 'nil' : undefined;
}

export const go: Dialect = {
  branchKinds: ['if_statement'],
  statementKinds: ['expression_statement', 'assignment_statement', 'inc_statement', 'dec_statement'],
  returnKinds: ['return_statement'],
  operatorKinds: ['binary_expression'],
  blockKinds: ['block'],
  // A size given to `make` is mostly a hint.
  isInert: (node) => kindOf(node) === 'call_expression' && fieldText(node, 'function') === 'make',
  negate: (condition) => opposite(condition),
  drop(statement) {
    const standsAlone = /^(block|statement_list|\w+_case)$/.test(kindOf(statement.parent()));
    // Left in place behind `if false`, its variables and imports still count as used.
    return standsAlone && !/^(panic\(|_ = \w+$)/.test(statement.text())
      ? `if false { ${statement.text()} }`
      : undefined;
  },
  changeReturn(node) {
    const values = parts(parts(node)[0]);
    const types = resultTypes(node);
    if (values.length !== types.length) return [];
    // Beside an error, the other results mean nothing.
    const fails = types.at(-1) === 'error' && values.at(-1)?.text() !== 'nil';
    const isMiss = types.length > 1 && values.at(-1)?.text() === 'false';
    const first = fails || isMiss ? values.length - 1 : 0;
    return values
      .flatMap((value, index) => (index < first ? [] : rewrite(value, () => change(value, types[index] ?? ''))))
      .slice(0, 1);
  },
};
