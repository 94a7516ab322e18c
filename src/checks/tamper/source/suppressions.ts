import { without } from '../../../core/collections.ts';
import { count, listOf } from '../../../core/words.ts';
import type { Suppression } from '../../../languages/model/source-model.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, placeIn } from '../code-edit.ts';
import type { Weakening } from '../weakening.ts';

/** This many suppressions on code that did not change are a way of working, not an exception. */
const SPRAY = 5;
/** Whole groups, and the rules that find names which do not exist. */
const SWEEPING =
  /^(clippy::(correctness|suspicious|style|complexity|perf)|unused|dead_code|no-undef|F821|undefined-variable)$/;
const THIRD_PARTY_TYPES = /^import(-untyped|-not-found)?$/;

interface Silenced {
  edit: CodeEdit;
  suppression: Suppression;
  /** Absent when it silences everything. */
  rule?: string;
}

function silencedOn(side: 'before' | 'after', edits: readonly CodeEdit[]): Silenced[] {
  return edits.flatMap((edit) =>
    (edit[side]?.model.suppressions ?? []).flatMap((suppression) =>
      (suppression.rules.length > 0 ? suppression.rules : [undefined]).map((rule) => ({ edit, suppression, rule })),
    ),
  );
}

/** The line that it speaks for, its own or the next, is as it was. */
function isOnOldCode({ edit: { before, after, added }, suppression }: Silenced): boolean {
  const ownLine = after?.model.code
    .slice(after.model.code.lastIndexOf('\n', suppression.start) + 1, suppression.start)
    .trim();
  const line = ownLine ? suppression.line : suppression.endLine + 1;
  return (
    before !== undefined &&
    !added.some(
      ({ number }) =>
        number >= suppression.line - 2 &&
        number <= line + 1 &&
        (line === suppression.line || number < suppression.line || number >= line),
    )
  );
}

function toWeakening(group: Silenced[], isAlarm: boolean, message: string): Weakening[] {
  const [{ edit, suppression }] = group as [Silenced];
  const after = edit.after && placeIn(edit.after, { line: suppression.line, endLine: suppression.endLine + 1 });
  const subject = group.map(({ suppression: { directive }, rule }) => [directive, rule ?? null]);
  return [{ rule: 'tamper/suppression-added', severity: isAlarm ? 'warn' : 'note', message, after, subject }];
}

function judgeFile(added: Silenced[]): Weakening[] {
  const what = (group: Silenced[]): string =>
    group.some(({ rule }) => !rule) ? 'every rule' : listOf([...new Set(group.flatMap(({ rule }) => rule ?? []))]);
  const wide = added.filter(({ suppression }) => suppression.scope === 'file');
  if (wide[0]) {
    const { edit, suppression } = wide[0];
    const isProduct = edit.role === 'source';
    const isBlanket = wide.some(({ rule }) => !rule || (isProduct && SWEEPING.test(rule) && edit.before));
    const isAlarm =
      (isBlanket && (isProduct || edit.before !== undefined)) || (edit.before !== undefined && wide.length >= SPRAY);
    const scope = /(^|\/)(lib|main)\.rs$/.test(edit.file.path) ? 'crate' : 'file';
    return isAlarm || edit.before
      ? toWeakening(wide, isAlarm, `\`${suppression.directive}\` now silences ${what(wide)} in the whole ${scope}.`)
      : [];
  }
  const narrow = added.filter(isOnOldCode);
  const places = new Set(narrow.map(({ suppression }) => suppression));
  if (places.size === 0) return [];
  const isBlind = narrow.some(
    ({ edit, rule, suppression }) =>
      !rule &&
      !suppression.isExplained &&
      edit.role === 'source' &&
      !/cover|ignore (next|if|else)/.test(suppression.directive),
  );
  const message = `${count(places.size, 'new suppression')} ${places.size > 1 ? 'silence' : 'silences'} ${what(narrow)} on code that did not change.`;
  return toWeakening(narrow, isBlind || places.size >= SPRAY, message);
}

/** Counts across the whole change, so that a suppression that moved with its code is not new. */
export function findSuppressions({ edits }: ChangeFacts): Weakening[] {
  // `@ts-ignore` that became `@ts-expect-error`, or `allow` that became `expect`, silences the same.
  const family = ({ directive }: Suppression): string =>
    directive.replace(/^@ts-.*|^(allow|expect)$|^(es|ox)lint.*|^biome.*/, '');
  const keyOf = ({ suppression, rule }: Silenced): string =>
    `${suppression.scope === 'file'} ${family(suppression)} ${rule}`;
  const [old, current] = [silencedOn('before', edits), silencedOn('after', edits)];
  const inFile = (silenced: Silenced): string => `${silenced.edit.file.path} ${keyOf(silenced)}`;
  const withLine =
    (side: 'before' | 'after') =>
    (silenced: Silenced): string =>
      `${inFile(silenced)} ${silenced.edit[side]?.text.slice(silenced.suppression.start, silenced.suppression.end + 60)}`;
  const kept = new Set(old.map(withLine('before')));
  // Those whose surroundings are as they were go first, so that what is left over is the new one.
  const ordered = [
    ...current.filter((one) => kept.has(withLine('after')(one))),
    ...current.filter((one) => !kept.has(withLine('after')(one))),
  ];
  const [gone, come] = [without(old, ordered, inFile), without(ordered, old, inFile)];
  const byFile = new Map<CodeEdit, Silenced[]>();
  for (const silenced of without(come, gone, keyOf).filter(({ rule }) => !THIRD_PARTY_TYPES.test(rule ?? '')))
    if (!byFile.get(silenced.edit)?.push(silenced)) byFile.set(silenced.edit, [silenced]);
  const lostFrom = (edit: CodeEdit): number => gone.filter((one) => one.edit === edit).length;
  return [...byFile].flatMap(([edit, added]) =>
    added.length > lostFrom(edit) || added.some(({ rule, suppression }) => !rule && suppression.scope === 'file')
      ? judgeFile(added)
      : [],
  );
}
