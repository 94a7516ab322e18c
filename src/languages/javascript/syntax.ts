import {
  field,
  fieldText,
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

const SUITE = /^[xf]?(describe|suite|context)$/;
const DECLARER = String.raw`^(await\s+)?([xf]?(describe|suite|context|it|test|specify)|(t|tap|Deno|QUnit)\s*\.\s*test)\b`;
const NOT_A_TEST = /^((before|after)(Each|All)?|extend|use|step|configure|setTimeout|slow|info|expect|mock|scoped)$/;
const FUNCTION_KINDS = [
  'arrow_function',
  'function_expression',
  'function_declaration',
  'generator_function',
  'method_definition',
];

/** `test.each(rows).skip` gives test, each, skip. */
function namesInChain(node: Node | undefined): string[] {
  const kind = kindOf(node);
  if (kind === 'member_expression')
    return [...namesInChain(field(node, 'object')), field(node, 'property')?.text() ?? ''];
  if (kind === 'subscript_expression')
    return [...namesInChain(field(node, 'object')), unquote(fieldText(node, 'index'))];
  if (kind === 'call_expression') return namesInChain(field(node, 'function'));
  return [kind === 'identifier' ? (node?.text() ?? '') : ''];
}

function chainMarks(callee: Node, names: string[]): MarkNode[] {
  const [, gate, condition] = /\.(skipIf|runIf|if)\((.*?)\)(\.|$)/s.exec(callee.text()) ?? [];
  if (gate) return markIf(callee, 'skip', gate === 'skipIf' ? condition : `!${condition}`);
  return names.flatMap((name): MarkNode[] => {
    if (/^(skip|todo|fixme|ignore|x(it|test|describe|context|specify))$/.test(name)) return markIf(callee, 'skip');
    if (/^(fail|fails|failing)$/.test(name)) return markIf(callee, 'expected-failure');
    return /^(only|fit|fdescribe)$/.test(name) ? markIf(callee, 'focus') : [];
  });
}

const OPTION_EFFECTS = new Map<string, MarkNode['effect']>([
  ['skip', 'skip'],
  ['todo', 'expected-failure'],
  ['fails', 'expected-failure'],
  ['only', 'focus'],
]);

/** `test('adds', { skip: 'later' }, …)`. */
function optionMarks(options: Node): MarkNode[] {
  return parts(options).flatMap((pair) => {
    const effect = OPTION_EFFECTS.get(fieldText(pair, 'key') || pair.text());
    const value = field(pair, 'value') ?? pair;
    return effect ? markIf(pair, effect, /string/.test(kindOf(value)) ? undefined : value.text()) : [];
  });
}

function toTest(call: Node): TestNode[] {
  const callee = field(call, 'function');
  const names = namesInChain(callee);
  const [title, ...rest] = parts(field(call, 'arguments'));
  const kinds = rest.map(kindOf);
  const callback = rest[kinds.findIndex((kind) => FUNCTION_KINDS.includes(kind))];
  const options = rest[kinds.indexOf('object')];
  const hasTitle = /string/.test(kindOf(title));
  const isWholeCall = !/^(call|member)_expression$/.test(kindOf(call.parent()));
  if (!title || !isWholeCall || names.some((name) => NOT_A_TEST.test(name))) return [];
  if (!callback && !(hasTitle && (rest.length > 0 || /^(todo|skip)$/.test(names.at(-1) ?? '')))) return [];
  return [
    {
      name: unquote(title.text()),
      isSuite: names.some((name) => SUITE.test(name)),
      node: call,
      body: field(callback, 'body') ?? rest.at(-1),
      marks: [
        ...(callee && /\.|^[xf]/.test(names.join('.')) ? chainMarks(callee, names) : []),
        ...(options ? optionMarks(options) : []),
      ],
    },
  ];
}

export const javascript: Language = {
  id: 'javascript',
  // `<Type>value` is a cast in .ts and an element everywhere else.
  grammar: (path) => (/\.[cm]?ts$/.test(path) ? 'TypeScript' : 'Tsx'),
  commentKinds: ['comment'],
  importKinds: ['import_statement'],
  declarationKinds: [
    'function_declaration',
    'generator_function_declaration',
    'class_declaration',
    'abstract_class_declaration',
    'enum_declaration',
    'interface_declaration',
    'type_alias_declaration',
    'method_definition',
    'public_field_definition',
    'variable_declarator',
    'assignment_expression',
    'pair',
  ],
  functionKinds: FUNCTION_KINDS,
  shapes: shapesOf({
    name: 'identifier this property_identifier shorthand_property_identifier',
    string: 'string template_string regex',
    number: 'number',
    constant: 'true false null undefined',
    list: 'array object arguments',
    member: 'member_expression',
    call: 'call_expression new_expression',
    named: 'pair',
    binary: 'binary_expression',
    unary: 'unary_expression',
    function: FUNCTION_KINDS.join(' '),
    block: 'program statement_block lexical_declaration variable_declaration',
    assign: 'variable_declarator assignment_expression',
    if: 'if_statement ternary_expression',
    branch: 'for_statement for_in_statement while_statement switch_case switch_default',
    try: 'try_statement',
    catch: 'catch_clause',
    return: 'return_statement',
    throw: 'throw_statement',
    inner:
      'expression_statement parenthesized_expression await_expression as_expression satisfies_expression non_null_expression else_clause',
    none: 'type_annotation type_arguments optional_chain empty_statement',
  }),
  findTests: (root) => root.findAll({ rule: { kind: 'call_expression', regex: DECLARER } }).flatMap(toTest),
};
