import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseEnv } from 'node:util';
import { sizeOf } from '../../../agents/transcripts/files.ts';
import { limits } from '../../../core/limits.ts';
import { parseValue as ini } from '../../../tools/manifests/syntax/ini.ts';
import { parseValue as json } from '../../../tools/manifests/syntax/json.ts';
import { parseValue as pom } from '../../../tools/manifests/syntax/pom.ts';
import { parseValue as toml } from '../../../tools/manifests/syntax/toml.ts';
import { textsOf, type Value, valueAt } from '../../../tools/manifests/syntax/value.ts';
import { parseValue as yaml } from '../../../tools/manifests/syntax/yaml.ts';

export { sizeOf };

export type Variables = Record<string, string | undefined>;

/** MySQL's and AWS's files have lines that are neither a section nor a key. */
const looseIni = (text: string): Value => ini(text.replace(/^[^[=\n]*$/gm, ''));
const PARSERS = { json, yaml, toml, pom, ini: looseIni };

export type ConfigSyntax = keyof typeof PARSERS;

/** Undefined for a file that is missing, unreadable or too large. */
export function readText(path: string | undefined): string | undefined {
  try {
    return path && (sizeOf(path) ?? Infinity) <= limits.readBytes ? readFileSync(path, 'utf8') : undefined;
  } catch {
    return undefined;
  }
}

export function parseConfig(text: string | undefined, syntax: ConfigSyntax): Value | undefined {
  try {
    return text ? PARSERS[syntax](text) : undefined;
  } catch {
    return undefined;
  }
}

export function readConfig(path: string | undefined, syntax: ConfigSyntax): Value | undefined {
  return parseConfig(readText(path), syntax);
}

export function textAt(value: Value | undefined, ...keys: string[]): string | undefined {
  return textsOf(valueAt(value, ...keys))[0] || undefined;
}

export function readVariables(path: string | undefined): Variables {
  return parseEnv(readText(path) ?? '') as Variables;
}

/** The nearest file of that name, in the folder or above it. */
export function findUp(folder: string | undefined, name: string): string | undefined {
  if (folder === undefined) return undefined;
  if (existsSync(join(folder, name))) return join(folder, name);
  return dirname(folder) === folder ? undefined : findUp(dirname(folder), name);
}

/** The paths that a word with a `*` in its last part stands for. */
export function filesMatching(path: string): string[] {
  const [folder, name] = [dirname(path), path.slice(path.lastIndexOf('/') + 1)];
  if (!name.includes('*')) return [path];
  const [start = '', end = ''] = [name.split('*')[0], name.split('*').at(-1)];
  const names = existsSync(`${folder}/.`) ? readdirSync(folder).sort() : [];
  return names.filter((each) => each.startsWith(start) && each.endsWith(end)).map((each) => join(folder, each));
}

export function inHome({ HOME }: Variables, path: string): string | undefined {
  return HOME && join(HOME, path);
}
