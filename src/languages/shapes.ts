import type { Code } from './model/code.ts';

// Shapes that several grammars need.

export const lastPart = (code: Code): Code => code.parts.at(-1) ?? code;

export const nameLike = (code: Code, name: string): Code => ({ ...code, kind: 'name', name, text: name, parts: [] });

export const blockOf = (code: Code, parts: Code[]): Code => ({ ...code, kind: 'block', parts });

export const negationOf = (condition: Code): Code => ({ ...condition, kind: 'not', parts: [condition] });

/** A value, perhaps with a name in front. */
export function argument(code: Code): Code {
  const [first, value] = code.parts;
  if (first && value) return { ...code, kind: 'named', name: first.name || first.text, parts: [value] };
  return first ?? { ...nameLike(code, 'null'), kind: 'constant' };
}

/** A declaration, if it gives a value. Its name is the last part before the `=`. */
export function toAssignment(code: Code): Code {
  const value = code.parts.at(-1);
  const sign = code.start + code.text.indexOf('=');
  const target = code.parts.findLast(({ end, kind }) => end <= sign && (kind === 'name' || kind === 'member'));
  return target && value && value.start > sign ? { ...code, kind: 'assign', parts: [target, value] } : code;
}

/** Each further branch becomes the `else` of the one before. */
export function nestBranches(code: Code): Code {
  const [condition, then, next, ...rest] = code.parts;
  const otherwise = next && rest.length > 0 ? nestBranches({ ...next, parts: [...next.parts, ...rest] }) : next;
  return { ...code, kind: 'if', parts: [condition, then, otherwise].filter((part) => part !== undefined) };
}

/** For grammars in which a call is a callee and a suffix, with the arguments and then a block. */
export function withSuffix(code: Code): Code {
  const [callee, suffix] = code.parts;
  if (!callee || !suffix) return code;
  const given = suffix.parts.flatMap((part) => (part.kind === 'list' ? part.parts : part));
  if (suffix.text.startsWith('[')) return { ...code, parts: [callee, ...given] };
  const isTrailing = callee.kind === 'call' && suffix.text.startsWith('{');
  return { ...code, kind: 'call', parts: [...(isTrailing ? callee.parts : [callee]), ...given] };
}

/** A block that is passed on, whose parameters come before its statements. */
export function toClosure(code: Code): Code {
  const body = code.parts.find(({ kind }) => kind === 'block');
  return { ...code, kind: 'function', name: '', parts: [body ?? blockOf(code, [])] };
}

/** For grammars with one kind of node for `return`, `throw`, `break` and `continue`. */
export function toJump(code: Code): Code {
  const [word] = /^(return|throw)\b/.exec(code.text) ?? [];
  return word === 'return' || word === 'throw' ? { ...code, kind: word } : code;
}

/** The `nil` or `null` with which some code ends, for grammars that have no node for it. */
export function nullAtEnd(code: Code): Code {
  const start = code.end - (code.text.endsWith('nil') ? 3 : 4);
  return { ...code, start, kind: 'constant', name: 'null', text: 'null', parts: [] };
}

/** A comparison, of which the second operand may be such a `null`. */
export function withNull(code: Code): Code {
  const [left, right = nullAtEnd(code)] = code.parts;
  return left
    ? {
        ...code,
        kind: 'binary',
        name: /!=/.test(code.text.slice(left.end - code.start, right.start - code.start)) ? '!=' : '==',
        parts: [left, right],
      }
    : code;
}
