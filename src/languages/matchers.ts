import { type ClaimReader, sizeOf } from './claims.ts';
import { type Code, calleeOf, everyPart, isLiteral, namesInChain, numberOf, spell } from './model/code.ts';
import type { LanguageId } from './model/source-model.ts';
import type { Statement } from './model/test-body.ts';

/** An assertion of any library: `expect(subject).not.name(...given)` or `assertName(subject, ...given)`. */
interface Matcher {
  name: string;
  subject: Code;
  given: Code[];
  isTrue: boolean;
}

type Reading = (matcher: Matcher, reader: ClaimReader) => Statement | Statement[] | undefined;

const ORDERS: readonly [RegExp, string, string][] = [
  [/^(greater(than)?(or)?equal|atleast|least|gte|ge)$/, '>=', '<'],
  [/^(less(than)?(or)?equal|atmost|most|lte|le)$/, '<=', '>'],
  [/^(greater(than)?|above|gt)$/, '>', '<='],
  [/^(less(than)?|below|lt)$/, '<', '>='],
];

/** Their libraries take the expected value first. */
const EXPECTS_FIRST: readonly LanguageId[] = ['java', 'go', 'csharp', 'kotlin', 'php', 'ruby'];
/** These take the subject second, in the languages named. PHPUnit does so wherever there are two values. */
const SUBJECT_SECOND: Partial<Record<LanguageId, RegExp>> = {
  php: /^(?!assert(Not)?(True|False|Null|Empty|Is|Nan|That|Json$|\w*Exists|Status|Ok))/,
  ruby: /_(match|(instance|kind)_of)$/,
  csharp: /^((DoesNot)?(Contains?|Match(es)?)|(Starts|Ends)With)$/,
};
const FILLER = /^(debug|(xct)?assert|to|be|been|have|has|is|are|does|not|no|that|should|must|wont|refute|async|any)$/;

const calls = (subject: string): string => sizeOf(`${subject}.mock.calls`);

function toleranceOf({ name, given: [, third] }: Matcher): number | undefined {
  const amount = numberOf(
    third?.kind === 'named' || third?.kind === 'assign' || third?.kind === 'call' ? third.parts.at(-1) : third,
  );
  if (name === 'close' && (amount === undefined || (Number.isInteger(amount) && third?.kind === 'number')))
    return 10 ** -(amount ?? 2) / 2;
  if (name === 'almostequal' && third?.name !== 'delta') return 10 ** -(amount ?? 7) / 2;
  return /eq$|close|delta|epsilon|^equals$|almost/.test(name) ? amount : undefined;
}

const READINGS: readonly [RegExp, Reading][] = [
  [
    /^(ok|true|truthy|defined|exists?|some|present|unwrap)?$/,
    ({ subject, isTrue }, reader) => reader.holds(subject, isTrue),
  ],
  [/^(false|falsy|null|nil|none|undefined)$/, ({ subject, isTrue }, reader) => reader.holds(subject, !isTrue)],
  [
    /^(be|is|eql?|(strict|deep|deepstrict|array|iterable|list|dict|tuple|set|sequence|multiline|almost|json|str|absdiff|relative|approx)?(eq|equals?)(values)?|same(as|instanceas)?|exactly|close|allclose|indelta|inepsilon|matchinlinesnapshot|equivalent|identical|approximately)$/,
    (matcher, reader) =>
      matcher.given[0] &&
      reader.compare(matcher.subject, matcher.isTrue ? '==' : '!=', matcher.given[0], toleranceOf(matcher)),
  ],
  [/^iferror$/, ({ subject }, reader) => reader.about(subject, { is: 'succeeds' })],
  [
    /^property$/,
    ({ subject, given, isTrue }, reader) =>
      reader.about(subject, {
        is: isTrue ? 'matches' : 'lacks',
        value: given.map((part) => reader.valueOf(part)).join(', '),
      }),
  ],
  [/^ne$/, ({ subject, given: [value] }, reader) => value && reader.compare(subject, '!=', value)],
  ...ORDERS.map(([name, operator, opposite]): [RegExp, Reading] => [
    name,
    ({ subject, given: [value], isTrue }, reader) =>
      value && reader.compare(subject, isTrue ? operator : opposite, value),
  ]),
  [
    /^(length(of)?|len|size|count)$/,
    ({ subject, given, isTrue }, reader) =>
      reader.about(subject, { is: isTrue ? 'equal' : 'differs', value: reader.valueOf(given[0]) }, sizeOf),
  ],
  [/^(contain)?single$/, ({ subject }, reader) => reader.about(subject, { is: 'equal', value: '1' }, sizeOf)],
  [
    /^(inrange|between)$/,
    ({ subject, given: [low, high] }, reader) =>
      reader.about(subject, { is: 'range', low: numberOf(low), high: numberOf(high) }),
  ],
  [
    /^empty$/,
    ({ subject, isTrue }, reader) =>
      reader.about(subject, isTrue ? { is: 'equal', value: '0' } : { is: 'range', low: 1 }, sizeOf),
  ],
  [
    /^called(times|once)$/,
    ({ subject, given }, reader) =>
      reader.about(subject, { is: 'equal', value: reader.valueOf(given[0]) || '1' }, calls),
  ],
  [
    /^called$/,
    ({ subject, isTrue }, reader) =>
      reader.about(subject, isTrue ? { is: 'range', low: 1 } : { is: 'equal', value: '0' }, calls),
  ],
  [
    /^called(once)?with$/,
    ({ subject, given, isTrue }, reader) =>
      reader.about(
        subject,
        { is: isTrue ? 'matches' : 'lacks', value: given.map((part) => reader.valueOf(part)).join(', ') },
        calls,
      ),
  ],
  [
    /^(contains?|includes?|match(es|object)?|regexp?|(start|end)s?with|errorcontains|(string)?containsstring|string(start|end)swith|matchesregularexpression)$/,
    ({ subject, given: [part], isTrue }, reader) => part && reader.contains(subject, part, isTrue),
  ],
  [/^(in|oneof)$/, ({ subject, given: [whole], isTrue }, reader) => whole && reader.contains(whole, subject, isTrue)],
  [
    /^((an)?instance(of)?|(a?kindof)|(of)?type(of)?|an?|array|string|int)$/,
    ({ subject, given }, reader) => reader.about(subject, { is: 'type', value: reader.valueOf(given[0]) }),
  ],
  [
    /^(throws?(error|exactly)?|raises?(regex|error)?|rejects|error|thrownby|panics|fails(with)?)$/,
    ({ subject, given, isTrue }, reader) => {
      const value = given.map((part) => reader.valueOf(part)).join(', ');
      return reader.about(
        subject,
        isTrue
          ? { is: 'throws', value: /^(Base)?Exception(\.class)?$|^(Standard)?Error$/.test(value) ? '' : value }
          : { is: 'succeeds' },
      );
    },
  ],
];

