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
} from '../language.ts';
import type { Code } from '../model/code.ts';
import {
  argument,
  blockOf,
  nameLike,
  negationOf,
  toAssignment,
  toClosure,
  toJump,
  withNull,
  withSuffix,
} from '../shapes.ts';

/** Swift Testing's `.disabled("why")`, `.disabled(if: …)` and `.enabled(if: …)`. */
function toMarks(attribute: Node): MarkNode[] {
  const [trait, condition] =
    /\.(disabled|enabled)\((?:\s*if: *([^,\n]*[^,\n)]))?/.exec(attribute.text())?.slice(1) ?? [];
  if (!trait) return [];
  return markIf(attribute, 'skip', trait === 'enabled' ? `!${condition}` : condition);
}

function toTest(node: Node): TestNode[] {
  const [name, isSuite] = [fieldText(node, 'name'), kindOf(node) === 'class_declaration'];
  const modifiers = parts(parts(node).find((part) => kindOf(part) === 'modifiers'));
  const has = (pattern: RegExp): boolean => modifiers.some((modifier) => pattern.test(modifier.text()));
  const takesNothing = !parts(node).some((part) => kindOf(part) === 'parameter');
  const isXcTest = name.startsWith('test') && takesNothing && !has(/^((file)?private|static)$/);
  if (!isSuite && !isXcTest && !has(/^@Test\b/)) return [];
  return [{ name, isSuite, node, body: field(node, 'body'), marks: modifiers.flatMap(toMarks) }];
}

/** `if let x = y` and `a, b` have several parts before the first block. */
function headOf(code: Code): { condition?: Code; branches: Code[] } {
  const at = code.parts.findIndex(({ kind }) => kind === 'block' || kind === 'if');
  const [head, branches] = at < 0 ? [code.parts, []] : [code.parts.slice(0, at), code.parts.slice(at)];
  return { condition: head.at(-1), branches };
}

function toIf(code: Code, node: Node): Code {
  const { condition, branches } = headOf(code);
  const elseAt =
    parts(node)
      .find((part) => kindOf(part) === 'else')
      ?.range().start.index ?? Infinity;
  const then = branches.find(({ start }) => start < elseAt) ?? blockOf(code, []);
  return condition
    ? { ...code, kind: 'if', parts: [condition, then, ...branches.filter(({ start }) => start > elseAt)] }
    : code;
}

function toGuard(code: Code): Code {
  const { condition, branches } = headOf(code);
  return condition ? { ...code, kind: 'if', parts: [negationOf(condition), ...branches] } : code;
}

/** `#expect(a == b)` and `#require(a)` are assertions like any other. */
function toMacroCall(code: Code): Code {
  const call = withSuffix(code);
  const [callee, first, ...rest] = call.parts;
  if (!callee || !first || !/^(expect|require)$/.test(callee.name)) return call;
  const isThrow = first.kind === 'named' && first.name === 'throws';
  return {
    ...call,
    parts: [nameLike(callee, isThrow ? 'assertThrows' : 'assert'), ...(isThrow ? first.parts : [first]), ...rest],
  };
}

export const swift: Language = {
  id: 'swift',
  grammar: () => 'swift',
  commentKinds: ['comment', 'multiline_comment'],
  importKinds: ['import_declaration'],
  declarationKinds: [
    'class_declaration',
    'protocol_declaration',
    'function_declaration',
    'property_declaration',
    'enum_entry',
  ],
  bindingKinds: ['property_declaration'],
  functionKinds: ['function_declaration', 'lambda_literal'],
  shapes: {
    ...shapesOf({
      name: 'simple_identifier self_expression value_argument_label',
      string: 'line_string_literal multi_line_string_literal raw_string_literal',
      number: 'integer_literal real_literal hex_literal',
      constant: 'boolean_literal',
      list: 'value_arguments array_literal dictionary_literal',
      member: 'navigation_expression',
      binary:
        'conjunction_expression disjunction_expression comparison_expression additive_expression multiplicative_expression',
      unary: 'prefix_expression',
      function: 'function_declaration',
      block: 'source_file statements function_body',
      assign: 'assignment',
      if: 'ternary_expression',
      branch: 'for_statement while_statement switch_entry',
      try: 'do_statement',
      catch: 'catch_block',
      inner:
        'try_expression await_expression postfix_expression as_expression navigation_suffix pattern directly_assignable_expression',
      none: 'modifiers try_operator bang else throw_keyword catch_keyword value_binding_pattern type_annotation',
    }),
    tuple_expression: (code) => (code.parts.length === 1 ? (code.parts[0] as Code) : { ...code, kind: 'list' }),
    value_argument: argument,
    call_expression: withSuffix,
    macro_invocation: toMacroCall,
    equality_expression: withNull,
    control_transfer_statement: toJump,
    property_declaration: toAssignment,
    lambda_literal: toClosure,
    if_statement: toIf,
    guard_statement: toGuard,
  },
  findTests: (root) => findKinds(root, 'class_declaration', 'function_declaration').flatMap(toTest),
};
