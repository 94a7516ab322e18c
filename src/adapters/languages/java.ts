import { field, fieldText, findKinds, kindOf, type Language, type Node, parts, type TestNode } from './language.ts';

const TEST_ANNOTATION = /^(\w+\.)*(Test|ParameterizedTest|RepeatedTest|TestFactory|TestTemplate|Property|Theory)$/;

function annotationsOf(declaration: Node): Node[] {
  return parts(parts(declaration).find((part) => kindOf(part) === 'modifiers'));
}

function isTest(method: Node): boolean {
  if (annotationsOf(method).some((annotation) => TEST_ANNOTATION.test(fieldText(annotation, 'name')))) return true;
  // JUnit 3 goes by name.
  return (
    fieldText(method, 'name').startsWith('test') &&
    /TestCase\b/.test(fieldText(method.parent()?.parent(), 'superclass'))
  );
}

function toTest(node: Node): TestNode[] {
  const isSuite = kindOf(node) === 'class_declaration';
  return isSuite || isTest(node) ? [{ name: fieldText(node, 'name'), isSuite, node, body: field(node, 'body') }] : [];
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
  functionKinds: ['method_declaration', 'constructor_declaration', 'lambda_expression'],
  findTests: (root) => findKinds(root, 'class_declaration', 'method_declaration').flatMap(toTest),
};
