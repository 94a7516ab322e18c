import {
  field,
  fieldText,
  findKinds,
  kindOf,
  type Language,
  type MarkNode,
  markIf,
  type Node,
  shapesOf,
  type TestNode,
} from '../language.ts';

const TEST_ATTRIBUTE = /^#\[\s*(\w+::)*(test|rstest|test_case|quickcheck|proptest|wasm_bindgen_test)\b/;
const ONLY_IN_TESTS = /^#\[\s*cfg\s*\(\s*(all\s*\((?:[^()]|\([^()]*\))*?)?\btest\b/;

function attributesOf(item: Node): Node[] {
  const attributes: Node[] = [];
  for (let node = item.prev(); node && /^attribute_item$|comment$/.test(kindOf(node)); node = node.prev()) {
    if (kindOf(node) === 'attribute_item') attributes.unshift(node);
  }
  return attributes;
}

/** The items that carry a matching attribute. Starting from the attributes skips the many functions that have none. */
function itemsWith(root: Node, ...patterns: RegExp[]): Node[] {
  const items = new Map<number, Node>();
  for (const attribute of findKinds(root, 'attribute_item')) {
    if (!patterns.some((pattern) => pattern.test(attribute.text()))) continue;
    let item = attribute.next();
    while (item && /^attribute_item$|comment$/.test(kindOf(item))) item = item.next();
    if (item) items.set(item.id(), item);
  }
  return [...items.values()];
}

function toMarks(attribute: Node): MarkNode[] {
  const text = attribute.text().replace(/\s+/g, ' ');
  if (/^#\[ ?ignore\b/.test(text)) return markIf(attribute, 'skip');
  if (/^#\[ ?should_panic\b/.test(text)) return markIf(attribute, 'expected-panic', 'it panics');
  const ignoredIf = /^#\[ ?cfg_attr ?\((.*), ?ignore\b/.exec(text)?.[1];
  if (ignoredIf) return markIf(attribute, 'skip', /^(all\(\)|test)$/.test(ignoredIf) ? undefined : ignoredIf);
  const builtIf = /^#!?\[ ?cfg ?\((.*)\) ?\]$/.exec(text)?.[1]?.trim();
  if (!builtIf || builtIf === 'test') return [];
  const isNever = /^(all\(test, ?)?(any\(\)|false|never|ignore|disabled|not\(test\))\)?$/i.test(builtIf);
  return markIf(attribute, 'skip', isNever ? undefined : `not(${builtIf})`);
}

function toTest(node: Node): TestNode {
  const prelude = attributesOf(node);
  return {
    name: fieldText(node, 'name'),
    isSuite: kindOf(node) === 'mod_item',
    node,
    prelude,
    marks: prelude.flatMap(toMarks),
    body: field(node, 'body'),
  };
}

export const rust: Language = {
  id: 'rust',
  grammar: () => 'rust',
  commentKinds: ['line_comment', 'block_comment'],
  importKinds: ['use_declaration'],
  declarationKinds: [
    'function_item',
    'function_signature_item',
    'struct_item',
    'enum_item',
    'enum_variant',
    'trait_item',
    'type_item',
    'const_item',
    'static_item',
    'mod_item',
    'field_declaration',
    'macro_definition',
  ],
  bindingKinds: ['const_item', 'static_item'],
  functionKinds: ['function_item', 'closure_expression'],
  findTests: (root) => [...findKinds(root, 'mod_item'), ...itemsWith(root, TEST_ATTRIBUTE)].map(toTest),
  findFileMarks: (root, text) =>
    text.includes('#![cfg(')
      ? root
          .children()
          .filter((node) => kindOf(node) === 'inner_attribute_item')
          .flatMap(toMarks)
      : [],
  shapes: shapesOf({
    name: 'identifier field_identifier scoped_identifier self',
    string: 'string_literal raw_string_literal char_literal',
    number: 'integer_literal float_literal',
    constant: 'boolean_literal',
    list: 'arguments array_expression tuple_expression unit_expression field_initializer_list struct_expression',
    member: 'field_expression',
    call: 'call_expression',
    named: 'field_initializer',
    binary: 'binary_expression',
    unary: 'unary_expression',
    function: 'function_item closure_expression',
    block: 'source_file block',
    assign: 'let_declaration assignment_expression',
    if: 'if_expression',
    branch: 'for_expression while_expression match_arm',
    return: 'return_expression',
    inner:
      'expression_statement parenthesized_expression reference_expression await_expression try_expression generic_function else_clause unsafe_block',
    none: 'mutable_specifier attribute_item type_identifier empty_statement',
  }),
  findInlineTests: (root) =>
    itemsWith(root, ONLY_IN_TESTS, TEST_ATTRIBUTE).map((item) => [...attributesOf(item), item]),
};
