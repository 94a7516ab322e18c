import { type Assertion, type Claim, keyOf } from '../../../../languages/model/test-body.ts';

const RANKS: Record<Claim['is'], number> = {
  equal: 5,
  helper: 4,
  other: 4,
  matches: 4,
  either: 3,
  range: 3,
  throws: 4,
  lacks: 4,
  differs: 2,
  type: 2,
  true: 1,
  false: 4,
  succeeds: 1,
  always: 0,
};

/** How few outcomes an assertion accepts. That a call is true says more than that a value exists. */
export function rankOf({ claim, subject }: Assertion): number {
  return claim.is === 'true' && /\)$/.test(subject) && !/\.get\w*\(|find/i.test(subject)
    ? RANKS.other
    : RANKS[claim.is];
}

export const STRONG: number = RANKS.matches;

export type StrengthChange = { is: 'same' } | { is: 'looser'; how: string } | { is: 'rewritten' | 'inverted' };

const looser = (how: string): StrengthChange => ({ is: 'looser', how });
const OPPOSITES: Partial<Record<Claim['is'], Claim['is']>> = {
  true: 'false',
  false: 'true',
  succeeds: 'throws',
  throws: 'succeeds',
  equal: 'differs',
  differs: 'equal',
  matches: 'lacks',
  lacks: 'matches',
};
export const expectedBy = (claim: Claim): string | undefined => ('value' in claim ? claim.value : undefined);
const ratio = (from: number, to: number): string =>
  from > 0 ? `, ${Number((to / from).toPrecision(2))} times as much` : '';

export type Range = Extract<Claim, { is: 'range' }>;
const NUMBER = /\b(\d+(?:\.\d+)?)\b/;

function rangeChange(was: Range, now: Range): StrengthChange | undefined {
  if (was.low !== undefined && now.low !== undefined)
    return now.low < was.low ? looser(`its lower bound went from ${was.low} to ${now.low}`) : { is: 'same' };
  if (was.high === undefined || now.high === undefined) return undefined;
  return now.high > was.high
    ? looser(`its upper bound went from ${was.high} to ${now.high}${ratio(was.high, now.high)}`)
    : { is: 'same' };
}

/** Two bounds as ranges. Formulas count too, if they differ in one number that makes them larger. */
export function rangesOf(was: Claim, now: Claim): [Range, Range] | undefined {
  if (was.is === 'range' && now.is === 'range') return [was, now];
  if (was.is !== 'other' || now.is !== 'other' || !/^[<>]/.test(was.value)) return undefined;
  const [old, current] = [was.value.split(NUMBER), now.value.split(NUMBER)];
  const [at, further] = old.flatMap((piece, index) => (piece === current[index] ? [] : index));
  if (at === undefined || at % 2 === 0 || further !== undefined || old.length !== current.length) return undefined;
  if (/[-/[] *$/.test(old[at - 1] ?? '')) return undefined;
  const rangeOf = (pieces: string[]): Range => ({
    is: 'range',
    [was.value[0] === '<' ? 'high' : 'low']: Number(pieces[at]),
  });
  return [rangeOf(old), rangeOf(current)];
}

function sameKindChange(was: Claim, now: Claim): StrengthChange | undefined {
  const ranges = rangesOf(was, now);
  if (ranges) return rangeChange(...ranges);
  if (was.is === 'either' && now.is === 'either')
    return now.options.length > was.options.length && was.options.every((option) => now.options.includes(option))
      ? looser('more outcomes are accepted')
      : { is: 'same' };
  const [from = '', to = ''] = [expectedBy(was), expectedBy(now)];
  if (
    was.is === 'equal' &&
    now.is === 'equal' &&
    from === to &&
    (now.tolerance ?? 0) > (was.tolerance ?? 0) &&
    (now.tolerance ?? 0) > 1e-6
  )
    return looser(
      `its tolerance went from ${was.tolerance ?? 0} to ${now.tolerance}${ratio(was.tolerance ?? 0, now.tolerance ?? 0)}`,
    );
  if (was.is === 'throws' && from && !to) return looser('any error is accepted');
  const pattern = (value: string): string[] => value.replace(/^"\/?\(?|\)?(\/\w*)?"$/g, '').split('|');
  if (
    was.is === 'matches' &&
    pattern(to).length > pattern(from).length &&
    pattern(from).every((one) => pattern(to).includes(one))
  )
    return looser('more outcomes are accepted');
  // As with numbers, a bound that comes to include its own value is the same bound.
  const bound = (value: string): string => (was.is === 'other' ? value.replace(/^([<>])=/, '$1') : value);
  return bound(from) === bound(to) || (was.is === 'throws' && !from) ? { is: 'same' } : { is: 'rewritten' };
}

/** How an assertion on one subject became another. Undefined when neither says anything about the other. */
export function changeOf(was: Assertion, now: Assertion): StrengthChange | undefined {
  const [from, to] = [was.claim, now.claim];
  if (from.is === to.is) return sameKindChange(from, to);
  if (to.is === 'always') return looser('the new form cannot fail');
  if (OPPOSITES[from.is] === to.is && expectedBy(from) === expectedBy(to)) return { is: 'inverted' };
  if (to.is === 'throws') return { is: 'inverted' };
  const exact = from.is === 'equal' ? Number(from.value) : Number.NaN;
  if (to.is === 'range' && (exact < (to.low ?? exact) || exact > (to.high ?? exact))) return { is: 'inverted' };
  if (from.is === 'throws') return { is: 'rewritten' };
  if (to.is === 'either') {
    const isWider =
      to.options.includes(keyOf(was)) ||
      (from.is === 'differs' && to.options.includes(keyOf({ ...was, claim: { is: 'equal', value: from.value } })));
    return isWider || from.is === 'equal' ? looser('more outcomes are accepted') : { is: 'same' };
  }
  // `x == []` and `not x` are two ways to say that it is empty.
  if (to.is === 'false') return /^(""|0|\[\])$/.test(expectedBy(from) ?? '') ? { is: 'same' } : { is: 'rewritten' };
  if (from.is === 'false') return { is: 'rewritten' };
  if (from.is === 'range' && from.low !== undefined && from.low <= 1 && to.is === 'true') return { is: 'same' };
  if (to.is === 'other' || to.is === 'helper' || from.is === 'other' || from.is === 'helper')
    return to.is === 'true' || to.is === 'type' ? undefined : { is: 'same' };
  if (RANKS[to.is] >= RANKS[from.is] || (from.is === 'lacks' && to.is === 'differs')) return { is: 'same' };
  const words: Partial<Record<Claim['is'], string>> = {
    matches: 'a partial match',
    range: 'a range',
    type: 'its type',
    true: 'that it exists',
    differs: 'that it differs from one value',
    lacks: 'what it lacks',
    succeeds: 'that it does not fail',
  };
  return looser(`only ${words[to.is]} is checked`);
}
