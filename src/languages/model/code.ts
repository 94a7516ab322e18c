import { type Span, tokensOf } from './source-text.ts';

/**
 * A piece of syntax, in the same terms for every language.
 *
 * | kind | name | parts |
 * |---|---|---|
 * | name, string, number, constant | its value; a constant is true, false or null | |
 * | member | the member | the object |
 * | call | | the callee, then the arguments |
 * | named | a keyword argument's or a property's key | the value |
 * | binary | the operator, spelt as in C | both sides |
 * | assign | | the target, the value |
 * | if | | the condition, then one or two branches |
 * | try | | the body, then each `catch` and what always follows |
 * | function | its parameters, with spaces between | the body |
 *
 * A `branch` is anything else that may not run, such as a loop or a case.
 */
export interface Code extends Span {
  kind: CodeKind;
  name: string;
  parts: Code[];
  /** As written, without comments. */
  text: string;
}

export type CodeKind =
  | ('name' | 'string' | 'number' | 'constant' | 'list' | 'member' | 'call' | 'named' | 'binary' | 'not' | 'function')
  | ('block' | 'assign' | 'if' | 'branch' | 'try' | 'catch' | 'return' | 'throw' | 'other');

export function everyPart(code: Code, found: Code[] = []): Code[] {
  found.push(code);
  for (const part of code.parts) everyPart(part, found);
  return found;
}

export function statementsOf(code: Code | undefined): Code[] {
  return code?.kind === 'block' ? code.parts.flatMap(statementsOf) : code ? [code] : [];
}

/** `expect(x).not.toBe(1)` gives expect, not, toBe. */
export function namesInChain(code: Code | undefined): string[] {
  if (code?.kind === 'name') return code.name.split('::');
  if (code?.kind === 'member') return [...namesInChain(code.parts[0]), code.name];
  return code?.kind === 'call' ? namesInChain(code.parts[0]) : [''];
}

/** The dotted name of what is called, or nothing for what is not a call. */
export function calleeOf(code: Code | undefined): string {
  return code?.kind === 'call' ? namesInChain(code).join('.') : '';
}

export function isLiteral(code: Code): boolean {
  if (code.kind === 'list' || code.kind === 'named') return code.parts.every(isLiteral);
  return code.kind === 'string' || code.kind === 'number' || code.kind === 'constant';
}

export function numberOf(code: Code | undefined): number | undefined {
  const digits = code?.kind === 'number' ? code.name.replaceAll('_', '') : 'none';
  const value = Number(/^0x/i.test(digits) ? digits : digits.replace(/([fiu](\d+|size)|[lfdnm])$/i, ''));
  return Number.isNaN(value) ? undefined : value;
}

/** What a condition comes to whatever the input, if that is plain. */
export function constantTruth(code: Code | undefined): boolean | undefined {
  if (code?.kind === 'constant') return code.name === 'true';
  if (code?.kind === 'number') return numberOf(code) !== 0;
  if (code?.kind === 'string') return code.name !== '';
  if (code?.kind !== 'not' && code?.kind !== 'binary') return undefined;
  const [left, right] = code.parts.map(constantTruth);
  if (code.kind === 'not') return left === undefined ? undefined : !left;
  if (code.name === '||' && (left || right)) return true;
  return code.name === '&&' && (left === false || right === false) ? false : undefined;
}

const SIZE = /^(length|len|size|count)$/i;

/** One spelling for code that means the same. `meaningOf` may replace a variable by what it holds. */
export function spell(code: Code, meaningOf: (name: string) => string | undefined = () => undefined): string {
  const inner = (parts: Code[]): string => parts.map((part) => spell(part, meaningOf)).join(', ');
  const [first, ...rest] = code.parts;
  switch (code.kind) {
    case 'name':
      return meaningOf(code.name) ?? code.name;
    case 'string':
      return JSON.stringify(code.name);
    case 'number':
      return String(numberOf(code) ?? code.name);
    case 'constant':
      return code.name;
    case 'member':
      return SIZE.test(code.name) ? `len(${inner(code.parts)})` : `${inner(code.parts)}.${code.name}`;
    case 'call':
      if (first?.kind === 'member' && SIZE.test(first.name) && rest.length === 0) return inner([first]);
      return `${inner(code.parts.slice(0, 1))}(${inner(rest)})`;
    case 'named':
      return `${code.name}: ${inner(code.parts)}`;
    case 'list':
      return `[${inner(code.parts)}]`;
    case 'binary':
      return code.parts.map((part) => spell(part, meaningOf)).join(` ${code.name} `);
    case 'not':
      return `!${inner(code.parts)}`;
    default:
      return tokensOf(code.text)
        .join(' ')
        .replace(/ (?=\W)|(?<=\W) /g, '');
  }
}

const LOGS =
  /(^|\.)(log|logf|print|println|printf|eprintln|puts|writeline|info|debug|warn|warning|error_log|dbg)$|^console\.error$/i;

export const isLog = (call: Code): boolean => LOGS.test(calleeOf(call));
