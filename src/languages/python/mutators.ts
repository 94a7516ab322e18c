import { field, fieldText, kindOf, type Node, parts } from '../language.ts';
import { type Dialect, enclosing, isLogging, opposite, rewrite } from '../mutators/dialect.ts';

const NOT_AT_TEST_TIME = /\bTYPE_CHECKING\b|\b__name__\s*==|\bsys\.version_info\b/;

function hasEffect(statement: Node): boolean {
  if (kindOf(statement) === 'raise_statement') return !/^raise NotImplementedError\b/.test(statement.text());
  const [inner] = parts(statement);
  if (kindOf(inner) !== 'assignment') return /^(call|await|augmented_assignment)$/.test(kindOf(inner));
  // Without a name's first value every use of it fails, which shows nothing about the tests.
  return field(inner, 'right') !== undefined && /^(attribute|subscript)$/.test(kindOf(field(inner, 'left')));
}

function change(value: Node): string | undefined {
  const text = value.text();
  if (/^(None|NotImplemented)$/.test(text) || isLogging(value)) return undefined;
  if (/^(True|False)$/.test(text)) return text === 'True' ? 'False' : 'True';
  if (text === '0') return '1';
  return /^(''|"")$/.test(text) ? '"?"' : 'None';
}

export const python: Dialect = {
  branchKinds: ['if_statement', 'elif_clause', 'conditional_expression'],
  statementKinds: ['expression_statement', 'raise_statement'],
  returnKinds: ['return_statement'],
  operatorKinds: ['binary_operator', 'comparison_operator'],
  blockKinds: ['block'],
  isInert: (node) =>
    /^(type|assert_statement)$/.test(kindOf(node)) ||
    (kindOf(node) === 'if_statement' && NOT_AT_TEST_TIME.test(fieldText(node, 'condition'))),
  negate: (condition) => opposite(condition, 'not '),
  drop: (statement) => (hasEffect(statement) ? 'pass' : undefined),
  changeReturn: (node) =>
    // Only truth counts in what these return, and `None` is as good as a false value.
    /^__a?exit__$/.test(fieldText(enclosing(node, 'function_definition'), 'name'))
      ? []
      : rewrite(parts(node)[0], change),
};
