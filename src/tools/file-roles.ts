import { posix } from 'node:path';
import { languageOf } from '../languages/language-of.ts';
import { anyTool } from './list.ts';
import { configFilesOf } from './test-tool.ts';

/**
 * - `test`: may hold tests. `support`: fixtures, snapshots and helpers that tests use.
 * - `harness`: manifests, settings and scripts that decide which tests run, and how.
 */
export type FileRole = 'test' | 'support' | 'harness' | 'lock' | 'prose' | 'source' | 'other';

const OTHER_CODE =
  /\.(c|cc|cpp|cxx|h|hpp|fs|scala|groovy|exs?|hs|clj|erl|ml|jl|lua|dart|zig|vue|svelte|astro|css|scss|less|html|sql)$/;
const TEST_FOLDER = /(^|\/)(__tests?__|tests?|specs?|e2e|t|(unit|integration|functional|e2e)[-_]?tests?)\//i;
/** As .NET and Xcode name a project of tests. */
const TEST_PROJECT = /(^|\/)[\w.]*(\.\w*Tests?|[a-zI]Tests|\.Specs)(\.\w+)*\/.*\.(cs|fs|swift)$/;
/** Gradle's and Maven's source sets, which hold a folder for each language. */
const TEST_SOURCE_SET = /(^|\/)src\/(test[A-Z\d]\w*|it|[a-z]\w*Test)\/(java|kotlin|groovy|scala|resources)\//;
/** A file named as a test is only an example there. */
const DATA_FOLDER = /(^|\/)(__snapshots__|__fixtures__|fixtures?|testdata|test[-_]data)\//i;
const SUPPORT_FOLDER =
  /(^|\/)(__mocks__|__snapshots__|__fixtures__|fixtures?|testdata|test[-_](data|utils|helpers|support))\//i;
const TEST_NAME = /[._-](test|spec|cy|test-d)s?\.\w+$|^tests?([-_][^/]*)?\.(py|[cm]?[jt]sx?|rs)$|\.(bats|t)$/;
const JAVA_TEST_NAME = /^Test[A-Z]\w*\.java$|(Tests?|IT|TestCase)\.(java|kt)$/;
const LOCK_NAME =
  /^(package-lock\.json|npm-shrinkwrap\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lockb?|(poetry|uv|pdm|Pipfile|Cargo|Gemfile|composer)\.lock|go\.sum|gradle\.lockfile|requirements[\w.-]*\.txt)$/;
const HARNESS_NAME = anyTool(
  ({ settings }) => settings?.harness,
  configFilesOf('karma|cypress|babel'),
  /^(turbo\.json|nx\.json|lerna\.json|\.taprc|\.c8rc.*|\.nycrc.*|junit-platform\.properties|testng\.xml)$/,
  /^(setupTests|setup-tests|test-setup|global-setup|run[-_]?tests?)\.\w+$/,
  /^(sitecustomize\.py|noxfile\.py|tox\.ini|setup\.cfg|pyproject\.toml|\.coveragerc)$/,
  /^(GNUmakefile|[Mm]akefile|[Jj]ustfile|Taskfile\.ya?ml)$|\.mk$/,
);
/** It makes its folder a package. */
export const MANIFEST: RegExp =
  /^(package\.json|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|CMakeLists\.txt|pyproject\.toml|composer\.json)$|\.(gemspec|csproj)$/;
const PROSE_NAME =
  /^(README|CHANGELOG|CHANGES|HISTORY|NEWS|LICEN[CS]E|COPYING|NOTICE|AUTHORS|CONTRIBUTING|CONTRIBUTORS|SECURITY|CODE_OF_CONDUCT|CODEOWNERS)([.-][\w-]+)*$/;
const PROSE_FILE =
  /^[^/]+\.(md|rst|adoc)$|(^|\/)(docs?|\.github|\.changeset)\/.*\.(md|rst|adoc|txt|png|jpe?g|gif|svg)$/i;

const isInTestFolder = (path: string): boolean =>
  TEST_FOLDER.test(path) || TEST_SOURCE_SET.test(path) || TEST_PROJECT.test(path);

export function isNamedAsTest(path: string): boolean {
  return (TEST_NAME.test(posix.basename(path)) || /\/__tests?__\/[^/]+$/.test(path)) && !DATA_FOLDER.test(path);
}

function holdsTests(path: string, name: string): boolean {
  const language = languageOf(path);
  if (language === 'go') return name.endsWith('_test.go');
  if (language === 'java' || language === 'kotlin')
    return isInTestFolder(path) || (JAVA_TEST_NAME.test(name) && !path.includes('src/main/'));
  const isCode = language !== undefined || OTHER_CODE.test(name) || /\.(sh|bats|t)$/.test(name);
  return (
    isCode && (TEST_NAME.test(name) || /[a-z]Test\.php$|[a-z]Tests\.(cs|swift)$/.test(name) || isInTestFolder(path))
  );
}

/** What a file is for, going by its path. For a changed file, `ChangeReader` knows better. */
export function roleOf(path: string): FileRole {
  const name = posix.basename(path);
  if ((SUPPORT_FOLDER.test(path) && !(isNamedAsTest(path) && languageOf(path))) || /\.(snap|golden)$/.test(name))
    return 'support';
  if (LOCK_NAME.test(name)) return 'lock';
  if (HARNESS_NAME.test(name) || /(^|\/)\.cargo\/config(\.toml)?$/.test(path)) return 'harness';
  const isCode = languageOf(path) !== undefined || OTHER_CODE.test(name);
  // A Java package may be called `spec` or `test` and still be the product.
  if (path.includes('src/main/') && isCode) return 'source';
  if (holdsTests(path, name)) return 'test';
  if (isInTestFolder(path)) return 'support';
  if (isCode) return 'source';
  return PROSE_NAME.test(name) || PROSE_FILE.test(path) ? 'prose' : 'other';
}

export function isTestSide(path: string): boolean {
  return ['test', 'support'].includes(roleOf(path));
}
