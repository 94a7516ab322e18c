import { groupBy } from '../../core/collections.ts';
import { count } from '../../core/words.ts';
import type { Outcome } from '../check.ts';
import type { HeadRun } from './head-run.ts';

/** How much of the suite ran under `--affected`, as the start of a summary. */
export function shareThatRan({ selection, tests, carried }: HeadRun): string[] {
  if (!selection || tests.length === 0) return [];
  const { modules, unreached } = selection;
  const left = modules?.filter((module) => unreached.includes(module)).length;
  return modules && left
    ? [`${modules.length - left} of ${count(modules.length, 'module')} tested`]
    : [`${tests.length - (carried?.size ?? 0)} of ${count(tests.length, 'test')} ran`];
}

/** What `--affected` left out, and why it could. */
export function explainSelection({ selection, carried }: HeadRun, baseTree: string): Partial<Outcome> {
  if (!selection) return {};
  const { whyAll, always, modules, unreached, since } = selection;
  const leftModules = modules?.filter((module) => unreached.includes(module)) ?? [];
  if (leftModules.length === 0 && !carried?.size)
    return { details: [`every test ran, since ${whyAll ?? 'the change may reach them all'}`] };
  const from = since === baseTree ? 'the base' : `the last tree tested (${since.slice(0, 7)})`;
  const reason = `not run, since nothing that these tests depend on differs from ${from}`;
  const groups = [...groupBy([...(carried ?? [])], ({ group }) => group)];
  const items = [...leftModules, ...groups.map(([group, tests]) => `${group} (${count(tests.length, 'test')})`)];
  return {
    details: [
      `left out the tests that depend on nothing that differs from ${from}; coverage thresholds were not checked`,
      ...[...(always ?? [])].map(([why, amount]) => `tests that ${why} always run, which added ${amount}`),
    ],
    leftOut: items.map((item) => ({ item, reason })),
  };
}
