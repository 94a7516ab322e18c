import {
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
import { argument, lastPart, toAssignment } from '../shapes.ts';

const TEST_ATTRIBUTE = /^(\w+\.)*(\w*(Fact|Theory|Test|TestMethod)|TestCase|TestCaseSource|Property)(Attribute)?$/;

function attributesOf(declaration: Node): Node[] {
  return parts(declaration).flatMap((part) => (kindOf(part) === 'attribute_list' ? parts(part) : []));
}

function toMarks(attribute: Node): MarkNode[] {
  const [name, text] = [fieldText(attribute, 'name').replace(/^.*\.|Attribute$/g, ''), attribute.text()];
  if (/^(Ignore|Explicit|Skip)$/.test(name)) return markIf(attribute, 'skip');
  if (
    /^(Platform|OSCondition|(Windows|Linux|Mac|Unix)\w*(Fact|Theory)|SkipOn\w+)$/.test(name) ||
    /\bSkip(When|Unless) *=/.test(text)
  )
    return markIf(attribute, 'skip', text);
  return TEST_ATTRIBUTE.test(name) && /\b(Skip *= *(?!null)\S|Explicit *= *true)/.test(text)
    ? markIf(attribute, 'skip')
    : [];
}

/** Code under `#if` is not compiled without its symbol. */
function compiledIf(node: Node): MarkNode[] {
  const parent = node.parent();
  const condition = kindOf(parent) === 'preproc_if' ? field(parent, 'condition') : undefined;
  return condition ? markIf(condition, 'skip', condition.text() === 'false' ? undefined : `!${condition.text()}`) : [];
}

function toTest(node: Node): TestNode[] {
  const isSuite = kindOf(node) === 'class_declaration';
  const attributes = attributesOf(node);
  if (!isSuite && !attributes.some((attribute) => TEST_ATTRIBUTE.test(fieldText(attribute, 'name')))) return [];
  const marks = [...attributes.flatMap(toMarks), ...compiledIf(node)];
  return [{ name: fieldText(node, 'name'), isSuite, node, body: field(node, 'body'), marks }];
}

function toCreation(code: Code): Code {
  const [type, ...lists] = code.parts;
  return type ? { ...code, kind: 'call', parts: [type, ...lists.flatMap((list) => list.parts)] } : code;
}

export const csharp: Language = {
  id: 'csharp',
  grammar: () => 'csharp',
  commentKinds: ['comment'],
  importKinds: ['using_directive'],
  declarationKinds: [
    ...['class_declaration', 'interface_declaration', 'struct_declaration', 'record_declaration', 'enum_declaration'],
    ...['enum_member_declaration', 'method_declaration', 'property_declaration', 'variable_declarator'],
  ],
  bindingKinds: ['variable_declarator', 'property_declaration'],
  functionKinds: ['method_declaration', 'constructor_declaration', 'local_function_statement', 'lambda_expression'],
  shapes: {
    ...shapesOf({
      name: 'identifier qualified_name predefined_type typeof_expression',
      string:
        'string_literal verbatim_string_literal raw_string_literal interpolated_string_expression character_literal',
      number: 'integer_literal real_literal',
      constant: 'boolean_literal null_literal',
      list: 'argument_list initializer_expression element_binding_expression tuple_expression',
      call: 'invocation_expression',
      binary: 'binary_expression is_pattern_expression is_expression',
      unary: 'prefix_unary_expression',
      function: 'method_declaration constructor_declaration local_function_statement lambda_expression',
      block: 'compilation_unit block local_declaration_statement using_statement',
      assign: 'assignment_expression',
      if: 'if_statement conditional_expression',
      branch: 'for_statement foreach_statement while_statement switch_section switch_expression_arm',
      try: 'try_statement',
      catch: 'catch_clause',
      return: 'return_statement',
      throw: 'throw_statement throw_expression',
      inner:
        'expression_statement parenthesized_expression await_expression postfix_unary_expression generic_name constant_pattern member_binding_expression arrow_expression_clause',
      none: 'modifier attribute_list implicit_type',
    }),
    argument,
    variable_declarator: toAssignment,
    property_declaration: toAssignment,
    variable_declaration: (code) => ({
      ...code,
      kind: 'block',
      parts: code.parts.filter(({ kind }) => kind === 'assign'),
    }),
    cast_expression: lastPart,
    array_creation_expression: lastPart,
    implicit_array_creation_expression: lastPart,
    object_creation_expression: toCreation,
    member_access_expression: toMember,
    conditional_access_expression: toMember,
  },
  findTests: (root) => findKinds(root, 'class_declaration', 'method_declaration').flatMap(toTest),
};

/** The grammar has no node for `this`. */
function toMember(code: Code): Code {
  const [name, object] = code.parts.toReversed();
  return name && object ? { ...code, kind: 'member', name: name.name, parts: [object] } : (name ?? code);
}
