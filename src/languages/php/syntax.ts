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
  unquote,
} from '../language.ts';
import type { Code } from '../model/code.ts';
import { argument, lastPart, nameLike, nestBranches, toAssignment } from '../shapes.ts';

/** The attributes of a declaration, and the comment above it, which older versions of PHPUnit read. */
function labelsOf(declaration: Node): Node[] {
  const above = declaration.prev();
  const attributes = parts(declaration).filter((part) => kindOf(part) === 'attribute_list');
  return [
    ...(above && kindOf(above) === 'comment' ? [above] : []),
    ...attributes.flatMap((list) => findKinds(list, 'attribute')),
  ];
}

function toMarks(label: Node): MarkNode[] {
  const requirement = /@requires .*|^Requires\w+.*/.exec(label.text())?.[0];
  return requirement ? markIf(label, 'skip', `not ${requirement}`) : [];
}

function toMethod(node: Node): TestNode[] {
  const [name, isSuite, labels] = [fieldText(node, 'name'), kindOf(node) === 'class_declaration', labelsOf(node)];
  const isMarked = name.startsWith('test') || labels.some((label) => /@test\b|^(.*\\)?Test$/.test(label.text()));
  const isHidden = parts(node).some((part) => /^(private|protected)$/.test(part.text()));
  if (!isSuite && (!isMarked || isHidden)) return [];
  return [{ name, isSuite, node, body: field(node, 'body'), marks: labels.flatMap(toMarks) }];
}

/** Pest: `it('adds', function () { … })->skip()`. */
function toPestTest(call: Node): TestNode[] {
  const declarer = fieldText(call, 'function');
  const [title, callback] = /^(it|test|describe)$/.test(declarer) ? parts(field(call, 'arguments')).flatMap(parts) : [];
  if (!title || !callback) return [];
  const marks: MarkNode[] = [];
  let node = call;
  for (let outer = node.parent(); outer && kindOf(outer) === 'member_call_expression'; outer = outer.parent()) {
    node = outer;
    const [name, first] = [field(outer, 'name') ?? outer, parts(field(outer, 'arguments'))[0]?.text()];
    if (/^(skip|todo)$/.test(name.text()))
      marks.push(...markIf(name, 'skip', /^['"]/.test(first ?? '') ? undefined : first));
    else if (/^(skip|only)On/.test(name.text())) marks.push(...markIf(name, 'skip', name.text()));
    else if (name.text() === 'only') marks.push(...markIf(name, 'focus'));
  }
  return [
    { name: unquote(title.text()), isSuite: declarer === 'describe', node, body: field(callback, 'body'), marks },
  ];
}

function toMethodCall(code: Code): Code {
  const [object, method, list] = code.parts;
  if (!object || !method) return code;
  return { ...code, kind: 'call', parts: [{ ...method, kind: 'member', parts: [object] }, ...(list?.parts ?? [])] };
}

export const php: Language = {
  id: 'php',
  grammar: () => 'php',
  commentKinds: ['comment'],
  importKinds: ['namespace_use_declaration'],
  declarationKinds: [
    'class_declaration',
    'interface_declaration',
    'trait_declaration',
    'enum_declaration',
    'enum_case',
    'function_definition',
    'method_declaration',
  ],
  bindingKinds: ['const_element', 'assignment_expression'],
  functionKinds: ['function_definition', 'method_declaration', 'anonymous_function', 'arrow_function'],
  shapes: {
    ...shapesOf({
      name: 'name relative_scope',
      string: 'string encapsed_string heredoc nowdoc',
      number: 'integer float',
      constant: 'boolean null',
      list: 'arguments array_creation_expression',
      member: 'member_access_expression nullsafe_member_access_expression class_constant_access_expression',
      call: 'function_call_expression object_creation_expression',
      binary: 'binary_expression',
      unary: 'unary_op_expression',
      function: 'function_definition method_declaration anonymous_function arrow_function',
      block: 'program compound_statement',
      assign: 'assignment_expression',
      if: 'else_if_clause conditional_expression',
      branch:
        'for_statement foreach_statement while_statement case_statement default_statement match_conditional_expression',
      try: 'try_statement',
      catch: 'catch_clause',
      return: 'return_statement',
      throw: 'throw_expression',
      inner: 'expression_statement parenthesized_expression else_clause error_suppression_expression',
    }),
    variable_name: (code) => nameLike(code, code.text),
    qualified_name: lastPart,
    cast_expression: lastPart,
    argument,
    array_element_initializer: argument,
    const_element: toAssignment,
    if_statement: nestBranches,
    member_call_expression: toMethodCall,
    nullsafe_member_call_expression: toMethodCall,
    scoped_call_expression: toMethodCall,
    exit_statement: (code) => callTo('exit', code),
  },
  findTests: (root) => [
    ...findKinds(root, 'class_declaration', 'method_declaration').flatMap(toMethod),
    ...findKinds(root, 'function_call_expression').flatMap(toPestTest),
  ],
};
