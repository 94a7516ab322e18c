import { existsSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { escapeRegExp } from '../../core/regexp.ts';
import { foldersAbove } from '../detection/project-files.ts';
import type { Environment } from '../results/programs.ts';
import { CONDA_FILE, environmentsNamedFor, pathsIn, sharedEnvironments, textAt } from './environment-stores.ts';

/** Files that make a folder a Python project, and say what it needs. */
export const MANIFEST = new RegExp(
  String.raw`^(pyproject\.toml|setup\.(py|cfg)|\.?pytest\.(ini|toml)|tox\.(ini|toml)|hatch\.toml|Pipfile|manage\.py|([\w-]+[-_])?requirements[\w.-]*\.txt)$|${CONDA_FILE.source}`,
);
const NOT_FOR_TESTS = /^\.|lint|docs?\b|mypy|typ(es?|ing)|format|style|flake8|ruff|pre-commit|build|release|static/;
const SEEDED = /^(pip|setuptools|wheel|pkg_resources|_distutils_hack|distutils-precedence|_virtualenv|__pycache__)\b/;

export const isEnvironment = (path: string): boolean =>
  ['pyvenv.cfg', 'conda-meta'].some((name) => existsSync(join(path, name)));
const works = (path: string): boolean => isEnvironment(path) && existsSync(join(path, 'bin/python3'));

export function packageFolders(environment: string): string[] {
  return pathsIn(environment, 'lib')
    .map((path) => join(path, 'site-packages'))
    .filter((path) => existsSync(path));
}

const installedIn = (environment: string): string[] => packageFolders(environment).flatMap((path) => pathsIn(path));

const hasModule = (environment: string, name: string): boolean =>
  packageFolders(environment).some((path) => existsSync(join(path, name)));

/** An environment that also sees the system's packages may have anything. */
export const mayImport = (environment: string, name: string): boolean =>
  hasModule(environment, name) || /^include-system-site-packages *= *true/m.test(textAt(environment, 'pyvenv.cfg'));

function hasEditableInstall(environment: string, project: string): boolean {
  const mention = new RegExp(`${escapeRegExp(project)}([/'"]|$)`, 'm');
  return installedIn(environment).some(
    (path) => /\.(pth|egg-link)$|editable[^/]*\.py$/.test(path) && mention.test(textAt(path)),
  );
}

function environmentsInside(project: string, env: Environment): string[] {
  const usual = [env.UV_PROJECT_ENVIRONMENT ?? '.venv', '.venv', 'venv'].map((name) => resolve(project, name));
  return [...usual, ...['', '.direnv', '.pixi/envs'].flatMap((name) => pathsIn(project, name))];
}

/** Those of tox and nox. A plain `py312` comes before `py312-oldest`, and then the one last installed into. */
function sessionEnvironments(project: string): string[] {
  const factors = (path: string): number => basename(path).split('-').length;
  const installedAt = (path: string): number => statSync(packageFolders(path)[0] ?? path).mtimeMs;
  return ['.tox', '.nox', '.hatch']
    .flatMap((name) => pathsIn(project, name))
    .filter((path) => works(path) && !NOT_FOR_TESTS.test(basename(path)))
    .sort((left, right) => factors(left) - factors(right) || installedAt(right) - installedAt(left));
}

/** The module without which the project's tests cannot start. */
function runnerOf(projects: string[]): string | undefined {
  const files = projects.flatMap((project) => [...pathsIn(project), ...pathsIn(project, 'requirements')]);
  const manifests = files.filter((path) => MANIFEST.test(basename(path)) || /\/requirements\/[^/]+$/.test(path));
  if (files.some((path) => /\/(conftest\.py|\.?pytest\.\w+)$/.test(path))) return 'pytest';
  if (manifests.some((path) => /pytest|hatch-test/.test(textAt(path)))) return 'pytest';
  return manifests.some((path) => path.endsWith('/manage.py')) ? 'django' : undefined;
}

function* candidatesFor(projects: string[], env: Environment): Generator<string> {
  const active = [env.VIRTUAL_ENV, env.CONDA_DEFAULT_ENV === 'base' ? undefined : env.CONDA_PREFIX].flatMap(
    (path) => path || [],
  );
  const hasProject = (path: string): boolean => projects.some((project) => hasEditableInstall(path, project));
  for (const project of projects) yield* environmentsInside(project, env);
  yield* active.filter(hasProject);
  for (const project of projects) yield* environmentsNamedFor(project, env);
  yield* active;
  yield* sharedEnvironments(env).filter(hasProject);
  for (const project of projects) yield* sessionEnvironments(project);
}

/**
 * The environment in which the person runs the tests of a folder of their checkout. It asks only the disk: a manager
 * that is asked may create an environment, or install into one.
 */
export function findEnvironment(root: string, folder: string, env: Environment): string | undefined {
  // A linked worktree seldom has an environment of its own.
  const main = /^gitdir: (.+)\/\.git\/worktrees\//.exec(textAt(root, '.git'))?.[1];
  const checkouts = main ? [root, resolve(root, main)] : [root];
  const folders = checkouts.flatMap((checkout) => foldersAbove(folder).map((above) => join(checkout, above)));
  const projects = folders.filter((path) => pathsIn(path).some((file) => MANIFEST.test(basename(file))));
  const runner = runnerOf(projects);
  const usable: string[] = [];
  for (const candidate of projects.length > 0 ? candidatesFor(folders, env) : []) {
    if (!works(candidate)) continue;
    if (mayImport(candidate, runner ?? 'pytest') && (runner || usable.length === 0)) return candidate;
    if (installedIn(candidate).some((path) => !SEEDED.test(basename(path)))) usable.push(candidate);
  }
  if (runner) return undefined;
  // Hatch's test environment, or tox's, may be the only place that tells of pytest.
  const tested = usable.filter((path) => path !== env.VIRTUAL_ENV && path !== env.CONDA_PREFIX);
  return tested.find((path) => hasModule(path, 'pytest')) ?? usable[0];
}
