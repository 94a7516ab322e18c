import { field, fieldText, kindOf, type Node, parts } from '../language.ts';
import { type Dialect, isLogging, opposite, rewrite } from '../mutators/dialect.ts';

const HAS_EFFECT = /^(call|await|update|assignment|augmented_assignment)_expression$/;
const WIRING = /^(super\(|require\(|(module\.)?exports\b|Object\.(freeze|seal)\()/;

/** `nothing` is what a function returns in place of its result. */
export function javascript(nothing: string): Dialect {
  const change = (value: Node): string | undefined => {
    if (/^(null|undefined|statement_block)$/.test(kindOf(value)) || isLogging(value)) return undefined;
    // Callers mostly take `undefined` for these, and rightly.
    if (/^(true|false)$/.test(value.text())) return opposite(value);
    if (/^(0|''|"")$/.test(value.text())) return value.text() === '0' ? '1' : "'?'";
    return nothing;
  };
  return {
    branchKinds: ['if_statement', 'ternary_expression'],
    statementKinds: ['expression_statement', 'throw_statement'],
    returnKinds: ['return_statement', 'arrow_function'],
    operatorKinds: ['binary_expression'],
    blockKinds: ['statement_block'],
    isInert: (node) =>
      kindOf(node) === 'if_statement' &&
      /require\.main\b|import\.meta\.(main|vitest|hot)\b/.test(fieldText(node, 'condition')),
    negate: (condition) => opposite(condition),
    drop(statement) {
      const hasEffect = kindOf(statement) === 'throw_statement' || HAS_EFFECT.test(kindOf(parts(statement)[0]));
      return hasEffect && !WIRING.test(statement.text()) ? `if (false) { ${statement.text()} }` : undefined;
    },
    changeReturn: (node) => rewrite(kindOf(node) === 'arrow_function' ? field(node, 'body') : parts(node)[0], change),
  };
}
