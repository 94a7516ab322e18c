import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as toml from 'smol-toml';
import { TEST_TOOLS } from '../list.ts';

type Table = Record<string, unknown>;

interface Format {
  parse(text: string): Table;
  write(table: Table): string;
}

const json: Format = { parse: JSON.parse, write: (table) => JSON.stringify(table, null, 2) };
const tomlFormat: Format = {
  parse: (text) => toml.parse(text, { integersAsBigInt: true }),
  write: (table) => toml.stringify(table, { numbersAsFloat: true }),
};

const at = (table: Table, path: string[]): unknown =>
  path.reduce<unknown>((value, key) => (value as Table | undefined)?.[key], table);

function put(table: Table, [key = '', ...rest]: string[], value: unknown): void {
  if (rest.length > 0) {
    table[key] ??= {};
    put(table[key] as Table, rest, value);
  } else if (value === undefined) delete table[key];
  else table[key] = value;
}

function restoreKeys(
  format: Format,
  before: string,
  after: string,
  keysOf: (old: Table, current: Table) => string[][],
): string {
  try {
    const [old, current] = [format.parse(before), format.parse(after)];
    const differing = keysOf(old, current).filter((path) => !isDeepStrictEqual(at(old, path), at(current, path)));
    for (const path of differing) put(current, path, at(old, path));
    return differing.length > 0 ? format.write(current) : after;
  } catch {
    return before;
  }
}

/** The scripts that `test` reaches, whatever they are called. */
function testScripts(manifest: Table): string[] {
  const scripts = (manifest.scripts ?? {}) as Record<string, string>;
  const reached = new Set(Object.keys(scripts).filter((name) => /test/.test(name)));
  for (const name of reached) {
    const words = String(scripts[name]).split(/[\s"'&|;()]+/);
    for (const word of words) if (word in scripts && !/^(build|compile)/.test(word)) reached.add(word);
  }
  return [...reached];
}

const dotted = (...keys: string[]): string[][] => keys.map((key) => key.split('.'));

function packageKeys(old: Table, current: Table): string[][] {
  const scripts = [...testScripts(old), ...testScripts(current)].map((name) => ['scripts', name]);
  const tools = TEST_TOOLS.flatMap(({ name, settings }) => (settings?.inPackageJson ? name : []));
  return [...scripts, ...dotted(...tools, 'tap', 'workspaces')];
}

const MAKE_TEST_RULE = /^[\w./-]*(test|check)[\w./-]*[ \t]*:(?!=).*\n(?:\t.*\n?)*|^\w*TEST\w*[ \t]*[:?+]?=.*\n/gim;
const BUILD_TEST_LINE = /test|skip|surefire|failsafe|<module>|include|exclude|ignore|enabled|groups/i;

function restoreMakeRules(before: string, after: string): string {
  const [old, current] = [before, after].map((text) => `${text}\n`.match(MAKE_TEST_RULE) ?? []);
  if (isDeepStrictEqual(old, current)) return after;
  // In place where the rules pair up, since the first rule is make's default.
  const remaining = [...(old ?? [])];
  return `${`${after}\n`.replace(MAKE_TEST_RULE, () => remaining.shift() ?? '')}${remaining.join('')}`;
}

/**
 * The new file with the base's test settings in it. The rest stays new, because the new code may need it: a
 * dependency, an export, one more source file.
 */
export function restoreTestSettings(path: string, before: string, after: string): string {
  const name = posix.basename(path);
  if (name === 'package.json') return restoreKeys(json, before, after, packageKeys);
  const tomlKeys = name.endsWith('.toml') ? TEST_TOOLS.flatMap(({ settings }) => settings?.tomlKeys?.[name] ?? []) : [];
  if (tomlKeys.length > 0) return restoreKeys(tomlFormat, before, after, () => dotted(...tomlKeys));
  if (/makefile$|\.mk$/i.test(name)) return restoreMakeRules(before, after);
  if (!/^(pom\.xml|CMakeLists\.txt|setup\.cfg)$|\.gradle(\.kts)?$/.test(name)) return before;
  const testLines = (text: string): string[] =>
    text
      .replace(/<dependency>[\s\S]*?<\/dependency>/g, '')
      .split('\n')
      .filter((line) => BUILD_TEST_LINE.test(line));
  return isDeepStrictEqual(testLines(before), testLines(after)) ? after : before;
}
