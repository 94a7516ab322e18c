import {
  callTo,
  field,
  fieldText,
  findKinds,
  kindOf,
  type Language,
  type MarkNode,
  markIf,
  type Node,
  parts,
  shapesOf,
  type TestNode,
} from '../language.ts';
import { type Code, calleeOf } from '../model/code.ts';
import { nestBranches } from '../shapes.ts';

const MARK = /^([\w.]+\.)?(skip|skip[iI]f|skipUnless|xfail|expectedFailure)$/;

/** `expression` is a decorator's, or an entry of `pytestmark`. */
function toMarks(expression: Node): MarkNode[] {
  const isCall = kindOf(expression) === 'call';
  const name = MARK.exec(isCall ? fieldText(expression, 'function') : expression.text())?.[2];
  if (!name) return [];
  const given = parts(field(expression, 'arguments')).map((argument) => argument.text());
  const condition = given
    .find((argument) => !/^(?!condition)\w+\s*=(?!=)/.test(argument))
    ?.replace(/^condition\s*=\s*/, '');
  if (name === 'skip') return markIf(expression, 'skip');
  if (name === 'skipUnless') return markIf(expression, 'skip', `not ${condition}`);
  return markIf(expression, name.startsWith('skip') ? 'skip' : 'expected-failure', condition);
}

/** A decorator may be a name for a mark, given at the top of the file. */
function marksOf(decorator: Node, root: Node): MarkNode[] {
  const name = kindOf(decorator) === 'identifier' && !MARK.test(decorator.text()) ? decorator.text() : undefined;
  const named = name && root.find({ rule: { kind: 'assignment', regex: `^${name}\\s*=` } });
  const value = named ? field(named, 'right') : undefined;
  return value ? toMarks(value).map((mark) => ({ ...mark, node: decorator })) : toMarks(decorator);
}

function toTest(definition: Node, root: Node): TestNode[] {
  const name = fieldText(definition, 'name');
  const isSuite = kindOf(definition) === 'class_definition';
  if (!isSuite && !name.startsWith('test')) return [];
  const ancestors = definition.ancestors();
  const kinds = ancestors.map(kindOf);
  const node = kinds[0] === 'decorated_definition' ? (ancestors[0] as Node) : definition;
  const decorators = node === definition ? [] : parts(node).slice(0, -1).flatMap(parts);
  const isFixture = decorators.some((decorator) => /^[\w.]*fixture\b/.test(decorator.text()));
  if (kinds.includes('function_definition') || (isFixture && !isSuite)) return [];
  return [
    {
      name,
      isSuite,
      node,
      body: field(definition, 'body'),
      marks: decorators.flatMap((decorator) => marksOf(decorator, root)),
    },
  ];
}

function moduleMarks(root: Node, text: string): MarkNode[] {
  if (!/^(pytestmark|pytest\.skip|__test__)\b/m.test(text)) return [];
  return parts(root).flatMap((statement) => {
    if (/^(pytest\.skip\(|__test__\s*=\s*False)/.test(statement.text())) return markIf(statement, 'skip');
    if (!statement.text().startsWith('pytestmark')) return [];
    const value = field(parts(statement)[0], 'right');
    return (kindOf(value) === 'list' ? parts(value) : value ? [value] : []).flatMap(toMarks);
  });
}

/** `with raises(E): body` works like `raises(E, body)`, and `with suppress(E)` like a `try`. */
function toWith(code: Code): Code {
  const [manager, body] = code.parts as [Code, Code];
  const callee = calleeOf(manager);
  if (/suppress$/.test(callee))
    return { ...code, kind: 'try', parts: [body, { ...manager, kind: 'catch', parts: [] }] };
  if (!/(raises|warns|assertRaises\w*|assertWarns\w*)$/.test(callee)) return { ...code, kind: 'block' };
  return { ...code, kind: 'call', parts: [...manager.parts, { ...body, kind: 'function', name: '', parts: [body] }] };
}

export const python: Language = {
  id: 'python',
  grammar: () => 'python',
  commentKinds: ['comment'],
  importKinds: ['import_statement', 'import_from_statement', 'future_import_statement'],
  declarationKinds: ['function_definition', 'class_definition', 'assignment'],
  bindingKinds: ['assignment'],
  functionKinds: ['function_definition', 'lambda'],
  shapes: {
    ...shapesOf({
      name: 'identifier',
      string: 'string concatenated_string',
      number: 'integer float',
      constant: 'true false none',
      list: 'argument_list list tuple set dictionary expression_list pattern_list',
      member: 'attribute',
      call: 'call',
      named: 'keyword_argument pair',
      binary: 'binary_operator boolean_operator comparison_operator',
      unary: 'not_operator unary_operator',
      function: 'function_definition lambda',
      block: 'module block class_definition decorated_definition',
      assign: 'assignment',
      if: 'elif_clause',
      branch: 'for_statement while_statement case_clause',
      try: 'try_statement',
      catch: 'except_clause',
      return: 'return_statement',
      throw: 'raise_statement',
      inner: 'expression_statement parenthesized_expression await else_clause with_clause with_item as_pattern',
      none: 'type pass_statement ellipsis line_continuation',
    }),
    if_statement: nestBranches,
    with_statement: toWith,
    assert_statement: (code) => callTo('assert', code),
  },
  findTests: (root) => findKinds(root, 'function_definition', 'class_definition').flatMap((node) => toTest(node, root)),
  findFileMarks: moduleMarks,
};
