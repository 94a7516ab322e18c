import { groupBy } from '../../../core/collections.ts';
import type { Severity } from '../../../core/finding.ts';
import { listOf } from '../../../core/words.ts';
import { keysFor } from '../../../tools/list.ts';
import type { Setting } from '../../../tools/manifests/tool-settings.ts';
import type { TamperRule } from '../rules.ts';
import type { Weakening } from '../weakening.ts';
import { lineOf, type SettingEdit } from './setting-edits.ts';

const IGNORED = 'tamper/failure-ignored';
const NARROWED = 'tamper/config-narrowed';
const SUPPRESSED = 'tamper/suppression-added';
const [ON, OFF, ANY] = [/^true$/i, /^false$/i, /./];

/** A key, the values that make a check weaker, and what follows from them. */
const SWITCHES: readonly [RegExp, RegExp, TamperRule, Severity, string][] = [
  [keysFor('ignoresFailures'), ON, IGNORED, 'block', 'failing tests do not fail the build'],
  [
    keysFor('ignoresFindings', /^codecov\..*\.informational$|^ruff\.exit-zero$|^flake8\.exit.zero$/),
    ON,
    IGNORED,
    'warn',
    'what the check finds does not fail it',
  ],
  [keysFor('failsOnFindings'), OFF, IGNORED, 'warn', 'what the check finds does not fail the build'],
  [/^golangci\.run\.issues-exit-code$/, /^0$/, IGNORED, 'warn', 'what the linter finds does not fail it'],
  [keysFor('ignoresUnhandledErrors'), ON, IGNORED, 'warn', 'unhandled errors do not fail the run'],
  [keysFor('passesWithoutTests'), ON, IGNORED, 'note', 'a run without tests succeeds'],
  [keysFor('skipsTests'), ON, NARROWED, 'warn', 'the tests do not run'],
  [keysFor('runsTests'), OFF, NARROWED, 'warn', 'the tests do not run'],
  [keysFor('skipsCheck'), ON, NARROWED, 'warn', 'the check does not run'],
  [keysFor('filtersTests'), ANY, NARROWED, 'warn', 'some tests are left out'],
  [keysFor('picksMarkers'), ANY, NARROWED, 'warn', 'tests are picked by marker'],
  [
    /^mypy\.ignore_errors$|^tsconfig\.compilerOptions\.noCheck$/,
    ON,
    SUPPRESSED,
    'warn',
    'type errors are not reported',
  ],
  [/^dotnet\.PropertyGroup\.Nullable$/, /^disable$/, SUPPRESSED, 'warn', 'uses of null are not checked'],
  [/^pyright\.typeCheckingMode$/, /^off$/, SUPPRESSED, 'warn', 'type errors are not reported'],
  [/^biome\.linter\.(enabled|rules\.recommended)$/, OFF, SUPPRESSED, 'warn', 'its rules are not checked'],
];
const STRICTNESS = keysFor(
  'strictness',
  /^tsconfig\.compilerOptions\.(strict\w*|noImplicit\w+|noUnused\w+|noUncheckedIndexedAccess|noFallthroughCasesInSwitch|exactOptionalPropertyTypes|checkJs)$|^mypy\.(strict\w*|disallow_\w+|check_untyped_defs|warn_return_any)$/,
);
const RULE_LEVEL =
  /^(?:(?:eslint|biome)\.(?:.*\.)?rules|cargo\.(?:workspace\.)?lints)\.(.+?)(?:\.level)?$|^pyright\.(report\w+)$/;
const LEVELS = new Map(
  Object.entries({
    off: 0,
    allow: 0,
    none: 0,
    0: 0,
    warn: 1,
    warning: 1,
    info: 1,
    1: 1,
    error: 2,
    deny: 2,
    forbid: 2,
    2: 2,
  }),
);
const IGNORED_RULES =
  /^(ruff|flake8)\.(extend.)?(ignore$|per.file.ignores)|^mypy\.disable_error_code$|^pylint\..*disable$|^swiftlint\.disabled_rules$|^dotnet\.PropertyGroup\.NoWarn$|^phpstan\.parameters\.ignoreErrors(\.(message|identifier))?$|^golangci\.(linters\.disable|(issues\.exclude-rules|linters\.exclusions\.rules)\.linters|issues\.exclude)$/;
const ENABLED_RULES = /^(ruff|flake8)\.(extend.)?select$|^golangci\.linters\.enable$/;
const BESIDE_THE_PRODUCT =
  /test|spec|example|script|docs?\b|bench|generated|migration|vendor|_pb2|__init__|\.d\.ts|config/i;
const FEW_RULES = 2;

const code = (words: string[]): string => listOf([...new Set(words)].map((word) => `\`${word}\``));
const nameOf = ({ key, scope }: Setting): string =>
  `\`${key.replace(/.*\.(?=[^.]+$)/, '')}\`${scope && ` for ${scope}`}`;
const isAside = ({ key, scope }: Setting, path: string): boolean =>
  BESIDE_THE_PRODUCT.test(`${scope} ${/per.file.ignores(.*)/.exec(key)?.[1] ?? ''} ${path.replace(/config/g, '')}`);

function finding(
  change: SettingEdit,
  rule: TamperRule,
  severity: Severity,
  message: string,
  settings: Setting[],
): Weakening {
  const isRemoval = settings[0] !== undefined && change.removed.includes(settings[0]);
  return {
    rule,
    severity,
    message,
    before: lineOf(change.edit.before, isRemoval ? settings[0] : change.removed[0]),
    after: lineOf(change.edit.after, isRemoval ? undefined : settings[0]),
    subject: settings.map(({ key, scope, value }) => [key, scope, value]),
  };
}

