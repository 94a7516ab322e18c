import { field, fieldText, findKinds, kindOf, type Language, type Node, type TestNode } from './language.ts';

function toTest(definition: Node): TestNode[] {
  const name = fieldText(definition, 'name');
  const isSuite = kindOf(definition) === 'class_definition';
  if (!isSuite && !name.startsWith('test')) return [];
  const parent = definition.parent();
  const node = parent && kindOf(parent) === 'decorated_definition' ? parent : definition;
  const isLocal = definition.ancestors().some((ancestor) => kindOf(ancestor) === 'function_definition');
  const isFixture = node !== definition && /^\s*@[\w.]*fixture\b/m.test(node.text());
  return isLocal || (isFixture && !isSuite) ? [] : [{ name, isSuite, node, body: field(definition, 'body') }];
}

export const python: Language = {
  id: 'python',
  grammar: () => 'python',
  commentKinds: ['comment'],
  importKinds: ['import_statement', 'import_from_statement', 'future_import_statement'],
  declarationKinds: ['function_definition', 'class_definition', 'assignment'],
  functionKinds: ['function_definition', 'lambda'],
  findTests: (root) => findKinds(root, 'function_definition', 'class_definition').flatMap(toTest),
};
