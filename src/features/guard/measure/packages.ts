import { dirname, join } from 'node:path';
import { type ConfigSyntax, findUp, inHome, readConfig, readText, textAt, type Variables } from './files.ts';

export type Ecosystem = 'npm' | 'jsr' | 'cargo' | 'python' | 'gem' | 'maven' | 'gradle' | 'other';

export interface Package {
  folder: string;
  name?: string;
  version?: string;
  /** Where its own files send it, if not to the usual place. */
  registry?: string;
}

/** The manifests, and the tables in them that may hold the name and the version. */
const MANIFESTS: Partial<Record<Ecosystem, [files: string[], syntax: ConfigSyntax, tables: string[][]]>> = {
  npm: [['package.json'], 'json', [[]]],
  jsr: [['jsr.json', 'deno.json', 'deno.jsonc'], 'json', [[]]],
  cargo: [['Cargo.toml'], 'toml', [['package'], ['workspace', 'package']]],
  python: [['pyproject.toml'], 'toml', [['project'], ['tool', 'poetry']]],
  maven: [['pom.xml'], 'pom', [[], ['parent']]],
  gradle: [['gradle.properties'], 'ini', [[]]],
};

export function readPackage(ecosystem: Ecosystem, start: string): Package {
  const [files = [], syntax = 'json', tables = []] = MANIFESTS[ecosystem] ?? [];
  const file = files.map((name) => findUp(start, name)).find(Boolean);
  const manifest = readConfig(file, syntax);
  const field = (key: string): string | undefined => tables.map((keys) => textAt(manifest, ...keys, key)).find(Boolean);
  const version = field('version');
  const repository = version?.endsWith('-SNAPSHOT') ? 'snapshotRepository' : 'repository';
  const folder = file ? dirname(file) : start;
  return {
    folder,
    name: field(ecosystem === 'maven' ? 'artifactId' : 'name'),
    // Cargo's `version.workspace = true`.
    version: version === 'true' ? inheritedVersion(folder) : version,
    registry:
      textAt(manifest, 'publishConfig', 'registry') ?? textAt(manifest, 'distributionManagement', repository, 'url'),
  };
}

function inheritedVersion(folder: string): string | undefined {
  const manifests = [join(folder, 'Cargo.toml'), findUp(dirname(folder), 'Cargo.toml')];
  return manifests.map((file) => textAt(readConfig(file, 'toml'), 'workspace', 'package', 'version')).find(Boolean);
}

/** A key of npm's settings, such as `registry` or `@scope:registry`. */
export function npmSetting(key: string, folder: string | undefined, env: Variables): string | undefined {
  const lines = [findUp(folder, '.npmrc'), inHome(env, '.npmrc')].flatMap((file) =>
    (readText(file) ?? '').split('\n').reverse(),
  );
  const line = lines.find((each) => each.split('=')[0]?.trim() === key);
  return (
    env[`npm_config_${key}`] ?? env[`NPM_CONFIG_${key.toUpperCase()}`] ?? line?.slice(line.indexOf('=') + 1).trim()
  );
}
