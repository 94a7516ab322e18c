import { annotationMarks, TEST_ANNOTATION } from '../java/syntax.ts';
import {
  findKinds,
  kindOf,
  type Language,
  markIf,
  type Node,
  parts,
  shapesOf,
  type TestNode,
  unquote,
} from '../language.ts';
import type { Code } from '../model/code.ts';
import {
  argument,
  blockOf,
  negationOf,
  nullAtEnd,
  toAssignment,
  toClosure,
  toJump,
  withNull,
  withSuffix,
} from '../shapes.ts';

const KOTEST =
  /^(x?)(?:(describe|context|[gG]iven|[wW]hen|feature)|it|test|should|[tT]hen|scenario)\s*\(\s*"(.*?)"|^"(.*?)"/;

const partOf = (node: Node | undefined, kind: RegExp): Node | undefined =>
  parts(node).find((part) => kind.test(kindOf(part)));

function nameOf(node: Node): string | undefined {
  const holder = partOf(node, /^variable_declaration$/) ?? node;
  return partOf(holder, /^(simple|type)_identifier$/)
    ?.text()
    .replaceAll('`', '');
}

const blockIn = (call: Node | undefined): Node | undefined =>
  partOf(partOf(partOf(parts(call).at(-1), /^annotated_lambda$/), /^lambda_literal$/), /^statements$/);

/** In `fun adds() = runTest { … }`, the block is the test. */
function bodyOf(declaration: Node): Node | undefined {
  const body = partOf(declaration, /^function_body$/);
  const [only] = parts(body);
  return (only && /^run(Test|Blocking\w*)\b/.test(only.text()) && blockIn(only)) || body;
}

function toDeclared(node: Node): TestNode[] {
  const isSuite = kindOf(node) !== 'function_declaration';
  const annotations = parts(partOf(node, /^modifiers$/));
  if (!isSuite && !annotations.some((each) => TEST_ANNOTATION.test(/^@([\w.]+)/.exec(each.text())?.[1] ?? '')))
    return [];
  return [{ name: nameOf(node) ?? '', isSuite, node, body: bodyOf(node), marks: annotations.flatMap(annotationMarks) }];
}

/** Kotest's `test("adds") { … }` and `"adds" { … }`. */
function toSpec(call: Node): TestNode[] {
  const [head] = parts(call);
  const [, disabled, suite, title, alone] = KOTEST.exec(head?.text() ?? '') ?? [];
  const [name, body] = [title ?? alone, blockIn(call)];
  if (!head || name === undefined || !body || kindOf(call.parent()) !== 'statements' || head.text().includes('{'))
    return [];
  const isOff = disabled || name.startsWith('!') || /\benabled *= *false/.test(head.text());
  const marks = isOff ? markIf(head, 'skip') : name.startsWith('f:') ? markIf(head, 'focus') : [];
  return [{ name: unquote(name).replace(/^(!|f:)/, ''), isSuite: suite !== undefined, node: call, body, marks }];
}

/** The grammar lets `!` reach over `&&` and `==`. */
function toPrefixed(code: Code): Code {
  const [operand] = code.parts;
  if (code.text[0] === '-' && operand?.kind === 'number')
    return { ...operand, text: code.text, name: `-${operand.name}` };
  if (code.text[0] !== '!' || !operand) return code;
  const [left, right] =
    operand.kind === 'binary' && operand.start === code.start + 1 && code.text[1] !== '(' ? operand.parts : [];
  return left && right ? { ...operand, parts: [negationOf(left), right] } : { ...code, kind: 'not' };
}

function toInfixCall(code: Code): Code {
  const [left, name, right = nullAtEnd(code)] = code.parts;
  return left && name ? { ...code, kind: 'call', parts: [{ ...name, kind: 'member', parts: [left] }, right] } : code;
}

function toFunction(code: Code): Code {
  const names = code.parts.find(({ text }) => text.startsWith('('))?.parts.map(({ text }) => /\w+/.exec(text)?.[0]);
  return { ...toClosure(code), name: names?.join(' ') ?? '' };
}

export const kotlin: Language = {
  id: 'kotlin',
  grammar: () => 'kotlin',
  commentKinds: ['line_comment', 'multiline_comment'],
  importKinds: ['import_header'],
  declarationKinds: [
    'class_declaration',
    'object_declaration',
    'function_declaration',
    'property_declaration',
    'enum_entry',
  ],
  bindingKinds: ['property_declaration'],
  functionKinds: ['function_declaration', 'lambda_literal'],
  nameOf,
  shapes: {
    ...shapesOf({
      name: 'simple_identifier user_type this_expression callable_reference',
      string: 'string_literal character_literal',
      number: 'integer_literal long_literal real_literal hex_literal',
      constant: 'boolean_literal',
      list: 'value_arguments',
      binary:
        'conjunction_expression disjunction_expression comparison_expression additive_expression multiplicative_expression check_expression',
      block: 'source_file statements function_body control_structure_body',
      assign: 'assignment',
      if: 'if_expression',
      branch: 'for_statement while_statement when_entry',
      try: 'try_expression',
      catch: 'catch_block',
      inner:
        'parenthesized_expression postfix_expression as_expression annotated_lambda navigation_suffix variable_declaration directly_assignable_expression when_condition',
      none: 'modifiers type_arguments binding_pattern_kind label',
    }),
    value_argument: argument,
    call_expression: (code) => {
      const call = withSuffix(code);
      return /^(list|set|array|map)Of$/.test(call.parts[0]?.name ?? '')
        ? { ...call, kind: 'list', parts: call.parts.slice(1) }
        : call;
    },
    navigation_expression: (code) => ({
      ...code,
      kind: 'member',
      name: code.parts[1]?.name ?? '',
      parts: code.parts.slice(0, 1),
    }),
    infix_expression: toInfixCall,
    equality_expression: withNull,
    prefix_expression: toPrefixed,
    jump_expression: toJump,
    property_declaration: toAssignment,
    function_declaration: toFunction,
    lambda_literal: toClosure,
    finally_block: (code) => blockOf(code, code.parts),
  },
  findTests: (root) => [
    ...findKinds(root, 'class_declaration', 'object_declaration', 'function_declaration').flatMap(toDeclared),
    ...(/Spec\s*\(/.test(root.text()) ? findKinds(root, 'call_expression').flatMap(toSpec) : []),
  ],
};
