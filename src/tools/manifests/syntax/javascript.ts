import { field, fieldText, findKinds, kindOf, type Node, parts, unquote } from '../../../languages/language.ts';
import { parse } from '../../../languages/parser.ts';
import type { Value } from './value.ts';

const LITERAL = /^(string|template_string|number|true|false|regex|unary_expression)$/;
const MOST_VALUES = 100_000;

/** What a settings module exports, as far as its literals tell. A call stands for its arguments. */
export function parseValue(text: string): Value {
  const root = parse('TypeScript', text);
  const [error] = findKinds(root, 'ERROR');
  if (error) throw new Error(`a syntax error on line ${error.range().start.line + 1}`);
  const constants = new Map(
    findKinds(root, 'variable_declarator').map((node) => [fieldText(node, 'name'), field(node, 'value')]),
  );
  let values = 0;
  const resolve = (name: string, line: number): Value => {
    const node = constants.get(name);
    // Out of the map while it is read, since a constant may mention itself.
    constants.delete(name);
    const value = node ? convert(node) : { line };
    constants.set(name, node);
    return value;
  };
  const entriesOf = (member: Node): [string, Value][] => {
    if (kindOf(member) === 'pair')
      return [[unquote(fieldText(member, 'key')), convert(field(member, 'value') ?? root)]];
    return [[kindOf(member) === 'shorthand_property_identifier' ? member.text() : '', convert(member)]];
  };
  const convert = (node: Node): Value => {
    if (++values > MOST_VALUES) throw new Error('too many values');
    const [kind, line] = [kindOf(node), node.range().start.line + 1];
    if (LITERAL.test(kind)) return { line, text: unquote(node.text()) };
    if (/^(shorthand_property_)?identifier$/.test(kind)) return resolve(node.text(), line);
    if (kind === 'object') return { line, entries: parts(node).flatMap(entriesOf) };
    if (/^(member_expression|lexical_declaration|variable_declaration|import_statement)$/.test(kind)) return { line };
    if (kind === 'call_expression' && fieldText(node, 'function') === 'globalIgnores')
      return { line, entries: [['ignores', convert(field(node, 'arguments') ?? root)]] };
    // The condition of `a ? b : c` is no part of the value.
    const items = parts(node)
      .slice(kind === 'ternary_expression' ? 1 : 0)
      .map(convert);
    return items.length === 1 && kind !== 'array' && items[0] ? items[0] : { line, items };
  };
  return convert(root);
}
