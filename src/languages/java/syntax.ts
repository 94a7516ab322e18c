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
import type { Code } from '../model/code.ts';
import { lastPart } from '../shapes.ts';

export const TEST_ANNOTATION: RegExp =
  /^(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property|Theory)$/;

function annotationsOf(declaration: Node): Node[] {
  return parts(parts(declaration).find((part) => kindOf(part) === 'modifiers'));
}

/** Kotlin uses the same ones. */
export function annotationMarks(annotation: Node): MarkNode[] {
  const text = annotation.text();
  if (/^@(\w+\.)*(Disabled|Ignored?)\b|^@Test\b.*enabled\s*=\s*false/s.test(text)) return markIf(annotation, 'skip');
  if (/^@ExpectedToFail\b/.test(text)) return markIf(annotation, 'expected-failure');
  return /^@(\w+\.)*(Dis|En)abled(On|If|For|In)/.test(text) ? markIf(annotation, 'skip', text) : [];
}

function isTest(method: Node, annotations: Node[]): boolean {
  if (annotations.some((annotation) => TEST_ANNOTATION.test(fieldText(annotation, 'name')))) return true;
  // JUnit 3 goes by name.
  return (
    fieldText(method, 'name').startsWith('test') &&
    /TestCase\b/.test(fieldText(method.parent()?.parent(), 'superclass'))
  );
}

function toTest(node: Node): TestNode[] {
  const isSuite = kindOf(node) === 'class_declaration';
  const annotations = annotationsOf(node);
  if (!isSuite && !isTest(node, annotations)) return [];
  return [
    {
      name: fieldText(node, 'name'),
      isSuite,
      node,
      body: field(node, 'body'),
      marks: annotations.flatMap(annotationMarks),
    },
  ];
}

/** Java's grammar has the object, the name and the arguments side by side. */
function toCall(code: Code): Code {
  const [list, method, object] = code.parts.toReversed() as [Code, Code, Code?];
  const callee: Code = object ? { ...method, kind: 'member', parts: [object] } : method;
  return { ...code, kind: 'call', parts: [callee, ...list.parts] };
}

export const java: Language = {
  id: 'java',
  grammar: () => 'java',
  commentKinds: ['line_comment', 'block_comment'],
  importKinds: ['import_declaration'],
  declarationKinds: [
    'class_declaration',
    'interface_declaration',
    'enum_declaration',
    'record_declaration',
    'enum_constant',
    'method_declaration',
    'variable_declarator',
  ],
  bindingKinds: ['variable_declarator'],
  functionKinds: ['method_declaration', 'constructor_declaration', 'lambda_expression'],
  shapes: {
    ...shapesOf({
      name: 'identifier type_identifier this class_literal generic_type scoped_type_identifier',
      string: 'string_literal character_literal',
      number: 'decimal_integer_literal hex_integer_literal decimal_floating_point_literal',
      constant: 'true false null_literal',
      list: 'array_initializer argument_list',
      member: 'field_access',
      call: 'object_creation_expression',
      binary: 'binary_expression instanceof_expression',
      unary: 'unary_expression',
      function: 'method_declaration constructor_declaration lambda_expression',
      block: 'program block constructor_body local_variable_declaration',
      assign: 'variable_declarator assignment_expression',
      if: 'if_statement ternary_expression',
      branch: 'for_statement enhanced_for_statement while_statement switch_block_statement_group switch_rule',
      try: 'try_statement try_with_resources_statement',
      catch: 'catch_clause',
      return: 'return_statement',
      throw: 'throw_statement',
      inner: 'expression_statement parenthesized_expression',
      none: 'type_arguments modifiers',
    }),
    method_invocation: toCall,
    cast_expression: lastPart,
    array_creation_expression: lastPart,
    assert_statement: (code) => callTo('assert', code),
  },
  findTests: (root) => findKinds(root, 'class_declaration', 'method_declaration').flatMap(toTest),
};
