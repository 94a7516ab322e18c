import { field, fieldText, findKinds, kindOf, type Language, type Node, type TestNode } from './language.ts';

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
  for (const attribute of root.findAll({ rule: { kind: 'attribute_item', regex: 'test|quickcheck' } })) {
    if (!patterns.some((pattern) => pattern.test(attribute.text()))) continue;
    let item = attribute.next();
    while (item && /^attribute_item$|comment$/.test(kindOf(item))) item = item.next();
    if (item) items.set(item.id(), item);
  }
  return [...items.values()];
}

function toTest(node: Node): TestNode {
  return {
    name: fieldText(node, 'name'),
    isSuite: kindOf(node) === 'mod_item',
    node,
    prelude: attributesOf(node),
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
  functionKinds: ['function_item', 'closure_expression'],
  findTests: (root) => [...findKinds(root, 'mod_item'), ...itemsWith(root, TEST_ATTRIBUTE)].map(toTest),
  findInlineTests: (root) =>
    itemsWith(root, ONLY_IN_TESTS, TEST_ATTRIBUTE).map((item) => [...attributesOf(item), item]),
};
