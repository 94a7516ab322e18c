import { field, kindOf, type Language, type Node, parts, type TestNode, unquote } from './language.ts';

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
  if (kind === 'call_expression') return namesInChain(field(node, 'function'));
  return [kind === 'identifier' ? (node?.text() ?? '') : ''];
}

function toTest(call: Node): TestNode[] {
  const callee = field(call, 'function');
  const names = namesInChain(callee);
  const [title, ...rest] = parts(field(call, 'arguments'));
  const callback = rest.find((argument) => FUNCTION_KINDS.includes(kindOf(argument)));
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
  findTests: (root) => root.findAll({ rule: { kind: 'call_expression', regex: DECLARER } }).flatMap(toTest),
};
