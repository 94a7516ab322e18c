import { posix } from 'node:path';
import { textsOf, type Value, valueAt } from './syntax/value.ts';

export interface Dependency {
  name: string;
  line: number;
}

type Reader = (text: string) => Dependency[] | Promise<Dependency[]>;

const REQUIREMENT = /^\s*([a-z\d][\w.-]*)(?=\s*($|[[(<>=!~;@#,\\]))/i;

const keysOf = (table: Value | undefined): Dependency[] =>
  (table?.entries ?? []).map(([name, { line }]) => ({ name, line }));
const childrenOf = (table: Value | undefined): Value[] => (table?.entries ?? []).map(([, value]) => value);

function requirementsOf(list: Value | undefined): Dependency[] {
  return (list?.items ?? []).flatMap(({ text = '', line }) => matching(text, REQUIREMENT, line));
}

function matching(text: string, pattern: RegExp, firstLine = 1): Dependency[] {
  return text.split('\n').flatMap((row, index) => {
    const name = pattern.exec(row)?.slice(1).find(Boolean);
    return name ? { name, line: firstLine + index } : [];
  });
}

async function npm(text: string): Promise<Dependency[]> {
  const root = (await import('./syntax/json.ts')).parseValue(text);
  const tables = ['dependencies', 'peerDependencies', 'optionalDependencies', 'devDependencies'];
  return tables.flatMap((table) => keysOf(valueAt(root, table)));
}

async function python(text: string): Promise<Dependency[]> {
  const root = (await import('./syntax/toml.ts')).parseValue(text);
  const poetry = valueAt(root, 'tool', 'poetry');
  const lists = [
    valueAt(root, 'project', 'dependencies'),
    ...childrenOf(valueAt(root, 'project', 'optional-dependencies')),
    ...childrenOf(valueAt(root, 'dependency-groups')),
  ];
  const tables = [
    ...[poetry, ...childrenOf(valueAt(poetry, 'group'))].map((group) => valueAt(group, 'dependencies')),
    valueAt(poetry, 'dev-dependencies'),
    valueAt(root, 'packages'),
    valueAt(root, 'dev-packages'),
  ];
  return [...lists.flatMap(requirementsOf), ...tables.flatMap(keysOf).filter(({ name }) => name !== 'python')];
}

function go(text: string): Dependency[] {
  const required = text.replace(/^(replace|exclude|retract)\s*\([^)]*\)/gm, (block) => block.replace(/.+/g, ''));
  return matching(required, /^\s*(?:require\s+)?([\w.~-][\w.~/-]*)\s+v\d\S*\s*(?:\/\/(?!\s*indirect).*)?$/);
}

async function cargo(text: string): Promise<Dependency[]> {
  const root = (await import('./syntax/toml.ts')).parseValue(text);
  return [root, valueAt(root, 'workspace'), ...childrenOf(valueAt(root, 'target'))].flatMap((owner) =>
    ['dependencies', 'build-dependencies', 'dev-dependencies'].flatMap((table) => keysOf(valueAt(owner, table))),
  );
}

async function maven(text: string): Promise<Dependency[]> {
  const root = (await import('./syntax/pom.ts')).parseValue(text);
  return childrenOf(valueAt(root, 'dependencies')).flatMap((dependency) => {
    const artifact = valueAt(dependency, 'artifactId');
    return artifact ? { name: textsOf(artifact).join(), line: artifact.line } : [];
  });
}

const GRADLE =
  /^\s*(?:\w*(?:[iI]mplementation|[cC]ompileOnly|[rR]untimeOnly|Api|[aA]nnotationProcessor)|api|kapt|ksp)[\s(]+(?:\w+\()?(?:["']([^:"']*:[^:"']+)|(libs\.[\w.]+)|group\b.*\bname\s*[:=]\s*["']([^"']+))/;

const READERS: readonly [RegExp, Reader][] = [
  [/^package\.json$/, npm],
  [/^(pyproject\.toml|Pipfile)$/, python],
  [/^requirements[\w.-]*\.(txt|in)$/, (text) => matching(text, REQUIREMENT)],
  [/^go\.mod$/, go],
  [/^Cargo\.toml$/, cargo],
  [/^pom\.xml$/, maven],
  [/^build\.gradle(\.kts)?$/, (text) => matching(text, GRADLE)],
];

const readerFor = (path: string): Reader | undefined => READERS.find(([name]) => name.test(posix.basename(path)))?.[1];

export const declaresDependencies = (path: string): boolean => readerFor(path) !== undefined;

/** The direct ones. Throws when the text cannot be parsed. */
export async function readDependencies(path: string, text: string): Promise<Dependency[]> {
  return (await readerFor(path)?.(text.replaceAll('\r\n', '\n'))) ?? [];
}
