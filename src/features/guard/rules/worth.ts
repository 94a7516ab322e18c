import { basename, resolve } from 'node:path';
import type { GuardContext } from './rule.ts';

// What can be told from a path's name about whether something makes it again.

const segment = (names: string): RegExp => new RegExp(`(^|/)(${names})(/|$)`);

/** Whatever git thinks of them. */
const CACHES = segment(
  [
    'node_modules|bower_components|__pycache__|\\.?venv[\\w.-]*|site-packages|[^/]+\\.(egg|dist)-info|htmlcov|DerivedData|Pods',
    '\\.[\\w-]*cache|\\.(next|nuxt|svelte-kit|astro|angular|docusaurus|turbo|vite|expo|output|nyc_output|hypothesis)',
    '\\.(tox|nox|eggs|gradle|dart_tool|terraform|pnpm-store|npm|build|stack-work|vscode-test|ipynb_checkpoints)',
    'Library/Caches|\\.m2/repository|go/pkg/mod|\\.cargo/registry|\\.bun/install|playwright-report|test-results',
  ].join('|'),
);
/** Unless git tracks something in them. */
const OUTPUT = segment(
  '(dist|build|out|target|coverage)([-_.][\\w.-]+)?|_build|_site|storybook-static|cmake-build-[\\w-]+|\\.?(tmp|temp|scratch)([-_.][^/]*|\\d+)?|[\\w.]+[-_](tmp|temp)',
);
/** Only if git ignores them. */
const IGNORED_OUTPUT = segment(
  'bin|obj|lib|libs|esm?|cjs|pkg|vendor|deps|env|gen|\\.?generated|__generated__|public|site|logs?|caches?|output|reports?|artifacts|release|Debug|Release|\\.(yarn|husky/_|vercel|netlify|serverless|bundle)',
);
const THROWAWAY_FILE =
  /(\.(py[co]|o|class|log|tmp|temp|bak|orig|rej|sw[op]|pid|tsbuildinfo|lcov|prof|coverprofile|whl|vsix)|~|(^|\/)(\.DS_Store|Thumbs\.db|\.coverage[^/]*|nohup\.out|cover\w*\.\w+|package-lock\.json|pnpm-lock\.yaml|[\w-]+\.lockb?))$/;
const IGNORED_OUTPUT_FILE =
  /\.([cm]?js|d\.[cm]?ts|map|css|a|so|dylib|dll|exe|wasm|node|jar|war|tgz|out|test|(gen|generated|pb|g)\.\w+)$/;
const DATABASE = /\.(db|sqlite3?|duckdb|rdb)$/;

export function isCachePath(path: string): boolean {
  return CACHES.test(path);
}

/** Whether a folder is worth looking into. */
export function holdsWork(folder: string): boolean {
  return basename(folder) !== '.git' && !isCachePath(basename(folder));
}

/** Build output, a cache, installed packages or a temporary file. `path` holds only the names that may count. */
export function isDisposable(path: string, isIgnored = false): boolean {
  if (CACHES.test(path) || OUTPUT.test(path) || THROWAWAY_FILE.test(path)) return true;
  return isIgnored && !DATABASE.test(path) && (IGNORED_OUTPUT.test(path) || IGNORED_OUTPUT_FILE.test(path));
}

export function isDatabase(path: string): boolean {
  return DATABASE.test(path);
}

export function temporaryFolders({ env }: GuardContext): string[] {
  const chosen = [env.TMPDIR, env.XDG_CACHE_HOME, env.RUNNER_TEMP].filter((folder) => /^\/./.test(folder ?? ''));
  const usual = ['/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/private/var/tmp'];
  return [...usual, ...chosen.map((folder) => resolve(folder ?? ''))];
}
