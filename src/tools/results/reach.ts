import { readdirSync } from 'node:fs';
import { hookPath, realRoot } from './hooks.ts';
import type { ReachRecord } from './injected/shared/marks.ts';
import { linesOf, parseJsonLine } from './lines.ts';
import type { Stage } from './runner.ts';
import type { Reach } from './test-run.ts';

/** Puts together what several processes or runs recorded, each with a table of marks of its own. */
export class ReachBuilder {
  readonly #places = new Map<string, number>();
  readonly #units = new Map<string | undefined, Set<number>>();

  placeOf(mark: string): number {
    if (!this.#places.has(mark)) this.#places.set(mark, this.#places.size);
    return this.#places.get(mark) as number;
  }

  /** `table` gives this builder's place for each place in `reached`. With no unit, the marks count for all. */
  add(unit: string | undefined, reached: readonly number[], table: readonly number[]): void {
    const places = this.#units.get(unit) ?? new Set();
    for (const place of reached) places.add(table[place] as number);
    this.#units.set(unit, places);
  }

  build(): Reach {
    const units = [...this.#units].flatMap(([unit, places]) => (unit === undefined ? [] : [[unit, [...places]]]));
    return {
      marks: [...this.#places.keys()],
      shared: [...(this.#units.get(undefined) ?? [])],
      units: Object.fromEntries(units),
    };
  }
}

/** Undefined when nothing was recorded, or a part of it is damaged. */
export async function readReach(stage: Stage): Promise<Reach | undefined> {
  const root = realRoot(stage);
  const relative = (path: string): string => (`${path}/`.startsWith(`${root}/`) ? path.slice(root.length + 1) : path);
  const builder = new ReachBuilder();
  const names = readdirSync(hookPath(stage, 'reach'));
  for (const name of names) {
    const table: number[] = [];
    for await (const line of linesOf(hookPath(stage, 'reach', name))) {
      const record = parseJsonLine<ReachRecord>(line);
      if (!Array.isArray(record?.marks) || !Array.isArray(record.reached)) return undefined;
      for (const mark of record.marks) table.push(builder.placeOf(mark.split('\t').map(relative).join('\t')));
      builder.add(record.unit && relative(record.unit), record.reached, table);
    }
  }
  return names.length > 0 ? builder.build() : undefined;
}
