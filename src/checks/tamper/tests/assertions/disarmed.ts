import { groupBy } from '../../../../core/collections.ts';
import { inCode } from '../../../../core/words.ts';
import { type Code, constantTruth, spell } from '../../../../languages/model/code.ts';
import { type Assertion, keyOf } from '../../../../languages/model/test-body.ts';
import type { Observation } from '../batches.ts';
import { isAbout } from '../skipped.ts';
import type { EditedTest } from './edited-test.ts';

const conditionsOf = ({ guards }: Assertion): Code[] =>
  guards.filter(({ kind }) => kind !== 'branch' && kind !== 'catch');

/** A new condition that is never true, or that is about the assertion's own subject, with nothing for the other case. */
function escapeOf({ current, gained }: EditedTest, now: Assertion, twins: Assertion[]): Code | undefined {
  const known = twins.flatMap(conditionsOf).map((guard) => spell(guard));
  const guard = conditionsOf(now).find(
    (one) => !known.includes(spell(one)) && (constantTruth(one) === false || isAbout(spell(one), now)),
  );
  if (!guard) return undefined;
  const hasOtherBranch = gained.some(({ guards }) =>
    guards.some((other) => other !== guard && other.start === guard.start),
  );
  const isEnsured = current.some(
    (other) => other.start < now.start && other.guards.length < now.guards.length && isAbout(spell(guard), other),
  );
  return hasOtherBranch || isEnsured ? undefined : guard;
}

/** Assertions that are still written, and can no longer fail. */
export function findDisarmed(test: EditedTest): Observation[] {
  const currentByKey = groupBy(test.current, keyOf);
  return [...groupBy(test.old, keyOf)].flatMap(([key, twins]) => {
    const [old] = twins as [Assertion];
    const isArmed = (now: Assertion): boolean =>
      (old.isSwallowed || !now.isSwallowed) && conditionsOf(now).length <= conditionsOf(old).length;
    const heirs = currentByKey.get(key) ?? [];
    const now = heirs.filter(isArmed).length < twins.length ? heirs.find((heir) => !isArmed(heir)) : undefined;
    if (!now) return [];
    if (now.isSwallowed && !twins.some(({ isSwallowed }) => isSwallowed)) {
      const rest = 'the failure of an assertion and';
      return test.weakened('warn', [`now catches ${rest} goes on`, `now catch ${rest} go on`], old, now);
    }
    const guard = escapeOf(test, now, twins);
    if (!guard) return [];
    const says: Observation['says'] = [
      `now asserts only when ${inCode(spell(guard))}`,
      'now assert only under a new condition',
    ];
    return test.weakened('warn', says, old, { ...now, line: guard.line });
  });
}