/** `toHaveBeenCalled`, `assert_not_equal` and `isNotNull` give called, equal and null. */
function named(written: string, subject: Code, given: Code[], isTrue: boolean): Matcher {
  const words = written
    .replace(/^XCT(?!Assert)/, '')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase()
    .split('_');
  const kept = words.filter((word) => !FILLER.test(word)).join('');
  const name = (
    kept === '' && given.length > 0 && /^(be|is)$/.test(words.findLast((word) => word !== 'not') ?? '') ? 'be' : kept
  ).replace(/^(equal|error|true|false|nil)f$/, '$1');
  return { name, subject, given, isTrue: words.some((word) => /^(not?|refute|wont)$/.test(word)) !== isTrue };
}

/** The call at the start of a chain. */
function rootCall(code: Code): Code | undefined {
  const [inner] = code.parts;
  return (
    ((code.kind === 'call' || code.kind === 'member') && inner && rootCall(inner)) ||
    (code.kind === 'call' ? code : undefined)
  );
}

/** A matcher that is a value of its own: Hamcrest's `is(not(x))`, NUnit's `Is.Not.EqualTo(x)`, RSpec's `eq(x)` and `be > x`. */
function byConstraint(subject: Code, constraint: Code, isTrue: boolean): Matcher | undefined {
  const [first, second] = constraint.parts;
  if (constraint.kind === 'binary' && first?.name === 'be' && second)
    return named({ '>': 'gt', '>=': 'ge', '<': 'lt', '<=': 'le' }[constraint.name] ?? 'eq', subject, [second], isTrue);
  const names = namesInChain(constraint);
  const [name = '', given] = [names.at(-1), constraint.kind === 'call' ? constraint.parts.slice(1) : []];
  const isWrapper = /^(is|not)$/.test(name) && second?.kind === 'call';
  if (isWrapper) return byConstraint(subject, second, isTrue === (name === 'is'));
  if (!name || isLiteral(constraint) || /^receive/.test(names[0] ?? '')) return undefined;
  const word = names[0] === 'Throws' ? 'throws' : name === 'not' ? 'isNot' : name.replace(/Value$/, '');
  return named(word, subject, given, isTrue !== names.slice(0, -1).includes('Not'));
}

