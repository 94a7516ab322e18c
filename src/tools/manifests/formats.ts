import { anyTool, TEST_TOOLS } from '../list.ts';

export type Syntax = 'json' | 'yaml' | 'toml' | 'ini' | 'pom' | 'gradle' | 'javascript';

export interface Format {
  syntax: Syntax | 'make' | 'shell';
  /** The tool that the whole file belongs to. Empty where each section names its own. */
  tool: string;
}

const NOT_THE_PROJECTS = /(^|\/)(node_modules|vendor|third_party|(__)?fixtures?(__)?|test[-_]?data|templates?)\//;
const SYNTAXES: readonly [RegExp, Syntax][] = [
  [/\.[cm]?[jt]s$/, 'javascript'],
  [/\.ya?ml$/, 'yaml'],
  [/\.toml$/, 'toml'],
  [/\.(ini|cfg|properties)$|(coveragerc|flake8|pylintrc)$/, 'ini'],
  [/pom\.xml$/, 'pom'],
  [/\.gradle(\.kts)?$/, 'gradle'],
  [/\.jsonc?$|rc$/, 'json'],
];
const TOOLS: readonly [RegExp, string][] = [
  [/^\.(nyc|c8)rc(\.\w+)?$|^(nyc|c8)\.config\./, 'nyc'],
  [/^\.?codecov\.ya?ml$/, 'codecov'],
  [/^[tj]sconfig[\w.-]*\.json$/, 'tsconfig'],
  [/^\.eslintrc(\.\w+)?$|^eslint\.config\./, 'eslint'],
  [/^biome\.jsonc?$/, 'biome'],
  [/^\.golangci\./, 'golangci'],
  [
    anyTool(({ settings }) => settings?.sectionFiles, /^(pyproject\.toml|tox\.ini|setup\.cfg|\.?mypy\.ini|\.flake8)$/),
    '',
  ],
  [/^\.coveragerc$/, 'coverage'],
  [/^\.?ruff\.toml$/, 'ruff'],
  [/^pyrightconfig\.json$/, 'pyright'],
  ...TEST_TOOLS.flatMap(({ name, settings }): [RegExp, string][] => (settings?.files ? [[settings.files, name]] : [])),
];

/** Undefined for a file that holds no settings of a check. It loads no parser. */
export function formatOf(path: string): Format | undefined {
  const name = path.slice(path.lastIndexOf('/') + 1);
  if (NOT_THE_PROJECTS.test(path)) return undefined;
  if (/^\.github\/(workflows\/[^/]+|actions\/.+\/action)\.ya?ml$/.test(path))
    return { syntax: 'yaml', tool: 'workflow' };
  if (/^(GNUmakefile|[Mm]akefile)$|\.mk$/.test(name)) return { syntax: 'make', tool: 'make' };
  if (/\.(sh|bash)$|(^|\/)(scripts?|bin|\.?ci|hack|\.husky|\.githooks)\/[\w-]+$/.test(path))
    return { syntax: 'shell', tool: 'shell' };
  const tool = TOOLS.find(([names]) => names.test(name))?.[1];
  const syntax = tool === undefined ? undefined : SYNTAXES.find(([names]) => names.test(name))?.[1];
  return syntax && tool !== undefined ? { syntax, tool } : undefined;
}
