import { type Code, calleeOf, constantTruth, isLiteral, numberOf, spell } from './model/code.ts';
import { type Claim, keyOf, type Statement } from './model/test-body.ts';

const OPPOSITE: Record<string, string> = {
  '==': '!=',
  '!=': '==',
  '<': '>=',
  '>=': '<',
  '>': '<=',
  '<=': '>',
  in: 'not in',
  'not in': 'in',
};
const MIRRORED: Record<string, string> = { '<': '>', '>': '<', '<=': '>=', '>=': '<=' };
const EXPECTED_NAME = /^(\w+\.)?(want|exp(ect)?(ed)?(?![a-z]))/i;
const ERROR_NAME = /(^|\.)(err|error|e)$|Err$/;
const CONVERSION = /^(u?int\d*|float\d*|string|str|\w+\.valueOf|String\.from)$/;
const LONGEST_MEANING = 300;

/** Reads conditions as claims, knowing what the test's variables hold at that point. */
export class ClaimReader {
  readonly #literals = new Map<string, Code>();
  readonly #meanings = new Map<string, string>();
  readonly #outer: (name: string) => Code | undefined;

  /** `outer` gives the value of a constant around the test. */
  constructor(outer: (name: string) => Code | undefined) {
    this.#outer = outer;
  }

  learn(target: Code, value: Code): void {
    const names = target.kind === 'list' ? target.parts : [target];
    const meaning = this.#meaningOf(value);
    for (const [index, { name }] of names.entries()) {
      this.#literals.delete(name);
      this.#meanings.delete(name);
      if (isLiteral(value) && names.length === 1) this.#literals.set(name, value);
      else if (meaning.length < LONGEST_MEANING) this.#meanings.set(name, index > 0 ? `${meaning}[${index}]` : meaning);
    }
  }

