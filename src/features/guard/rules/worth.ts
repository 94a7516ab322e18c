import { basename, resolve } from 'node:path';
import { isDatabase } from '../../../platform/secrets/sensitive-files.ts';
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
const TEMPORARY = segment('\\.?(tmp|temp|scratch)([-_.][^/]*|\\d+)?|[\\w.]+[-_](tmp|temp)');
/** Only if git ignores them. */
const IGNORED_CACHES = segment('__generated__|logs?|caches?|\\.(yarn|husky/_|vercel|netlify|serverless|bundle)');
const OUTPUT = segment(
  '(dist|build|out|target|coverage)([-_.][\\w.-]+)?|_build|_site|storybook-static|cmake-build-[\\w-]+',
);
const THROWAWAY_FILE =
  /(\.(py[co]|o|class|log|tmp|temp|bak|orig|rej|sw[op]|pid|tsbuildinfo|lcov|prof|coverprofile|whl|vsix)|~|(^|\/)(\.DS_Store|Thumbs\.db|\.coverage[^/]*|nohup\.out|cover\w*\.\w+|package-lock\.json|pnpm-lock\.yaml|[\w-]+\.lockb?))$/;

export function isCachePath(path: string): boolean {
  return CACHES.test(path);
}

/** Whether a folder is worth looking into. */
export function holdsWork(folder: string): boolean {
  return basename(folder) !== '.git' && !isCachePath(basename(folder));
}

/** A cache, installed packages or a temporary file. `path` holds only the names that may count. */
export function isDisposable(path: string, isIgnored = false): boolean {
  if (CACHES.test(path) || TEMPORARY.test(path) || THROWAWAY_FILE.test(path)) return true;
  return isIgnored && !isDatabase(path) && IGNORED_CACHES.test(path);
}

/** Only the project can tell whether it really is. */
export function soundsBuilt(path: string): boolean {
  return OUTPUT.test(path);
}

export function temporaryFolders({ env }: GuardContext): string[] {
  const chosen = [env.TMPDIR, env.XDG_CACHE_HOME, env.RUNNER_TEMP].filter((folder) => /^\/./.test(folder ?? ''));
  const usual = ['/tmp', '/var/tmp', '/dev/shm', '/private/tmp', '/private/var/tmp'];
  return [...usual, ...chosen.map((folder) => resolve(folder ?? ''))];
}
