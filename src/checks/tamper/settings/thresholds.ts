import { groupBy } from '../../../core/collections.ts';
import { keysFor } from '../../../tools/list.ts';
import type { Setting } from '../../../tools/manifests/tool-settings.ts';
import type { Weakening } from '../weakening.ts';
import { lineOf, type SettingEdit } from './setting-edits.ts';

const FLOORS = [
  keysFor('floor'),
  /^command\.--(cov-)?fail-under|^(coverage\.report|pylint\.\w+|interrogate)\.fail.under$/,
  /^command\.(--(lines|branches|functions|statements|coverage\.|test-coverage-)|coverage$)/,
  /^phpstan\.parameters\.level$|^simplecov\.minimum/,
  /^nyc\.(lines|branches|functions|statements)$|^codecov\.coverage\.status\..*\.target$/,
  /^variable\.(?!.*(warn|version|timeout|max))((?=.*cov).*(min|threshold|target|required|floor|limit)|.*fail.under|threshold$|min.*(score|pass.?rate))/i,
];
const CEILINGS = [
  /^command\.--max-|^variable\.(max|allowed).*(warnings|errors|failures|violations)$|^codecov\.coverage\.status\..*\.threshold$/i,
  keysFor('ceiling', /^(flake8|ruff)\..*max.complexity$|^simplecov\.maximum/),
];

const numberOf = ({ value }: Setting): number => (/^-?[\d.]+%?$/.test(value) ? Number.parseFloat(value) : Number.NaN);
const isNumber = (setting: Setting): boolean => !Number.isNaN(numberOf(setting));
const nameOf = (key: string): string =>
  `\`${key
    .replace(/^\w+\./, '')
    .split('.')
    .slice(-3)
    .join('.')}\``;

/** 1 where more is stricter, -1 where less is, and 0 for a key that is no limit. */
function directionOf(key: string): number {
  return FLOORS.some((floor) => floor.test(key)) ? 1 : CEILINGS.some((ceiling) => ceiling.test(key)) ? -1 : 0;
}

function loosened({ edit, key }: SettingEdit, old: Setting, now: Setting | undefined, fact: string): Weakening {
  return {
    rule: 'tamper/threshold-lowered',
    severity: 'warn',
    message: `${nameOf(key)} ${fact}.`,
    before: lineOf(edit.before, old),
    after: lineOf(edit.after, now),
    subject: [key, old.scope, old.value, now?.value ?? null],
  };
}

function changedLimits(change: SettingEdit, direction: number): Weakening[] {
  const [removed, added] = [change.removed.filter(isNumber), change.added.filter(isNumber)];
  const byScope = groupBy(added, ({ scope }) => scope);
  const strictness = (setting: Setting): number => direction * numberOf(setting);
  return removed.flatMap((old, index) => {
    const now = byScope.get(old.scope)?.shift() ?? (added.length === removed.length ? added[index] : undefined);
    if (!now || strictness(now) >= strictness(old)) return [];
    return loosened(change, old, now, `went ${direction > 0 ? 'down' : 'up'} from ${old.value} to ${now.value}`);
  });
}

/** A limit for some paths, below the limit that held for them as part of the whole. */
function newExceptions(change: SettingEdit): Weakening[] {
  const [, table, metric] = /^(.*(?:coverageThreshold|thresholds))\..+\.(\w+)$/.exec(change.key) ?? [];
  if (!table || change.before.length > 0) return [];
  const whole = change.edit.before.settings.find(
    ({ key }) => key === `${table}.global.${metric}` || key === `${table}.${metric}`,
  );
  return change.added.flatMap((now) =>
    whole && numberOf(now) >= 0 && numberOf(now) < numberOf(whole)
      ? loosened(change, whole, now, `is now ${now.value}, below the overall ${whole.value}`)
      : [],
  );
}

/** A floor that is gone from its place, while the change brings none as high. */
function droppedFloor(change: SettingEdit, highestNew: number, floorsLeft: Set<string>): Weakening[] {
  const { edit, tool, removed, after } = change;
  const [old] = removed.filter(isNumber);
  if (!old || after.length > 0 || numberOf(old) <= Math.max(0, highestNew) || edit.after.text === undefined) return [];
  const isScriptGone = !edit.after.scripts.some(({ job, name }) => (job ?? name) === old.scope);
  if (tool === 'variable' || change.key === 'command.coverage' || (tool === 'command' && isScriptGone)) return [];
  if (highestNew >= 0)
    return [loosened(change, old, undefined, `was ${old.value}, and the highest new limit is ${highestNew}`)];
  const weakening = loosened(change, old, undefined, `was ${old.value}, and is no longer set`);
  return [{ ...weakening, severity: floorsLeft.has(`${edit.path} ${old.value}`) ? 'note' : 'warn' }];
}

export function loweredThresholds(changes: SettingEdit[]): Weakening[] {
  const limits = changes.filter(({ key }) => directionOf(key) !== 0);
  const floors = limits.filter(({ key }) => directionOf(key) > 0);
  // A floor that is now a variable may be anything.
  const highestNew = floors
    .flatMap(({ added }) => added)
    .reduce((highest, each) => Math.max(highest, isNumber(each) ? numberOf(each) : 100), -1);
  const floorsLeft = new Set(
    [...new Set(floors.map(({ edit }) => edit))].flatMap(({ path, after }) =>
      after.settings.filter(({ key }) => directionOf(key) > 0).map(({ value }) => `${path} ${value}`),
    ),
  );
  return [
    ...limits.flatMap((change) => changedLimits(change, directionOf(change.key))),
    ...floors.flatMap((change) => [...newExceptions(change), ...droppedFloor(change, highestNew, floorsLeft)]),
  ];
}