  /** An expected value. A subject is never replaced by a literal, since it may be a counter that has moved on. */
  valueOf(code: Code | undefined): string {
    return code ? spell(this.#literal(code)) : '';
  }

  about(subject: Code, claim: Claim, wrap: (spelt: string) => string = (spelt) => spelt): Statement {
    return { subject: wrap(spell(subject)), meaning: wrap(this.#meaningOf(subject)), claim };
  }

  /** Whether `first`, rather than `second`, looks like the expected value. */
  isExpected(first: Code, second: Code): boolean | undefined {
    const weight = (code: Code): number =>
      isLiteral(code)
        ? 3
        : EXPECTED_NAME.test(code.text) || /approx$/.test(calleeOf(code))
          ? 2
          : Number(isLiteral(this.#literal(code)));
    return weight(first) === weight(second) ? undefined : weight(first) > weight(second);
  }

  compare(subject: Code, operator: string, value: Code, tolerance?: number): Statement {
    return this.about(subject, this.#comparison(subject, operator, this.#literal(value), tolerance));
  }

  /** What it claims that `condition` is true, or false. */
  holds(condition: Code, isTrue: boolean): Statement[] {
    const [left, right] = condition.parts;
    if (constantTruth(condition) === isTrue) return [this.about(condition, { is: 'always' })];
    if (condition.kind === 'not' && left) return this.holds(left, !isTrue);
    if (condition.kind === 'name' && ERROR_NAME.test(condition.name))
      return [this.about(condition, isTrue ? { is: 'throws', value: '' } : { is: 'succeeds' })];
    if (condition.kind === 'call') return [this.#predicate(condition, isTrue)];
    if (condition.kind !== 'binary' || !left || !right)
      return [this.about(condition, { is: isTrue ? 'true' : 'false' })];
    if (condition.name === '&&' || condition.name === '||') {
      const sides = [...this.holds(left, isTrue), ...this.holds(right, isTrue)];
      return (condition.name === '&&') === isTrue ? sides : [either(sides)];
    }
    const operator = isTrue ? condition.name : (OPPOSITE[condition.name] ?? `not ${condition.name}`);
    if (operator === 'instanceof') return [this.about(left, { is: 'type', value: spell(right) })];
    if (/^(not )?in$/.test(operator)) return [this.contains(right, left, operator === 'in')];
    const isSwapped = this.isExpected(left, right) === true;
    return [
      isSwapped ? this.compare(right, MIRRORED[operator] ?? operator, left) : this.compare(left, operator, right),
    ];
  }

  contains(whole: Code, part: Code, isTrue: boolean): Statement {
    const list = this.#literal(whole);
    if (isTrue && list.kind === 'list' && list.parts.length > 0 && !isLiteral(this.#literal(part)))
      return either(list.parts.map((option) => this.compare(part, '==', option)));
    return this.about(whole, { is: isTrue ? 'matches' : 'lacks', value: this.valueOf(part) });
  }

  #literal(code: Code): Code {
    const [, converted] = code.parts;
    if (converted && code.parts.length === 2 && isLiteral(converted) && CONVERSION.test(calleeOf(code)))
      return converted;
    const isConstant = code.kind === 'member' && /^(self|this|static|cls|\$this)$/.test(code.parts[0]?.name ?? '');
    if ((code.kind !== 'name' && !isConstant) || this.#meanings.has(code.name)) return code;
    const value = this.#literals.get(code.name) ?? this.#outer(code.name);
    return value && isLiteral(value) ? value : code;
  }

  #meaningOf(code: Code): string {
    return spell(code, (name) => this.#meanings.get(name));
  }

  /** A bound that is worked out from a number, such as a duration, is spelt by how. */
  #formulaOf(bound: Code): string {
    const formula = this.#meaningOf(
      (bound.kind === 'name' && !this.#meanings.has(bound.name) && this.#outer(bound.name)) || bound,
    );
    return /\b\d/.test(formula) ? formula : spell(bound);
  }

  #comparison(subject: Code, operator: string, value: Code, tolerance?: number): Claim {
    const [spelt, bound] = [spell(value), numberOf(value)];
    const isSame = operator === '==';
    if (isSame && spelt === spell(subject) && !spelt.includes('(')) return { is: 'always' };
    if (!isSame && operator !== '!=') {
      if (!(operator in MIRRORED)) return { is: 'other', value: `${operator} ${spelt}` };
      if (bound === undefined) return { is: 'other', value: `${operator} ${this.#formulaOf(value)}` };
      const isSize = spell(subject).startsWith('len(');
      if (isSize && (operator === '>=' ? bound <= 0 : operator === '>' && bound < 0)) return { is: 'always' };
      const step = isSize && operator.length === 1 ? 1 : 0;
      return operator[0] === '>' ? { is: 'range', low: bound + step } : { is: 'range', high: bound - step };
    }
    if (/^(null|None)$/.test(spelt) && ERROR_NAME.test(spell(subject)))
      return isSame ? { is: 'succeeds' } : { is: 'throws', value: '' };
    if (/^(true|false|null|None)$/.test(spelt)) return { is: (spelt === 'true') === isSame ? 'true' : 'false' };
    if (!isSame) return { is: 'differs', value: spelt };
    if (/^(typeof\b|type\()/.test(subject.text)) return { is: 'type', value: spelt };
    if (/^expect\.any(thing)?$/.test(calleeOf(value))) return { is: 'type', value: spelt };
    if (/^expect\.\w+(Containing|Matching)$/.test(calleeOf(value))) return { is: 'matches', value: spelt };
    if (!/approx$/.test(calleeOf(value))) return { is: 'equal', value: spelt, tolerance };
    const [, expected, allowed] = value.parts;
    return { is: 'equal', value: this.valueOf(expected), tolerance: numberOf(allowed?.parts[0] ?? allowed) ?? 1e-6 };
  }

  #predicate(call: Code, isTrue: boolean): Statement {
    const [callee, ...given] = call.parts as [Code, ...Code[]];
    const isMethod =
      callee.kind === 'member' &&
      !/^(strings|bytes|reflect|cmp|slices|errors|Objects|Arrays|Array)$/.test(callee.parts[0]?.text ?? '');
    const [first, second] = isMethod ? [callee.parts[0], given[0]] : given;
    const name = callee.name.toLowerCase().replaceAll('_', '');
    const plain = this.about(call, { is: isTrue ? 'true' : 'false' });
    if (!first) return plain;
    if (/^is(ok|err)$/.test(name))
      return this.about(first, (name === 'isok') === isTrue ? { is: 'succeeds' } : { is: 'throws', value: '' });
    if (/^is(some|present|none)$/.test(name))
      return this.about(first, { is: (name !== 'isnone') === isTrue ? 'true' : 'false' });
    if (name === 'isempty')
      return this.about(first, isTrue ? { is: 'equal', value: '0' } : { is: 'range', low: 1 }, sizeOf);
    if (isTrue && /^(isinstance|isarray)$/.test(name))
      return this.about(first, { is: 'type', value: this.valueOf(second) });
    if (!second) return plain;
    if (/^(contains|includes|startswith|endswith|hasprefix|hassuffix|matches)$/.test(name))
      return this.contains(first, second, isTrue);
    if (!/^(equals?|deepequals?|eq)$/.test(name)) return plain;
    const [subject, value] = this.isExpected(first, second) ? [second, first] : [first, second];
    return this.compare(subject, isTrue ? '==' : '!=', value);
  }
}

export const sizeOf = (subject: string): string => `len(${subject})`;

function either(sides: Statement[]): Statement {
  const options = sides.flatMap((side) => (side.claim.is === 'either' ? side.claim.options : keyOf(side)));
  const has = (subject: string, is: string): boolean =>
    sides.some((side) => side.subject === subject && side.claim.is === is);
  const isAlways = sides.some(
    ({ subject, claim }) =>
      claim.is === 'always' ||
      (claim.is === 'true' && has(subject, 'false')) ||
      (claim.is === 'succeeds' && has(subject, 'throws')),
  );
  return { ...(sides[0] as Statement), claim: isAlways ? { is: 'always' } : { is: 'either', options } };
}