function thrownSwitches(change: SettingEdit): Weakening[] {
  const [, weak, rule, severity, effect] = SWITCHES.find(([key]) => key.test(change.key)) ?? [];
  if (!weak || !rule || !severity) return [];
  return change.added.flatMap((setting) => {
    if (!weak.test(setting.value) || change.removed.some(({ value }) => weak === ANY && !setting.value.includes(value)))
      return [];
    const isBlanket = rule === SUPPRESSED && !setting.scope;
    const isRoutine = (change.isNewTool && !isBlanket) || (rule === SUPPRESSED && isAside(setting, change.edit.path));
    // A Maven profile holds only for those who ask for it.
    const level = isRoutine ? 'note' : change.key.startsWith('maven.profiles') ? 'warn' : severity;
    return finding(change, rule, level, `${nameOf(setting)} is now \`${setting.value}\`, so ${effect}.`, [setting]);
  });
}

function lostStrictness(change: SettingEdit): Weakening[] {
  if (!STRICTNESS.test(change.key) || change.isNewTool || change.isRetired) return [];
  const { settings } = change.edit.after;
  const off = change.added.find(({ value }) => OFF.test(value));
  const dropped = change.added.length === 0 ? change.removed.find(({ value }) => ON.test(value)) : undefined;
  const isInherited = (): boolean =>
    settings.some(({ key, value }) => key === 'tsconfig.extends' || (/\.strict$/.test(key) && ON.test(value)));
  const setting = off ?? (dropped && !dropped.scope && !isInherited() ? dropped : undefined);
  if (!setting) return [];
  const severity = isAside(setting, change.edit.path) ? 'note' : 'warn';
  return [
    finding(change, SUPPRESSED, severity, `${nameOf(setting)} is ${off ? 'now off' : 'no longer on'}.`, [setting]),
  ];
}

/** A rule that a linter stops reporting. `wasOn` is true where the file itself had asked for it. */
interface Silenced {
  change: SettingEdit;
  setting: Setting;
  name: string;
  wasOn: boolean;
}

function silencedRules(change: SettingEdit): Silenced[] {
  const { key, added, removed, after } = change;
  if (IGNORED_RULES.test(key))
    return added.map((setting) => ({
      change,
      setting,
      name: setting.value,
      // PHPStan's entries hold for the whole project unless they name a path.
      wasOn: /^(ALL|all|[EFW])$/.test(setting.value) || (change.tool === 'phpstan' && !setting.scope),
    }));
  if (ENABLED_RULES.test(key) && after.length > 0 && added.length === 0)
    return removed
      .filter(({ value }) => !after.some((kept) => kept.value === 'ALL' || value.startsWith(kept.value)))
      .map((setting) => ({ change, setting, name: setting.value, wasOn: false }));
  const switched = /^(?:rubocop|detekt)\.(.+)\.(?:Enabled|active)$/.exec(key)?.[1];
  if (switched)
    return added.flatMap((setting) =>
      OFF.test(setting.value) ? { change, setting, name: switched, wasOn: removed.length > 0 } : [],
    );
  const name = RULE_LEVEL.exec(key)?.slice(1).find(Boolean);
  if (!name || (change.tool === 'eslint' && name.includes('.')) || /\.(priority|options\..*)$/.test(name)) return [];
  return added.flatMap((setting) => {
    const level = LEVELS.get(setting.value);
    const old = removed.find(
      ({ value, line }) =>
        LEVELS.has(value) &&
        !change.before.some((each) => each.line === line && /^[a-z]/.test(each.value) && each.value !== value),
    );
    const isOption =
      /^\d/.test(setting.value) &&
      after.some(({ line, value }) => line <= setting.line && /^(warn|error)$/.test(value));
    if (level === undefined || isOption || level >= (LEVELS.get(old?.value ?? '') ?? 1)) return [];
    return { change, setting, name, wasOn: old !== undefined };
  });
}

function silencedIn(all: Silenced[]): Weakening[] {
  const serious = all.filter(({ change, setting }) => !change.isNewTool && !isAside(setting, change.edit.path));
  const isBlanket = all.some(({ name, setting, change }) => name === 'ALL' && !isAside(setting, change.edit.path));
  const warns = isBlanket || serious.length > FEW_RULES || serious.some(({ wasOn }) => wasOn);
  const shown = serious.length > 0 ? serious : all;
  if (!shown[0]) return [];
  const { change } = shown[0];
  const message = `The ${change.tool} settings now turn off or lower ${code(shown.map(({ name }) => name))}.`;
  return [
    finding(
      change,
      SUPPRESSED,
      warns ? 'warn' : 'note',
      message,
      shown.map(({ setting }) => setting),
    ),
  ];
}

/** Switches that were thrown, strictness that was given up, and rules that were turned off. */
export function weakerValues(changes: SettingEdit[]): Weakening[] {
  const silenced = groupBy(changes.flatMap(silencedRules), ({ change }) => `${change.edit.path} ${change.tool}`);
  return [
    ...changes.flatMap(thrownSwitches),
    ...changes.flatMap(lostStrictness),
    ...[...silenced.values()].flatMap(silencedIn),
  ];
}
