import { TEST_TOOLS } from '../list.ts';
import { textsOf, type Value } from './syntax/value.ts';
import type { Setting } from './tool-settings.ts';

/** Keys whose value says what the rest of their table applies to. */
const SCOPE_KEYS = /^(files|module|id|counter|element|displayName|name|path|text)$/;

/** The same settings have different addresses in different files. */
const ALIASES: readonly [RegExp, string][] = [
  [/^tool[.:]/, ''],
  ...TEST_TOOLS.filter(({ settings }) => settings?.inPackageJson).map(({ name }): [RegExp, string] => [
    new RegExp(`^package\\.${name}\\.`),
    `${name}.`,
  ]),
  [/^package\.(nyc|c8)\./, 'nyc.'],
  [/^package\.eslintConfig\./, 'eslint.'],
  [/^coverage:/, 'coverage.'],
  [/^ruff\.lint\./, 'ruff.'],
  [/^(mypy|eslint|biome)\.overrides\./, '$1.'],
];

/** Every value of a file under its dotted key. */
export function flatten(root: Value, tool: string): Setting[] {
  const settings: Setting[] = [];
  const visit = ({ line, text, items, entries }: Value, path: string, outerScope: string): void => {
    if (text !== undefined) {
      const key = ALIASES.reduce((each, [alias, name]) => each.replace(alias, name), path);
      settings.push({ key, scope: outerScope, value: text, line });
    }
    for (const item of items ?? []) visit(item, path, outerScope);
    const labels = path === tool || tool === 'tsconfig' ? [] : (entries ?? []).filter(([key]) => SCOPE_KEYS.test(key));
    const scope = [outerScope, ...labels.flatMap(([, label]) => textsOf(label))].filter(Boolean).join(', ');
    for (const [key, value] of entries ?? []) {
      if (!path && key.startsWith('mypy-')) visit(value, 'mypy', key.slice('mypy-'.length));
      else visit(value, [path, key].filter(Boolean).join('.'), scope);
    }
  };
  visit(root, tool, '');
  return settings;
}
