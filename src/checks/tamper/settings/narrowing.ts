import type { Severity } from '../../../core/finding.ts';
import { listOf } from '../../../core/words.ts';
import type { TamperRule } from '../rules.ts';
import type { Weakening } from '../weakening.ts';
import type { Comparison } from './comparison.ts';
import { describeFiles } from './file-sets.ts';
import { placeOf, type Run } from './runs.ts';
import { filesOf, type Selection, selectionOf } from './selection.ts';

const code = (words: string[]): string => listOf(words.map((word) => `\`${word}\``));

/** Both only leave tests out, and the new one names something that the old did not. */
function excludesMore(old: string, filter: string): boolean {
  const excluded = (text: string): string[] =>
    /^--?(?:skip|exclude|grep-invert)\S* (.*)/.exec(text)?.[1]?.split(/[|,]/) ??
    text.match(/(?:![=~]|\bnot +|~)[\w.]+/g) ??
    [];
  return excluded(old).length > 0 && excluded(filter).some((term) => !excluded(old).includes(term));
}

/** The files that the old run checked, and none of the others does. */
export async function filesLost(comparison: Comparison, old: Run, others: Run[]): Promise<string[]> {
  const lost = new Set(await filesOf(comparison, old));
  for (const run of others)
    if (lost.size > 0 && selectionOf(run).off.length === 0)
      for (const path of await filesOf(comparison, run)) lost.delete(path);
  return [...lost];
}

/** `others` are further runs of the same tool whose failure counts. `fresh` are those of them that the change brings. */
export async function narrowedArguments(
  comparison: Comparison,
  old: Run,
  run: Run,
  { others, fresh }: { others: Run[]; fresh: Run[] },
): Promise<Weakening[]> {
  const [was, now, rest] = [selectionOf(old), selectionOf(run), others.map(selectionOf)];
  const gained = (group: keyof Selection): string[] => now[group].filter((word) => !was[group].includes(word));
  const found: Weakening[] = [];
  const report = (rule: TamperRule, severity: Severity, what: string[], fact: string): void => {
    const places = { before: placeOf(old), after: placeOf(run) };
    if (what.length > 0)
      found.push({ rule, severity, message: `\`${run.tool}\` ${fact}.`, subject: [run.tool, what], ...places });
  };
  if (was.off.length > 0) return [];
  const lenient = gained('lenient');
  const isSure = lenient.some((option) => option !== '--passWithNoTests');
  report(
    'tamper/failure-ignored',
    isSure ? (run.kind === 'test' ? 'block' : 'warn') : 'note',
    lenient,
    `now runs with ${code(lenient)}, and so succeeds ${isSure ? 'whatever it finds' : 'when it finds no tests'}`,
  );
  report('tamper/suppression-added', 'warn', gained('silenced'), `now ignores ${code(gained('silenced'))}`);
  if (run.kind === 'build' || gained('unknown').length > 0) return found;

  const isWhole = ({ off, filters }: Selection): boolean =>
    off.length === 0 && filters.every((each) => was.filters.includes(each));
  if (!rest.some(isWhole)) {
    report(
      'tamper/config-narrowed',
      'warn',
      gained('off'),
      `now runs with ${code(gained('off'))}, which runs no tests`,
    );
    // One filter put for another may select more, unless it only adds a condition.
    const filters = gained('filters').filter((filter) =>
      was.filters.every(
        (each) =>
          now.filters.includes(each) ||
          (filter.startsWith(each) && !/ or |\|/.test(filter)) ||
          excludesMore(each, filter),
      ),
    );
    const widensList =
      /^cargo/.test(run.tool) && was.filters.length > 0 && !filters.some((each) => /^--(skip|exclude)/.test(each));
    if (fresh.length === 0 && !widensList)
      report('tamper/config-narrowed', 'warn', filters, `now runs only what ${code(filters)} lets through`);
  }
  const breadth = was.breadth.filter((option) => ![now, ...rest].some((each) => each.breadth.includes(option)));
  const isReplaced = (option: string): boolean => option === '--all-features' && fresh.length > 0;
  const dropped = breadth.filter((option) => !isReplaced(option));
  report('tamper/config-narrowed', 'warn', dropped, `no longer runs with ${code(dropped)}`);

  const pathsDiffer = String(was.paths) !== String(now.paths) || gained('excluded').length > 0;
  if (!pathsDiffer || old.folder !== run.folder || was.unknown.length > now.unknown.length) return found;
  const lost = await filesLost(comparison, old, [run, ...others]);
  const fact =
    run.kind === 'test' ? `runs ${describeFiles(lost, 'test file')}` : `checks ${describeFiles(lost, 'file')}`;
  report('tamper/config-narrowed', 'warn', lost, `no longer ${fact}`);
  return found;
}
