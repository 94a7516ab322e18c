import { ReachBuilder } from '../../tools/results/reach.ts';
import type { Reach, TestResult } from '../../tools/results/test-run.ts';

/** The smallest part of a suite that holds a test and can be left out: itself in pytest, and otherwise its group. */
export function unitOf({ group, title }: TestResult): string {
  return group.endsWith('.py') ? [group, ...title].join('::') : group;
}

export const fileOfUnit = (unit: string): string => unit.split('::', 1)[0] as string;

/** The units in which every test is `isSettled`. */
export function unitsWhere(tests: readonly TestResult[], isSettled: (test: TestResult) => boolean): string[] {
  const open = new Set(tests.filter((test) => !isSettled(test)).map(unitOf));
  return [...new Set(tests.map(unitOf))].filter((unit) => !open.has(unit));
}

/** What a narrowed run recorded, with the earlier records of the units that it left out. */
export function carryReach(earlier: Reach, later: Reach | undefined, skipped: readonly string[]): Reach {
  const builder = new ReachBuilder();
  const take = ({ marks, shared, units }: Reach, wanted: readonly string[]): void => {
    const table = marks.map((mark) => builder.placeOf(mark));
    builder.add(undefined, shared, table);
    for (const unit of wanted) if (units[unit]) builder.add(unit, units[unit], table);
  };
  take(earlier, skipped);
  if (later) take(later, Object.keys(later.units));
  return builder.build();
}
