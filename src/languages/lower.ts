import { field, kindOf, type Language, type Node, parts, spanOf, unquote } from './language.ts';
import type { Code } from './model/code.ts';
import { wordsOf } from './model/source-text.ts';
import { parse } from './parser.ts';

const OPERATORS: Record<string, string> = { '===': '==', '!==': '!=', is: '==', 'is not': '!=', and: '&&', or: '||' };
/** Generated code can nest deeply enough to overflow the stack. */
const DEEPEST = 300;

interface Source {
  language: Language;
  /** The text that the nodes index, with comments blanked. */
  code: string;
}

function toBinary(whole: Code): Code {
  const [left, right, ...further] = whole.parts;
  if (!left || !right) return whole;
  const operator = whole.text
    .slice(left.end - whole.start, right.start - whole.start)
    .replace(/[\s\\()]+/g, ' ')
    .trim();
  const pair: Code = { ...whole, kind: 'binary', name: OPERATORS[operator] ?? operator, parts: [left, right] };
  // Python chains comparisons: `0 < x < 5`.
  if (further.length === 0) return pair;
  return { ...pair, name: '&&', parts: [pair, toBinary({ ...whole, parts: [right, ...further] })] };
}

function toUnary(whole: Code): Code {
  const [operand] = whole.parts;
  if (/^(!|not\b)/.test(whole.text)) return { ...whole, kind: 'not' };
  if (whole.text[0] === '-' && operand?.kind === 'number')
    return { ...whole, kind: 'number', name: `-${operand.name}`, parts: [] };
  return /^[&*]/.test(whole.text) && operand ? operand : whole;
}

/** Rust's grammar leaves a macro's arguments as bare tokens, so they are parsed again as those of a call. */
function lowerMacro(whole: Code, { language }: Source, depth: number): Code {
  const [, path = '', inside = ''] = /^([\w:]+)\s*!\s*[([{](.*)[)\]}]$/s.exec(whole.text) ?? [];
  const code = `fn f(){${path}(${inside})}`;
  const root = parse(language.grammar(''), code);
  const node = root.find({ rule: { kind: 'ERROR' } }) ? undefined : parts(field(root.child(0), 'body'))[0];
  const callee: Code = { ...whole, kind: 'name', name: path, text: path };
  const given = node ? lower(node, { language, code }, depth + 1).parts.slice(1) : [{ ...whole, text: inside }];
  const placed = (part: Code): Code => ({
    ...whole,
    kind: part.kind,
    name: part.name,
    text: part.text,
    parts: part.parts.map(placed),
  });
  const [kind, rest] = path === 'vec' ? (['list', []] as const) : (['call', [callee]] as const);
  return { ...whole, kind, parts: [...rest, ...given.map(placed)] };
}

function lowerAll(nodes: Node[], source: Source, depth: number): Code[] {
  const lowered: Code[] = [];
  for (const node of nodes) {
    const kind = kindOf(node);
    if (source.language.shapes[kind] !== 'none' && !kind.endsWith('comment'))
      lowered.push(lower(node, source, depth + 1, kind));
  }
  return lowered;
}

function lowerFunction(whole: Code, node: Node, source: Source, depth: number): Code {
  const list = field(node, 'parameters') ?? field(node, 'parameter');
  const beside = parts(list ? undefined : node).filter((part) => kindOf(part) === 'parameter');
  const written = kindOf(list) === 'identifier' && list ? [list] : [...parts(list), ...beside];
  const names = written.map(
    (parameter) => wordsOf((field(parameter, 'name') ?? field(parameter, 'pattern') ?? parameter).text())[0],
  );
  const body = field(node, 'body');
  return { ...whole, kind: 'function', name: names.join(' '), parts: lowerAll(body ? [body] : [], source, depth) };
}

/** Turns a node and all below it into the common form. */
export function lower(node: Node, source: Source, depth: number = 0, kind: string = kindOf(node)): Code {
  const { start, end, line, endLine } = spanOf(node);
  const text = source.code.slice(start, end);
  const whole: Code = { kind: 'other', name: '', parts: [], text, start, end, line, endLine };
  const shape = source.language.shapes[kind] ?? 'other';
  if (depth > DEEPEST) return whole;
  if (shape === 'name' || shape === 'number') return { ...whole, kind: shape, name: text };
  if (shape === 'string') return { ...whole, kind: shape, name: unquote(text) };
  if (shape === 'constant')
    return { ...whole, kind: shape, name: /^(true|false)$/i.test(text) ? text.toLowerCase() : 'null' };
  if (shape === 'function') return lowerFunction(whole, node, source, depth);
  if (kind === 'macro_invocation' && source.language.id === 'rust') return lowerMacro(whole, source, depth);

  whole.parts = lowerAll(node.namedChildren(), source, depth);
  const [first, second] = whole.parts;
  const last = whole.parts.at(-1);
  if (typeof shape === 'function') return shape(whole, node);
  if (shape === 'block' || shape === 'list' || shape === 'return' || shape === 'throw')
    return { ...whole, kind: shape };
  if (!first || !last) return shape === 'inner' ? { ...whole, kind: 'block' } : whole;
  switch (shape) {
    case 'inner':
      return first;
    case 'binary':
      return toBinary(whole);
    case 'unary':
      return toUnary(whole);
    case 'member':
      return { ...whole, kind: shape, name: last.text, parts: [first] };
    case 'named':
      return { ...whole, kind: shape, name: first.name || first.text, parts: [last] };
    case 'call':
      // A tagged template, or Python's lone generator, is itself the argument.
      return {
        ...whole,
        kind: shape,
        parts: [first, ...(second?.kind === 'list' ? second.parts : whole.parts.slice(1))],
      };
    case 'assign':
      return second && /^[^=]*[^-+*/|&=]=/.test(text) ? { ...whole, kind: shape, parts: [first, last] } : whole;
    default:
      return { ...whole, kind: shape === 'none' ? 'other' : shape };
  }
}
