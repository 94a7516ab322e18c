import { field, fieldText, findKinds, type Language, type Node, parts, type TestNode, unquote } from './language.ts';

const TEST_NAME = /^(Test|Fuzz|Example)($|[^a-z])/;

function toSubtest(call: Node): TestNode[] {
  const [title, callback] = parts(field(call, 'arguments'));
  const body = field(callback, 'body');
  return title && body ? [{ name: unquote(title.text()), isSuite: false, node: call, body }] : [];
}

function toTests(node: Node): TestNode[] {
  const name = fieldText(node, 'name');
  if (!TEST_NAME.test(name) || name === 'TestMain') return [];
  const runs = node.findAll({
    rule: { kind: 'call_expression', has: { field: 'function', regex: String.raw`^\w+\.Run$` } },
  });
  return [{ name, isSuite: false, node, body: field(node, 'body') }, ...runs.flatMap(toSubtest)];
}

export const go: Language = {
  id: 'go',
  grammar: () => 'go',
  commentKinds: ['comment'],
  importKinds: ['import_declaration'],
  declarationKinds: [
    'function_declaration',
    'method_declaration',
    'type_spec',
    'field_declaration',
    'const_spec',
    'var_spec',
  ],
  functionKinds: ['function_declaration', 'method_declaration', 'func_literal'],
  findTests: (root) => findKinds(root, 'function_declaration', 'method_declaration').flatMap(toTests),
};
