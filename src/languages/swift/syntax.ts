import { lineFinder } from '../../core/lines.ts';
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
  spanOf,
  type TestNode,
} from '../language.ts';
import type { Code } from '../model/code.ts';
import {
  argument,
  blockOf,
  nameLike,
  negationOf,
  nullAtEnd,
  toAssignment,
  toClosure,
  toJump,
  withSuffix,
} from '../shapes.ts';

/** Swift Testing's `.disabled("why")`, `.disabled(if: …)` and `.enabled(if: …)`. */
function toMarks(attribute: Node): MarkNode[] {
  const [trait, condition] =
    /\.(disabled|enabled)\((?:\s*if: *([^,\n]*[^,\n)]))?/.exec(attribute.text())?.slice(1) ?? [];
  if (!trait) return [];
  return markIf(attribute, 'skip', trait === 'enabled' ? `!${condition}` : condition);
}

const DIRECTIVE = /^[ \t]*#(if|elseif|else|endif)\b(.*)/gm;

function opposite(condition: string): string {
  if (/&&|\|\|/.test(condition)) return `!(${condition})`;
  return condition.startsWith('!') ? condition.slice(1) : `!${condition}`;
}

/** For each line from which they hold, the conditions under which code is not compiled. */
function conditionsIn(text: string): [line: number, conditions: string[]][] {
  const [lineAt, open] = [lineFinder(text), [] as string[]];
  return Array.from(text.matchAll(DIRECTIVE), ({ 1: word, 2: rest = '', index }) => {
    const last = word === 'if' ? undefined : open.pop();
    if (word === 'else') open.push(opposite(last ?? ''));
    else if (word !== 'endif') open.push(opposite(rest.replace(/\/\/.*/, '').trim()));
    return [lineAt(index), [...open]];
  });
}

function findTests(root: Node, _path: string, text: string): TestNode[] {
  const conditions = conditionsIn(text);
  return findKinds(root, 'class_declaration', 'function_declaration')
    .flatMap(toTest)
    .map((test) => {
      const name = field(test.node, 'name');
      if (test.isSuite || !name || conditions.length === 0) return test;
      const [, open = []] = conditions.findLast(([line]) => line <= spanOf(name).line) ?? [];
      const gates = open.flatMap((each) => markIf(name, 'skip', each));
      return { ...test, marks: [...(test.marks ?? []), ...gates] };
    });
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
  const [pattern, value] = [head[0], head.at(-1)];
  const isCase = head.length === 2 && /^(if|guard) case \.\w+ *=/.test(code.text);
  if (!isCase || !pattern || !value) return { condition: value, branches };
  const expected: Code = { ...pattern, kind: 'other', text: `.${pattern.text}` };
  return { condition: { ...value, kind: 'binary', name: '==', parts: [value, expected] }, branches };
}

const LOOSEST_FIRST = ['||', '&&', '== != === !== < <= > >=', '??', '+ -', '* / %'].map((level) => level.split(' '));
const bindingOf = (operator: string): number => LOOSEST_FIRST.findIndex((level) => level.includes(operator));

/** The grammar reads `a > 1 && b` as `a > (1 && b)`, so operators are put back in their order here. */
function toOperation(code: Code, node: Node): Code {
  const [first, operator] = node.children().map((child) => child.text());
  const given =
    first === 'nil' ? [nullAtEnd({ ...code, end: code.start + 3, text: first }), ...code.parts] : code.parts;
  const [left, right = nullAtEnd(code)] = given;
  if (!left || !operator || bindingOf(operator) < 0) return code;
  const textOf = (start: number, end: number): string => code.text.slice(start - code.start, end - code.start);
  const join = (name: string, one: Code, other: Code): Code => ({
    ...code,
    kind: 'binary',
    name,
    parts: [one, other],
    end: other.end,
    text: textOf(code.start, other.end),
  });
  const inserted = (into: Code): Code => {
    const [inner, outer] = into.kind === 'binary' && !textOf(left.end, into.start).includes('(') ? into.parts : [];
    return inner && outer && bindingOf(into.name) <= bindingOf(operator)
      ? join(into.name, inserted(inner), outer)
      : join(operator.replace(/(?<=.=)=/, ''), left, into);
  };
  return { ...inserted(right), end: code.end, text: code.text };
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
      none: 'modifiers try_operator bang else throw_keyword catch_keyword value_binding_pattern type_annotation custom_operator',
    }),
    ...Object.fromEntries(
      'conjunction disjunction comparison equality infix nil_coalescing additive multiplicative'
        .split(' ')
        .map((kind) => [`${kind}_expression`, toOperation]),
    ),
    tuple_expression: (code) => (code.parts.length === 1 ? (code.parts[0] as Code) : { ...code, kind: 'list' }),
    value_argument: argument,
    call_expression: withSuffix,
    macro_invocation: toMacroCall,
    control_transfer_statement: toJump,
    property_declaration: toAssignment,
    lambda_literal: toClosure,
    if_statement: toIf,
    guard_statement: toGuard,
  },
  // The grammar takes no directive among the members of a type.
  parsable: (text) => text.replace(DIRECTIVE, (line) => ' '.repeat(line.length)),
  findTests,
};
