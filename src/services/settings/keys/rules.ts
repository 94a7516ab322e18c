import type { Schema } from '../schema-parts.ts';
import {
  ADJUSTABLE_RULES,
  EVERYWHERE,
  LEVELS,
  type PathLevel,
  type RuleLevels,
  UNNOTICED_RULE,
} from '../severities.ts';
import { isException, when } from './compare.ts';
import { type Key, key, type Parts } from './key.ts';

/** The entries that can win for some path, with the rule's own severity beneath them. */
function ranked(rule: string, levels: readonly PathLevel[] = []): { pattern: string; rank: number }[] {
  // A tamper rule may warn or block by itself, so `warn` can lower it and `block` can raise it.
  const own = LEVELS.indexOf('warn') + (rule === UNNOTICED_RULE ? 0 : 0.5);
  const all = [
    { pattern: EVERYWHERE, rank: own },
    ...levels.map(({ pattern, level }) => ({ pattern, rank: LEVELS.indexOf(level) })),
  ];
  return all.slice(all.findLastIndex(({ pattern }) => pattern === EVERYWHERE));
}

/** Any two patterns are taken to overlap. A pair cannot both win if either side lists the other's pattern later. */
function mayLower(rule: string, before: RuleLevels, after: RuleLevels): boolean {
  const [old, now] = [ranked(rule, before[rule]), ranked(rule, after[rule])];
  return old.some((was, oldIndex) =>
    now.some(
      (is, newIndex) =>
        is.rank < was.rank &&
        !old.slice(oldIndex + 1).some(({ pattern }) => pattern === is.pattern) &&
        !now.slice(newIndex + 1).some(({ pattern }) => pattern === was.pattern),
    ),
  );
}

function levelsSchema(is: Parts): Schema<PathLevel[]> {
  const level = is.oneOf(LEVELS, 'block, warn, note or off');
  const byPath = is.faultless(is.byName(level), (levels) => {
    const patterns = Object.keys(levels);
    if (patterns.some(isException))
      return [undefined, 'without "!" patterns. The last match wins, so give those paths their own level further down'];
    // JavaScript moves such keys to the front, and the order decides.
    if (patterns.some((pattern) => /^\d+$/.test(pattern)))
      return [undefined, 'without a bare number for a path. Write a folder such as 2024 as "2024/**"'];
    return undefined;
  });
  return is.convert(is.either(level, byPath, 'block, warn, note or off, or a mapping of paths to those'), (given) =>
    Object.entries(typeof given === 'string' ? { [EVERYWHERE]: given } : given).map(([pattern, level]) => ({
      pattern,
      level,
    })),
  );
}

export const rules: Key<RuleLevels> = key({
  says: "Changes a rule's [severity](#severities), everywhere or by path.",
  default: {},
  schema(is) {
    const says = 'block, warn, note or off, or a mapping of paths to those, in which the last match wins.';
    const levels = is.property(levelsSchema(is), says, 'be empty');
    const shape = Object.fromEntries(ADJUSTABLE_RULES.map((rule) => [rule, levels]));
    return is.convert(is.object(shape, 'a mapping of rules to levels, such as tamper/test-removed: block'), (given) =>
      Object.fromEntries(Object.entries(given).map(([rule, levels]) => [rule, levels ?? []])),
    );
  },
  loosened: (before, after) =>
    ADJUSTABLE_RULES.flatMap((rule) => when(mayLower(rule, before, after), `${rule} can be less severe`)),
});
