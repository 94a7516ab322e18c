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
  unquote,
} from '../language.ts';
import type { Code } from '../model/code.ts';

const TEST_NAME = /^(Test|Fuzz|Example)($|[^a-z])/;

function toSubtest(call: Node): TestNode[] {
  const [title, callback] = parts(field(call, 'arguments'));
  const body = kindOf(callback) === 'func_literal' ? field(callback, 'body') : undefined;
  return title && body ? [{ name: unquote(title.text()), isSuite: false, node: call, body }] : [];
}

function toTest(node: Node): TestNode[] {
  const name = fieldText(node, 'name');
  if (!TEST_NAME.test(name) || name === 'TestMain') return [];
  const calls = node.text().includes('.Run(') ? findKinds(node, 'call_expression') : [];
  const runs = calls.filter((call) => /^\w+\.Run$/.test(fieldText(call, 'function')));
  return [{ name, isSuite: false, node, body: field(node, 'body') }, ...runs.flatMap(toSubtest)];
}

function buildConstraints(root: Node, text: string): MarkNode[] {
  if (!text.includes('//go:build')) return [];
  return findKinds(root, 'comment').flatMap((comment) => {
    const tags = /^\/\/go:build (.*)/.exec(comment.text())?.[1]?.trim();
    return tags ? markIf(comment, 'skip', /^(ignore|never|skip|disabled)$/.test(tags) ? undefined : tags) : [];
  });
}

/** `if got := f(); got != want` is two statements. */
function liftInitializer(code: Code, node: Node): Code {
  const [first, ...rest] = code.parts;
  if (!first || !field(node, 'initializer')) return { ...code, kind: 'if' };
  return { ...code, kind: 'block', parts: [first, { ...code, kind: 'if', parts: rest }] };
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
  bindingKinds: ['const_spec', 'var_spec'],
  functionKinds: ['function_declaration', 'method_declaration', 'func_literal'],
  shapes: {
    ...shapesOf({
      name: 'identifier field_identifier',
      string: 'interpreted_string_literal raw_string_literal rune_literal',
      number: 'int_literal float_literal',
      constant: 'true false nil',
      list: 'literal_value argument_list',
      member: 'selector_expression',
      call: 'call_expression',
      named: 'keyed_element',
      binary: 'binary_expression',
      unary: 'unary_expression',
      function: 'function_declaration method_declaration func_literal',
      block: 'source_file block statement_list var_declaration const_declaration',
      assign: 'short_var_declaration assignment_statement var_spec const_spec',
      branch: 'for_statement expression_case type_case communication_case default_case',
      return: 'return_statement',
      inner: 'expression_statement parenthesized_expression literal_element',
      none: 'type_arguments',
    }),
    if_statement: liftInitializer,
    composite_literal: (code) => ({ ...code, kind: 'list', parts: code.parts.at(-1)?.parts ?? [] }),
    expression_list: (code) => (code.parts.length === 1 ? (code.parts[0] as Code) : { ...code, kind: 'list' }),
  },
  findTests: (root) => findKinds(root, 'function_declaration', 'method_declaration').flatMap(toTest),
  findFileMarks: buildConstraints,
};