/** `x.Should().Be(y)`, `x.ShouldBe(y)`, `x shouldBe y`, `_(x).must_equal y` and `expect(x).to eq(y)`. */
function afterSubject(code: Code, names: string[], language: LanguageId): Matcher | undefined {
  const [callee, ...given] = code.kind === 'call' ? code.parts : [code];
  const [name = '', object] = [names.at(-1), callee?.parts[0]];
  if (callee?.kind !== 'member' || !object || !/^(csharp|kotlin|ruby)$/.test(language)) return undefined;
  const subject = /^(expect|_)$/.test(calleeOf(object)) ? (object.parts[1] ?? object) : object;
  if (language === 'ruby' && /^(to|not_to|to_not|should|should_not)$/.test(name) && given[0])
    return byConstraint(subject, given[0], !name.includes('not')) ?? named('receives', subject, given, true);
  if (/^([sS]hould[A-Z]|(must|wont)_)/.test(name)) return named(name, subject, given, true);
  const should = everyPart(callee).find((part) => part.kind === 'member' && part.name === 'Should');
  return should?.parts[0] && name !== 'Should' ? named(name, should.parts[0], given, true) : undefined;
}

function fluent(code: Code, names: string[]): Matcher | undefined {
  const root = rootCall(code);
  const subject = root?.parts[1];
  if (
    !root ||
    !subject ||
    root === code ||
    !/^(expect(\.soft|\.poll)?|(\w+\.)?assertThat\w*)$/.test(namesInChain(root).join('.'))
  )
    return undefined;
  const name = names.includes('rejects') && !/throw/i.test(names.at(-1) ?? '') ? 'rejects' : (names.at(-1) ?? '');
  return named(name, subject, code.kind === 'call' ? code.parts.slice(1) : [], !names.includes('not'));
}

function classic(call: Code, names: string[], language: LanguageId, reader: ClaimReader): Matcher | undefined {
  const [callee, ...all] = call.parts as [Code, ...Code[]];
  const [name = '', owner = ''] = names.toReversed();
  if (/^assert_(not_)?(called|awaited)/.test(name) && callee.parts[0]) return named(name, callee.parts[0], all, true);
  const isLibrary =
    names.length <= 3 &&
    /^(assert|require|strict|pytest|(Classic|Collection|String)?Assert(ions)?)$/.test(owner) &&
    (owner !== 'pytest' || /^(raises|warns)$/.test(name));
  const isTap =
    language === 'javascript' &&
    owner === 't' &&
    !/^(test|skip|todo|plan|end|after|before|diagnostic|teardown)/.test(name);
  if (!isLibrary && !isTap && !/^((debug_)?assert|refute|XCTAssert|XCTUnwrap|shouldThrow)/.test(name)) return undefined;
  if (isTap && name === 'error' && all[0]) return named('ifError', all[0], [], true);
  const given = language === 'go' && /^(t|b|tb|s\.T\(\))$/.test(all[0]?.text ?? '') ? all.slice(1) : all;
  // JUnit 4 puts the message first.
  const arity = /Equals|Same/.test(name) ? 2 : 1;
  if (
    /^(java|kotlin)$/.test(language) &&
    given[0]?.kind === 'string' &&
    given.length > arity &&
    given.at(-1)?.kind !== 'string'
  )
    given.shift();
  const [first, second] = given;
  if (!first || (name === 'assertThat' && !second)) return undefined;
  if (second && /^(assertThat|That)$/.test(name) && language !== 'php')
    return byConstraint(first, second, true) ?? named('ok', first, [], true);
  const block = given.find((part) => part.kind === 'function');
  if (block && /throw|raise|reject|panic|warn|fails/i.test(name))
    return named(
      name,
      block,
      given.filter((part) => part !== block),
      true,
    );
  const isSymmetric =
    second !== undefined && /eq|same|close|delta|epsilon|_ne$|^is$/i.test(name) && !/greater|less/i.test(name);
  const isSwapped = isSymmetric
    ? (reader.isExpected(first, second) ?? EXPECTS_FIRST.includes(language))
    : SUBJECT_SECOND[language]?.test(name) === true && second?.kind !== 'function';
  return second && isSwapped
    ? named(name, second, [first, ...given.slice(2)], true)
    : named(name, first, given.slice(1), true);
}

/** What a call or a property chain asserts, if it is an assertion. */
export function readAssertion(code: Code, language: LanguageId, reader: ClaimReader): Statement[] | undefined {
  const names = namesInChain(code);
  const matcher =
    afterSubject(code, names, language) ??
    fluent(code, names) ??
    (code.kind === 'call' ? classic(code, names, language, reader) : undefined);
  if (!matcher) return undefined;
  const { name, subject, given, isTrue } = matcher;
  const read = READINGS.find(([pattern]) => pattern.test(name))?.[1](matcher, reader);
  if (read) return [read].flat();
  if (name === 'pass' || (name === '' && isLiteral(subject))) return [reader.about(subject, { is: 'always' })];
  if (name.startsWith('warns')) return [reader.about(subject, { is: 'helper' })];
  const value = `${isTrue ? '' : 'not '}${name}(${given.map((part) => spell(part)).join(', ')})`;
  return [reader.about(subject, isLiteral(subject) && given.length === 0 ? { is: 'helper' } : { is: 'other', value })];
}
