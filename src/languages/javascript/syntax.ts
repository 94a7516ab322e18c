import {
  anyKind,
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
const IS_DECLARER = new RegExp(DECLARER);
const MAY_ALIAS = /[=?:]\s*\(?[xf]?(describe|suite|context|it|test)\b(?!\s*[(:]|\.each)|\b(describe|it|test) as \w/;
const DEEPEST_ALIAS = 4;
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

/** What declares a test or a suite, and the marks that come with it. */
interface Declarer {
  names: string[];
  marks(at: Node): MarkNode[];
}

/** Also through `ci ? describe.skip : describe`, and through a name that stands for one. */
function declarerOf(written: Node | undefined, aliases: ReadonlyMap<string, Node>, depth = 0): Declarer | undefined {
  const node = kindOf(written) === 'parenthesized_expression' ? parts(written)[0] : written;
  if (!node || depth > DEEPEST_ALIAS) return undefined;
  // As in `const itIf = (holds) => (holds ? it : it.skip)`.
  if (kindOf(node) === 'arrow_function') return declarerOf(field(node, 'body'), aliases, depth + 1);
  if (kindOf(node) === 'ternary_expression') {
    const [then, otherwise] = ['consequence', 'alternative'].map((name) =>
      declarerOf(field(node, name), aliases, depth + 1),
    );
    const condition = fieldText(node, 'condition');
    const under = (side: Declarer | undefined, when: string, at: Node): MarkNode[] =>
      side?.marks(at).flatMap(({ effect }) => markIf(at, effect, when)) ?? [];
    const either = then ?? otherwise;
    return (
      either && {
        names: either.names,
        marks: (at) => [...under(then, condition, at), ...under(otherwise, `!${condition}`, at)],
      }
    );
  }
  const names = namesInChain(node);
  const own = (at: Node): MarkNode[] =>
    /\.|^[xf]/.test(names.join('.')) ? chainMarks(node, names).map((mark) => ({ ...mark, node: at })) : [];
  if (IS_DECLARER.test(node.text())) return { names, marks: own };
  const inner = declarerOf(aliases.get(names[0] ?? ''), aliases, depth + 1);
  return inner && { names: [...inner.names, ...names.slice(1)], marks: (at) => [...inner.marks(at), ...own(at)] };
}

function aliasesIn(root: Node): Map<string, Node> {
  if (!MAY_ALIAS.test(root.text())) return new Map();
  const found = root.findAll({
    rule: { ...anyKind(['variable_declarator', 'import_specifier']), regex: '^\\w+(\\s+as\\s|\\s*=[^{]*$)' },
  });
  const entries = found.flatMap((node): [string, Node][] => {
    const [name, value] = field(node, 'alias')
      ? [field(node, 'alias'), field(node, 'name')]
      : [field(node, 'name'), field(node, 'value')];
    return name && value && /\b[xf]?(describe|suite|context|it|test)\b/.test(value.text())
      ? [[name.text(), value]]
      : [];
  });
  return new Map(entries);
}

function findTests(root: Node): TestNode[] {
  const aliases = aliasesIn(root);
  const regex = [
    DECLARER,
    String.raw`^\([^{]*\?[^{]*\b(describe|it|test)\b`,
    ...[...aliases.keys()].map((name) => String.raw`^${name}\b`),
  ].join('|');
  return root.findAll({ rule: { kind: 'call_expression', regex } }).flatMap((call) => toTest(call, aliases));
}

function toTest(call: Node, aliases: ReadonlyMap<string, Node>): TestNode[] {
  const callee = field(call, 'function');
  const declarer = declarerOf(callee, aliases);
  if (!callee || !declarer) return [];
  const { names } = declarer;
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
      marks: [...declarer.marks(callee), ...(options ? optionMarks(options) : [])],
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
  bindingKinds: ['variable_declarator', 'assignment_expression'],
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
  findTests,
};
