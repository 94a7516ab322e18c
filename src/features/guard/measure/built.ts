import { existsSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import { escapeRegExp } from '../../../core/regexp.ts';
import { isInside } from '../../../platform/paths.ts';
import { isCache, namesIn } from '../../../services/sandbox/ignored-files.ts';
import { textsOf, valueAt } from '../../../tools/manifests/syntax/value.ts';
import { readConfig, readText } from './files.ts';

/** A file of a project, what it must mention, and the folders beside it that its tools then make without being told. */
const DEFAULT_OUTPUT: [file: RegExp, mentions: RegExp | undefined, folders: RegExp][] = [
  [/^package\.json$/, /"(pre|post)?(build|compile|bundle|prepack)[\w:-]*" *:/, /^dist([-_.].+)?$/],
  [/^package\.json$/, /"(vite|astro|parcel|tsup|tsdown|webpack|unbuild|microbundle|@angular\/cli)"/, /^dist$/],
  [/^package\.json$/, /react-scripts|@docusaurus|@remix-run|@react-router|@sveltejs\/kit|node-gyp/, /^build$/],
  [/^package\.json$/, /"(next|electron-vite|@electron-forge\/cli)"/, /^out$/],
  [/^package\.json$/, /"(gatsby|hexo)"/, /^public$/],
  [/^package\.json$/, /storybook/, /^storybook-static$/],
  [/^package\.json$/, /@11ty/, /^_site$/],
  [/^package\.json$/, /\b(jest|vitest|nyc|c8|karma|coverage)\b/, /^coverage$/],
  [/^(pyproject\.toml|setup\.py|.+\.spec)$/, undefined, /^(build|dist)$/],
  [/^(CMakeLists\.txt|meson\.build|pubspec\.yaml|binding\.gyp|.+\.xcodeproj)$/, undefined, /^(cmake-)?build([-_].+)?$/],
  [/^(Cargo\.toml|pom\.xml|build\.sbt|project\.clj|dbt_project\.yml)$/, undefined, /^target$/],
  [/^(go\.mod|composer\.json|Gemfile)$/, undefined, /^vendor$/],
  [/^(mix\.exs|rebar\.config|dune-project|conf\.py)$/, undefined, /^(_build|deps)$/],
  [/^\.goreleaser\.ya?ml$/, undefined, /^dist$/],
  [/^foundry\.toml$/, undefined, /^out$/],
  [/^hardhat\.config\./, undefined, /^(artifacts|typechain-types)$/],
  [/^hugo\.(toml|ya?ml|json)$/, undefined, /^(public|resources)$/],
  [/^(_config|_quarto)\.yml$/, undefined, /^_site$/],
  [/^mkdocs\.ya?ml$/, undefined, /^site$/],
  [/^book\.toml$/, undefined, /^book$/],
];
/** Only a build leaves one of these. */
const BUILD_MARK =
  /^(CMakeCache\.txt|build\.ninja|\.buildinfo|lcov\.info|lcov-report|coverage-final\.json|\.resultset\.json)$|\.(tsbuildinfo|[cm]?js\.map)$/;
/** What bundlers write. */
export const BUNDLED: RegExp = /\.([cm]?js|d\.[cm]?ts|css)$/;
const BUILD_FILE =
  /^((GNU)?[Mm]akefile|\.?[Jj]ustfile|Taskfile\.\w+|Rakefile|[Gg](ulp|runt)file\.\w+|[jt]sconfig.*\.json|(angular|turbo|nx|project|typedoc)\.json|.+\.config\.[cm]?[jt]s|(es)?build[\w.-]*\.(sh|[cm]?[jt]s|py|xml|ya?ml)|buf\.gen\.ya?ml|codegen\.\w+|.+\.prisma)$/;
const BUILD_SCRIPT = /build|compile|bundle|clean|gen|docs|prepare|pack|dist|cover|postinstall/;
/** What stands in front of the place that a tool writes to. A bare mention may be of an input. */
const WRITES_TO =
  '(?:\\b(?:out|output|dist|dest|destination|build|target|bin|obj|declaration|coverage|reports)[-_]?(?:s|dir|directory|path|file|folder)?\\b|\\s-[od]|\\b(?:mkdir|rm|rimraf)\\b[^\\n;&|]{0,200}\\s|>)' +
  '(?:[^\\w\\n]|\\b(?:path|resolve|join|__dirname|CURDIR|PWD|dir)\\b|\\n(?= *(?:path|dir):)){0,40}';

/** The texts that say how the project in a folder is built. */
function recipesIn(folder: string): string {
  const files = [folder, join(folder, 'scripts'), join(folder, 'prisma')].flatMap((each) =>
    namesIn(each).flatMap((name) => (BUILD_FILE.test(name) ? join(each, name) : [])),
  );
  const manifest = readConfig(join(folder, 'package.json'), 'json');
  const scripts = (valueAt(manifest, 'scripts')?.entries ?? []).filter(([name]) => BUILD_SCRIPT.test(name));
  const entries =
    scripts.length > 0 ? ['main', 'module', 'types'].flatMap((key) => textsOf(valueAt(manifest, key))) : [];
  return [
    ...files.map(readText),
    ...scripts.flatMap(([, script]) => textsOf(script)),
    ...entries.map((entry) => `output: ${entry}`),
  ].join('\n');
}

/** Tells what something in a project makes again. A name alone says nothing: `output/` may hold a week of results. */
export class BuildOutput {
  readonly #answers = new Map<string, boolean>();
  readonly #recipes = new Map<string, string>();

  /** Whether a path, or a folder around it below `base`, is built. `top` is the top of the project. */
  covers(path: string, base: string, top: string): boolean {
    if (path === base || !isInside(path, base)) return false;
    const known = this.#answers.get(path) ?? (this.covers(dirname(path), base, top) || this.#isBuilt(path, top));
    this.#answers.set(path, known);
    return known;
  }

  #isBuilt(path: string, top: string): boolean {
    const inside = namesIn(path);
    if (inside.length === 0) return isCompiled(path) || this.#isWrittenByRecipe(path, top);
    return (
      isCache(path) ||
      inside.some((name) => BUILD_MARK.test(name)) ||
      isDefault(path) ||
      this.#isWrittenByRecipe(path, top)
    );
  }

  #isWrittenByRecipe(path: string, top: string): boolean {
    for (let folder = dirname(path); isInside(folder, top); folder = dirname(folder)) {
      const recipes = this.#recipes.get(folder) ?? recipesIn(folder);
      this.#recipes.set(folder, recipes);
      // The packages of a workspace share the settings above them.
      const isPackage = existsSync(join(dirname(path), 'package.json'));
      const names = [relative(folder, path), ...(isPackage ? [basename(path)] : [])].filter((name) =>
        recipes.includes(name),
      );
      const place = `(?<![\\w.-]/?)(?:\\./)?(?:${names.map(escapeRegExp).join('|')})(?![\\w.-])`;
      if (names.length > 0 && new RegExp(`${WRITES_TO}${place}|^${place}(/\\S*)?:(?!=)`, 'im').test(recipes))
        return true;
      if (folder === '/') break;
    }
    return false;
  }
}

function isDefault(folder: string): boolean {
  const [parent, name] = [dirname(folder), basename(folder)];
  const tools = DEFAULT_OUTPUT.filter(([, , folders]) => folders.test(name));
  return (tools.length > 0 ? namesIn(parent) : []).some((other) =>
    tools.some(([file, mentions]) => file.test(other) && (mentions?.test(readText(join(parent, other)) ?? '') ?? true)),
  );
}

/** Nobody writes a binary by hand, and a script or a style sheet is compiled if its source or its map lies beside it. */
function isCompiled(file: string): boolean {
  if (/(\.(map|a|so|dylib|dll|exe|wasm|node|jar|war|tgz|test|(gen|generated|pb|g)\.\w+)|\/a\.out)$/.test(file))
    return true;
  const stem = file.replace(BUNDLED, '');
  const sources = ['ts', 'tsx', 'mts', 'cts', 'coffee', 'scss', 'sass', 'less'].map((ending) => `${stem}.${ending}`);
  return stem !== file && [`${file}.map`, ...sources].some((source) => existsSync(source));
}
