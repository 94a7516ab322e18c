import { anyTool, TEST_TOOLS } from '../list.ts';

export type Syntax = 'json' | 'yaml' | 'toml' | 'ini' | 'pom' | 'neon' | 'simplecov' | 'gradle' | 'javascript';

export interface Format {
  syntax: Syntax | 'make' | 'shell' | 'options';
  /** The tool that the whole file belongs to. Empty where each section names its own. */
  tool: string;
}

const NOT_THE_PROJECTS = /(^|\/)(node_modules|vendor|third_party|(__)?fixtures?(__)?|test[-_]?data|templates?)\//;
const SYNTAXES: readonly [RegExp, Syntax][] = [
  [/\.[cm]?[jt]s$/, 'javascript'],
  [/\.ya?ml$/, 'yaml'],
  [/\.toml$/, 'toml'],
  [/\.(ini|cfg|properties)$|(coveragerc|flake8|pylintrc)$/, 'ini'],
  [/\.(xml(\.dist)?|csproj|props|runsettings)$/, 'pom'],
  [/\.neon(\.dist)?$/, 'neon'],
  [/\.gradle(\.kts)?$/, 'gradle'],
  [/\.jsonc?$|rc$/, 'json'],
];
const TOOLS: readonly [RegExp, string][] = [
  [/^\.(nyc|c8)rc(\.\w+)?$|^(nyc|c8)\.config\./, 'nyc'],
  [/^\.?codecov\.ya?ml$/, 'codecov'],
  [/^[tj]sconfig[\w.-]*\.json$/, 'tsconfig'],
  [/^\.eslintrc(\.\w+)*$|^eslint\.config\./, 'eslint'],
  [/^biome\.jsonc?$/, 'biome'],
  [/^\.golangci\./, 'golangci'],
  [
    anyTool(({ settings }) => settings?.sectionFiles, /^(pyproject\.toml|tox\.ini|setup\.cfg|\.?mypy\.ini|\.flake8)$/),
    '',
  ],
  [/^phpstan[\w.-]*\.neon(\.dist)?$/, 'phpstan'],
  [/^\.rubocop(_todo)?\.yml$/, 'rubocop'],
  [/^\.swiftlint\.yml$/, 'swiftlint'],
  [/^detekt[\w-]*\.yml$/, 'detekt'],
  [/^composer\.json$/, 'composer'],
  [/^\.coveragerc$/, 'coverage'],
  [/^\.?ruff\.toml$/, 'ruff'],
  [/^pyrightconfig\.json$/, 'pyright'],
  ...TEST_TOOLS.flatMap(({ name, settings }): [RegExp, string][] => (settings?.files ? [[settings.files, name]] : [])),
];

/** The settings of a CI system that Readback does not read. */
export function isOtherCi(path: string): boolean {
  return /^(Jenkinsfile[\w.-]*|\.(circleci|buildkite|woodpecker|azure-pipelines|semaphore|(forgejo|gitea)\/workflows)\/.+\.ya?ml|\.?(travis|appveyor|drone|cirrus|woodpecker|azure-pipelines[\w.-]*|bitbucket-pipelines|cloudbuild|buildspec)\.ya?ml)$/.test(
    path,
  );
}

/** Undefined for a file that holds no settings of a check. It loads no parser. */
export function formatOf(path: string): Format | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (NOT_THE_PROJECTS.test(path)) return undefined;
  if (/^\.github\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml$/.test(path))
    return { syntax: 'yaml', tool: 'workflow' };
  if (/^\.gitlab-ci\.yml$|^\.gitlab\/ci\/.+\.ya?ml$/.test(path)) return { syntax: 'yaml', tool: 'gitlab' };
  if (/^(GNUmakefile|[Mm]akefile)$|\.mk$/.test(name)) return { syntax: 'make', tool: 'make' };
  if (/\.(sh|bash)$|(^|\/)(scripts?|bin|\.?ci|hack|\.husky|\.githooks)\/[\w-]+$/.test(path))
    return { syntax: 'shell', tool: 'shell' };
  if (/^(\.simplecov|(spec|test|rails)_helper\.rb)$/.test(name)) return { syntax: 'simplecov', tool: 'simplecov' };
  if (name === '.rspec') return { syntax: 'options', tool: 'rspec' };
  const tool = TOOLS.find(([names]) => names.test(name))?.[1];
  const syntax = tool === undefined ? undefined : SYNTAXES.find(([names]) => names.test(name))?.[1];
  return syntax && tool !== undefined ? { syntax, tool } : undefined;
}
