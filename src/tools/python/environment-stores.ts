import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, realpathSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, dirname, join, resolve } from 'node:path';
import { type Environment, findProgram } from '../results/programs.ts';

const CONDA_HOMES = ['.conda', 'micromamba', '.local/share/mamba', 'miniconda3', 'miniforge3', 'anaconda3'];
export const CONDA_FILE = /^(environment|conda)([-_.]\w+)*\.ya?ml$/;

/** Empty when the file cannot be read. */
export function textAt(...parts: string[]): string {
  try {
    return readFileSync(join(...parts), 'utf8');
  } catch {
    return '';
  }
}

export function pathsIn(...parts: string[]): string[] {
  try {
    return readdirSync(join(...parts)).map((name) => join(...parts, name));
  } catch {
    return [];
  }
}

const given = (...paths: (string | undefined)[]): string[] => paths.filter((path): path is string => Boolean(path));
const homeOf = (env: Environment): string => env.HOME ?? homedir();
const dataHome = (env: Environment): string => env.XDG_DATA_HOME ?? join(homeOf(env), '.local/share');
const dataFolders = (env: Environment, tool: string): string[] => [
  join(dataHome(env), tool),
  join(homeOf(env), 'Library/Application Support', tool),
];
const configOf = (env: Environment, tool: string): string =>
  textAt(env.XDG_CONFIG_HOME ?? join(homeOf(env), '.config'), tool, 'config.toml') +
  textAt(homeOf(env), 'Library/Application Support', tool, 'config.toml');

/** The folder that a key of a TOML file names. */
function folderSet(toml: string, key: string, project: string, env: Environment): string | undefined {
  const value = new RegExp(`^${key} *= *["'](.+)["']`, 'm').exec(toml)?.[1];
  return value && resolve(project, value.replace(/^~/, homeOf(env)));
}

/** Poetry, Hatch and PDM put this digest of the project's path into the names of its environments. */
const digestOf = (project: string, algorithm: string): string =>
  createHash(algorithm).update(project).digest('base64url').slice(0, 8);

function poetryEnvironments(project: string, env: Environment): string[] {
  const config = `${textAt(project, 'poetry.toml')}\n${configOf(env, 'pypoetry')}`;
  const caches = given(
    env.POETRY_CACHE_DIR,
    folderSet(config, 'cache-dir', project, env),
    join(env.XDG_CACHE_HOME ?? join(homeOf(env), '.cache'), 'pypoetry'),
    join(homeOf(env), 'Library/Caches/pypoetry'),
  );
  const digest = digestOf(project, 'sha256');
  const stores = given(env.POETRY_VIRTUALENVS_PATH, folderSet(config, 'path', project, env));
  return [...stores, ...caches.map((cache) => join(cache, 'virtualenvs'))].flatMap((store) => {
    // What `poetry env use` chose.
    const minor = new RegExp(`-${digest}"?\\]\\s+minor = "(.+)"`).exec(textAt(store, 'envs.toml'))?.[1];
    const own = pathsIn(store).filter((path) => basename(path).includes(`-${digest}-py`));
    return [...own.filter((path) => path.endsWith(`-py${minor}`)), ...own];
  });
}

function hatchEnvironments(project: string, env: Environment): string[] {
  const chosen = folderSet(configOf(env, 'hatch'), 'virtual', project, env);
  const stores = given(env.HATCH_DATA_DIR, ...dataFolders(env, 'hatch')).map((data) => join(data, 'env/virtual'));
  return [
    ...(chosen?.startsWith(`${project}/`) ? pathsIn(chosen) : []),
    ...given(chosen, ...stores)
      .flatMap((store) => pathsIn(store))
      .flatMap((named) => pathsIn(named, digestOf(project, 'sha256'))),
  ].sort((left, right) => Number(/test/.test(basename(right))) - Number(/test/.test(basename(left))));
}

function pdmEnvironments(project: string, env: Environment): string[] {
  const chosen = textAt(project, '.pdm-python').trim();
  const all = dataFolders(env, 'pdm').flatMap((data) => pathsIn(data, 'venvs'));
  return [
    ...(chosen ? [dirname(dirname(resolve(project, chosen)))] : []),
    ...all.filter((path) => basename(path).includes(`-${digestOf(project, 'md5')}-`)),
  ];
}

/** Those of Pipenv and virtualenvwrapper. */
function workonEnvironments(env: Environment): string[] {
  const stores = given(env.WORKON_HOME, join(dataHome(env), 'virtualenvs'), join(homeOf(env), '.virtualenvs'));
  return stores.flatMap((store) => pathsIn(store));
}

function condaEnvironments(env: Environment): string[] {
  const program = env.CONDA_EXE ?? findProgram('conda', env);
  const installed = program && textAt(program) ? dirname(dirname(realpathSync(program))) : undefined;
  const homes = given(env.MAMBA_ROOT_PREFIX, installed, ...CONDA_HOMES.map((name) => join(homeOf(env), name)));
  const stores = given(env.CONDA_ENVS_PATH, env.CONDA_ENVS_DIRS).flatMap((list) => list.split(delimiter));
  return [
    ...[...stores, ...homes.map((home) => join(home, 'envs'))].flatMap((store) => pathsIn(store)),
    ...given(...textAt(homeOf(env), '.conda/environments.txt').split('\n')),
  ];
}

/** The folders in which a manager would keep an environment for this very project. Some may hold none. */
export function environmentsNamedFor(project: string, env: Environment): string[] {
  const condaNames = pathsIn(project)
    .filter((path) => CONDA_FILE.test(basename(path)))
    .map((path) => /^name: *["']?([\w.-]+)/m.exec(textAt(path))?.[1]);
  return [
    ...poetryEnvironments(project, env),
    ...pdmEnvironments(project, env),
    ...hatchEnvironments(project, env),
    ...workonEnvironments(env).filter((path) => textAt(path, '.project').trim() === project),
    ...(condaNames.length > 0 ? condaEnvironments(env).filter((path) => condaNames.includes(basename(path))) : []),
  ];
}

/** Those that people name for themselves, so that only what is installed in one ties it to a project. */
export function sharedEnvironments(env: Environment): string[] {
  return [...workonEnvironments(env), ...pathsIn(homeOf(env), '.venvs'), ...condaEnvironments(env)];
}
