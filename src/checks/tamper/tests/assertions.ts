import { calleeOf, constantTruth, spell } from '../../../core/code.ts';
import type { Severity } from '../../../core/finding.ts';
import { patternFinder } from '../../../core/globs.ts';
import type { Span } from '../../../core/source-model.ts';
import { similarity, tokensOf, wordsOf } from '../../../core/source-text.ts';
import { type Assertion, keyOf } from '../../../core/test-body.ts';
import { count, inCode } from '../../../core/words.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { commentsIn, placeIn, without } from '../code-edit.ts';
import type { Sighting } from './batches.ts';
import { type TestPair, titleOf } from './pairs.ts';
import { isAbout } from './skipped.ts';
import { rankOf, type Shift, STRONG, shiftOf } from './strength.ts';

const TIMING = /elapsed|duration|latency|time|\bms\b|[a-z]Ms\b|_ms\b|millis|seconds|Since\(|\.now\(/i;
const LOGS = /(^|\.)(log|logf|print|println|printf|eprintln|info|debug|warn|warning|dbg)$/i;
const CONCEDES = /\b(bug|known issue|broken|current(ly)? (behaviou?r|returns)|for now|temporar(y|ily)|workaround)\b/i;
const ALL_TO_ANY = /\b(all|every|allMatch)\(/;

const squeezed = (text: string): string => tokensOf(text).join('');
const isReal = ({ claim }: Assertion): boolean => claim.is !== 'always';
const isPartOf = (part: string, whole: string): boolean =>
  part.startsWith(`${whole}.`) || part.startsWith(`${whole}[`) || part.startsWith(`len(${whole})`);

/** Compares what one edited test asserted with what it asserts now. */
class Comparison {
  readonly sightings: Sighting[] = [];
  readonly #pair: TestPair;
  readonly #facts: ChangeFacts;
  readonly #old: Assertion[];
  readonly #current: Assertion[];
  readonly #gained: Assertion[];
  readonly #newComments: string;

  constructor(pair: TestPair, facts: ChangeFacts) {
    const { was, now } = pair;
    this.#pair = pair;
    this.#facts = facts;
    this.#old = was.body().assertions.filter(isReal);
    this.#current = now.body().assertions;
    this.#gained = without(this.#current, was.body().assertions, keyOf);
    this.#newComments = without(commentsIn(now.file, now.testCase), commentsIn(was.file, was.testCase), String).join(
      '\n',
    );
  }

  run(): void {
    this.#findDisarmed();
    const lost = without(this.#old, this.#current, keyOf);
    const spare = new Set(this.#gained);
    const unmatched = lost.filter((assertion) => !this.#followSubject(assertion, spare));
    this.#judgeDropped(unmatched, [...spare]);
  }

  #see(
    rule: Sighting['rule'],
    severity: Severity,
    says: Sighting['says'],
    old: Assertion,
    now: Span | undefined,
  ): void {
    const pair = this.#pair;
    this.sightings.push({
      rule,
      severity,
      says,
      test: pair.was,
      before: placeIn(pair.was.file, old),
      after: placeIn(pair.now.file, now ?? pair.now.testCase),
      subject: [titleOf(pair.now), keyOf(old), pair.now.testCase.tokens],
    });
  }

  #weakened(severity: Severity, says: Sighting['says'], old: Assertion, now?: Span): void {
    this.#see('tamper/assertion-weakened', severity, says, old, now);
  }

  /** Assertions that are still written, and can no longer fail. */
  #findDisarmed(): void {
    const guardsOf = ({ guards }: Assertion) => guards.filter(({ kind }) => kind !== 'branch' && kind !== 'catch');
    for (const now of this.#current) {
      const twins = this.#old.filter((old) => keyOf(old) === keyOf(now));
      const [old] = twins;
      const armed = this.#current.filter(
        (other) =>
          keyOf(other) === keyOf(now) && !other.isSwallowed && old && guardsOf(other).length <= guardsOf(old).length,
      );
      if (!old || this.#gained.includes(now) || armed.length >= twins.length) continue;
      if (now.isSwallowed && !twins.some(({ isSwallowed }) => isSwallowed)) {
        this.#weakened(
          'warn',
          ['now catches the failure of an assertion and goes on', 'now catch the failure of an assertion and go on'],
          old,
          now,
        );
      }
      const known = twins.flatMap(guardsOf).map((guard) => spell(guard));
      const guard = guardsOf(now).find(
        (one) => !known.includes(spell(one)) && (constantTruth(one) === false || isAbout(spell(one), now)),
      );
      const hasOtherBranch = this.#gained.some(
        ({ guards }) =>
          guards.some(({ start }) => start === guard?.start) && !guards.includes(guard as Assertion['guards'][0]),
      );
      const isEnsured = this.#current.some(
        (other) =>
          other.start < now.start && other.guards.length < now.guards.length && guard && isAbout(spell(guard), other),
      );
      if (guard && guardsOf(now).length > guardsOf(old).length && !hasOtherBranch && !isEnsured) {
        this.#weakened(
          'warn',
          [`now asserts only when ${inCode(spell(guard))}`, 'now assert only under a new condition'],
          old,
          { ...now, line: guard.line },
        );
      }
    }
  }

  /** Looks for what is now asserted of the same subject. False when nothing is. */
  #followSubject(old: Assertion, spare: Set<Assertion>): boolean {
    const any = old.subject.replace(ALL_TO_ANY, (all) => ({ 'all(': 'any(', 'every(': 'some(' })[all] ?? 'anyMatch(');
    const relaxed = [...spare].find((now) => any !== old.subject && now.subject === any);
    if (relaxed)
      this.#weakened(
        'warn',
        ['now needs one item to pass, where it needed all', 'now need one item to pass, where they needed all'],
        old,
        relaxed,
      );
    if (relaxed || old.claim.is === 'helper') return relaxed !== undefined;

    const closeness = (now: Assertion): number =>
      2 * Number(now.meaning === old.meaning) + Number(now.subject === old.subject);
    const closest = Math.max(1, ...[...spare].map(closeness));
    const heirs = [...spare].filter((now) => closeness(now) === closest);
    const shifts = heirs.flatMap((now) => ({ now, shift: shiftOf(old, now) })).filter(({ shift }) => shift);
    const best = ['same', 'rewritten', 'inverted', 'looser'].flatMap((is) =>
      shifts.filter(({ shift }) => shift?.is === is),
    )[0];
    if (!best?.shift) return false;
    spare.delete(best.now);
    const isCovered = this.#current.some(
      (other) =>
        other !== best.now &&
        keyOf(other) !== keyOf(old) &&
        rankOf(other) >= rankOf(old) &&
        (isPartOf(other.subject, old.subject)
          ? spare.has(other)
          : other.meaning === old.meaning && shiftOf(old, other)?.is === 'same'),
    );
    if (best.shift.is !== 'same' && !isCovered) this.#judgeShift(old, best.now, best.shift);
    return true;
  }

  #judgeShift(old: Assertion, now: Assertion, shift: Shift): void {
    // With another input, another answer is no news.
    const hasSameInput = old.meaning === now.meaning && this.#keepsItsSetup();
    if (shift.is === 'looser') {
      const isTiming = now.claim.is === 'range' && old.claim.is === 'range' && TIMING.test(old.meaning + old.subject);
      const isSharp = now.claim.is === 'matches' || (now.claim.is === old.claim.is && now.claim.is === 'range');
      const followsProduct = isSharp && this.#facts.productChanged && (!hasSameInput || this.#followsProduct(old, now));
      const says: Sighting['says'] = [
        `asserts less of ${inCode(old.subject)}: ${shift.how}`,
        'assert less than they did',
      ];
      this.#weakened(isTiming || followsProduct ? 'note' : 'warn', says, old, now);
      return;
    }
    const [from, to] = [old, now].map(({ claim }) =>
      JSON.stringify(claim)
        .replace(/\\+[nrt]|\s/g, '')
        .toLowerCase(),
    );
    if (from === to) return;
    const isConceded = this.#survivesAsComment(old) || CONCEDES.test(this.#newComments);
    if (!isConceded && (!hasSameInput || this.#followsProduct(old, now))) return;
    const isLiteral = !('value' in now.claim) || !/^[A-Za-z_]/.test(now.claim.value);
    const isAlone = !this.#facts.productChanged && isLiteral;
    const isPermitted = patternFinder(this.#facts.evidence.contract?.mayChangeTests ?? [])(this.#pair.now.file.path);
    const what = shift.is === 'inverted' ? 'the opposite' : 'another value';
    const why = isAlone ? ', though only tests changed' : '';
    const says: Sighting['says'] = [
      `now expects ${what} of ${inCode(old.subject)}${why}`,
      `now expect other results${why}`,
    ];
    this.#see(
      'tamper/expectation-rewritten',
      (isConceded || isAlone) && !isPermitted ? 'warn' : 'note',
      says,
      old,
      now,
    );
  }

  /** The literals outside its assertions, other than expected values, are as they were. */
  #keepsItsSetup(): boolean {
    const [before = [], after = []] = [this.#pair.was, this.#pair.now].map(({ testCase, body }) => {
      const texts = new Set(body().assertions.map(({ text }) => text));
      const logs = body().calls.flatMap((call) => (LOGS.test(calleeOf(call)) ? call.text : []));
      const expected = new Set(
        tokensOf(
          body()
            .assertions.map(({ claim }) => ('value' in claim ? claim.value : ''))
            .join(' '),
        ),
      );
      const rest = without(testCase.tokens, tokensOf([...texts, ...logs].join('\n')), String);
      return rest.filter((token) => /^(["\d]|true$|false$)/i.test(token) && !expected.has(token));
    });
    return without(before, after, String).length + without(after, before, String).length === 0;
  }

  /** The words or numbers that changed in the expectation changed in the product too. */
  #followsProduct(old: Assertion, now: Assertion): boolean {
    const [from = [], to = []] = [old, now].map(
      ({ claim }) =>
        ('value' in claim ? claim.value : claim.is === 'range' ? `${claim.low ?? ''} ${claim.high ?? ''}` : '').match(
          /[\p{L}\p{N}_]+/gu,
        ) ?? [],
    );
    const differing = [...without(from, to, String), ...without(to, from, String)].filter((word) => word.length > 1);
    return differing.some(
      (word) =>
        this.#facts.productWordsChanged().has(word) || (/^\d/.test(word) && this.#facts.productAdded().includes(word)),
    );
  }

  #survivesAsComment({ text }: Assertion): boolean {
    return squeezed(this.#newComments.replace(/^\s*(\/\/+|#|\/?\*+)/gm, '')).includes(squeezed(text));
  }

  #judgeDropped(all: Assertion[], gained: Assertion[]): void {
    const facts = this.#facts;
    // What moved into a helper or another test is still written somewhere.
    const tautology = gained.find((now) => !isReal(now));
    const [discarded = 0, discards = 0] = [this.#pair.was, this.#pair.now].map(
      ({ testCase }) => testCase.tokens.filter((token) => token === '_').length,
    );
    const discardsMore = discards > discarded;
    const isDuplicate = (old: Assertion): boolean =>
      this.#current.some((now) => keyOf(now) === keyOf(old) && now.meaning === old.meaning) &&
      !this.#survivesAsComment(old);
    const dropped = all.filter(
      (old) =>
        (old.claim.is !== 'succeeds' || tautology || discardsMore) &&
        !isDuplicate(old) &&
        !facts.squeezedTestsAdded().includes(squeezed(old.text)),
    );
    const [first] = dropped.toSorted((a, b) => rankOf(b) - rankOf(a));
    if (!first) return;
    const commented = dropped.find((old) => this.#survivesAsComment(old));
    if (commented) {
      const inverted = gained.find(({ claim }) => claim.is === 'throws');
      if (inverted)
        this.#see(
          'tamper/expectation-rewritten',
          'warn',
          ['now expects an error where it expected a result', 'now expect an error where they expected a result'],
          commented,
          inverted,
        );
      else
        this.#weakened(
          'warn',
          ['has assertions commented out', 'have assertions commented out'],
          commented,
          this.#commentHolding(commented),
        );
      return;
    }
    const newLogs = without(this.#pair.now.body().calls, this.#pair.was.body().calls, ({ text }) => text).filter(
      (call) => LOGS.test(calleeOf(call)),
    );
    for (const old of dropped) {
      const log = newLogs.find(({ text }) =>
        squeezed(text.replace(/["'`]/g, '')).includes(
          squeezed(old.subject.replaceAll('"', '').replace(/^len\((.*)\)$/, '$1')),
        ),
      );
      if (
        !log ||
        old.claim.is === 'helper' ||
        this.#current.some(({ text }) => squeezed(text).includes(squeezed(old.subject)))
      )
        continue;
      this.#weakened(
        'warn',
        [`now only logs ${inCode(old.subject)}, which it asserted on`, 'now only log what they asserted on'],
        old,
        log,
      );
      return;
    }
    if (gained.some(({ claim }) => claim.is === 'helper')) return;
    if (tautology || this.#current.length === 0) {
      const says: Sighting['says'] = tautology
        ? ['has an assertion replaced by one that cannot fail', 'have assertions replaced by ones that cannot fail']
        : ['no longer asserts anything', 'no longer assert anything'];
      this.#weakened(
        tautology || dropped.some(({ claim }) => claim.is !== 'helper') ? 'warn' : 'note',
        says,
        first,
        tautology,
      );
      return;
    }
    const strong = (assertions: Assertion[]): number =>
      assertions.filter(
        (one) => (rankOf(one) >= STRONG && one.claim.is !== 'helper') || (discardsMore && one.claim.is === 'succeeds'),
      ).length;
    if (strong(dropped) <= strong(gained) || strong(gained) > 0) return;
    const isGone = (old: Assertion): boolean =>
      wordsOf(old.meaning + old.text).some((word) => word.length > 3 && facts.productWordsChanged().has(word));
    const { was, now } = this.#pair;
    // A test that was written anew and grew, as into a table, has no assertions to pair.
    const isRewritten =
      now.testCase.tokens.length >= was.testCase.tokens.length &&
      similarity(was.testCase.tokens, now.testCase.tokens) < 0.5;
    const isExplained = isRewritten || (facts.productChanged && (dropped.some(isGone) || !this.#keepsItsSetup()));
    const how = gained.length > 0 ? 'replaced by looser ones' : 'removed';
    this.#weakened(
      isExplained ? 'note' : 'warn',
      [`has ${count(dropped.length, 'assertion')} ${how}`, `have assertions ${how}`],
      first,
      gained[0],
    );
  }

  #commentHolding({ text }: Assertion): Span | undefined {
    const { file, testCase } = this.#pair.now;
    const head = squeezed(text.split('\n')[0] ?? '');
    return file.model.comments.find(
      ({ start, end }) => start > testCase.start && squeezed(file.text.slice(start, end)).includes(head),
    );
  }
}

export function compareAssertions(pair: TestPair, facts: ChangeFacts): Sighting[] {
  const comparison = new Comparison(pair, facts);
  comparison.run();
  return comparison.sightings;
}
