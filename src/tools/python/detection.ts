import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { type Ecosystem, folderOf, foldersAbove, type ProjectFiles, pathBetween } from '../detection/project-files.ts';
import type { Suite } from '../results/test-run.ts';
import { declaredSteps } from './declared-steps.ts';
import { findEnvironment, MANIFEST, mayImport } from './environments.ts';
import { installFor, setupFor } from './install.ts';
import { commandOf, declaredCommand, TEST_SCRIPT } from './test-command.ts';

const PYTEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const TEST_FILE = new RegExp(String.raw`${PYTEST_FILE.source}|(^|/)tests?\.py$|${TEST_SCRIPT.source}`);
const PYTEST_MODULE = ['python3', '-m', 'pytest'];
const SAMPLED_TESTS = 20;

const readFile = (projectFiles: ProjectFiles, path: string): Promise<string> =>
  projectFiles.text(folderOf(path), posix.basename(path));

async function manifestsIn(projectFiles: ProjectFiles, folder: string): Promise<string[]> {
  return (await projectFiles.list(folder)).filter((name) => MANIFEST.test(name));
}

async function hasTests(projectFiles: ProjectFiles, folder: string, enter: RegExp, name: RegExp): Promise<boolean> {
  return (await projectFiles.files(folder, enter)).some((file) => name.test(file));
}

async function hasPytestSettings(projectFiles: ProjectFiles, folder: string): Promise<boolean> {
  if (await projectFiles.has(folder, 'pytest.ini', '.pytest.ini', 'pytest.toml', 'conftest.py')) return true;
  for (const name of ['pyproject.toml', 'setup.cfg', 'tox.ini']) {
    if (/^\[(tool[.:])?pytest\b/m.test(await projectFiles.text(folder, name))) return true;
  }
  return false;
}

async function isTestedProject(projectFiles: ProjectFiles, folder: string): Promise<boolean> {
  const manifests = await manifestsIn(projectFiles, folder);
  // Django's folder often lies below the project's manifests, which then say how it is tested.
  if (manifests.join() === 'manage.py') {
    for (const above of foldersAbove(folder).slice(1))
      if ((await manifestsIn(projectFiles, above)).length > 0) return false;
  }
  if (manifests.length === 0) return false;
  if (await hasPytestSettings(projectFiles, folder)) return true;
  for (const enter of [/^(tests?|testing)\/$/, /^[^.]/])
    if (await hasTests(projectFiles, folder, enter, TEST_FILE)) return true;
  return false;
}

/** `python3 -m pytest` also puts the folder on the import path, which bare projects rely on. */
function pytestWithoutEnvironment(projectFiles: ProjectFiles): string[] {
  const python = projectFiles.program('python3');
  const pytest = projectFiles.program('pytest');
  if (!pytest) return PYTEST_MODULE;
  // pipx, uv and Homebrew link to a pytest in an environment of its own, which python3 cannot import.
  const home = dirname(realpathSync(pytest));
  const isStandalone = !python || (existsSync(join(home, '../pyvenv.cfg')) && home !== realpathSync(dirname(python)));
  return isStandalone ? ['pytest'] : PYTEST_MODULE;
}

/** Where the project has not written its command down, its files tell. Undefined stands for pytest. */
async function commandByLayout(
  projectFiles: ProjectFiles,
  folder: string,
  hasPytest: boolean,
): Promise<string | undefined> {
  const paths = await projectFiles.files(folder, /^[^.]/);
  const files = paths
    .map((path) => pathBetween(folder, path))
    .sort((left, right) => left.split('/').length - right.split('/').length);
  const textOf = async (wanted: string[]): Promise<string> =>
    (await Promise.all(wanted.map((file) => readFile(projectFiles, posix.join(folder, file))))).join('\n');
  const python = (where: string, ...args: string[]): string =>
    commandOf({ words: ['python3', ...args], folder: where, variables: {} });

  const needs = await textOf(files.filter((file) => MANIFEST.test(file) || /^requirements\/[^/]+$/.test(file)));
  const isSetUp =
    (await hasPytestSettings(projectFiles, folder)) || files.some((file) => file.endsWith('/conftest.py'));
  const manage = files.find((file) => /^([^/]+\/)?manage\.py$/.test(file));
  const isDjango = manage !== undefined && /django/i.test(await textOf([manage]));
  const pytestKnowsDjango =
    /DJANGO_SETTINGS_MODULE|--ds\b/.test(needs.replace(await textOf(['manage.py']), '')) ||
    /pytest[-_]django/.test(needs);
  if (isSetUp && (!isDjango || pytestKnowsDjango || files.some((file) => file.endsWith('conftest.py'))))
    return undefined;
  const script = files.find((file) => TEST_SCRIPT.test(file) && /^(tests?\/)?[^/]+$/.test(file));
  if (script && /django|unittest/.test(await textOf([script]))) return python('', script);
  if (isDjango) return python(folderOf(manage), 'manage.py', 'test');

  const tests = files.filter((file) => TEST_FILE.test(file));
  const isCollected = tests.some((file) => PYTEST_FILE.test(file));
  if (isCollected && (hasPytest || /pytest/.test(needs))) return undefined;
  const sample = await textOf(tests.slice(0, SAMPLED_TESTS));
  // unittest would pass over plain functions in silence.
  if (!/\bunittest\b/.test(sample) || /\bpytest\b|^(async )?def test|^class Test\w*:/m.test(sample)) return undefined;
  // Discovery enters only packages.
  const [top = '', below] = tests[0]?.split('/') ?? [];
  const start = below && !files.includes(`${top}/__init__.py`) ? ['-s', top] : [];
  const pattern = tests.every((file) => file.endsWith('_test.py')) ? ['-p', '*_test.py'] : [];
  return python('', '-m', 'unittest', 'discover', ...start, ...pattern);
}

async function suiteIn(projectFiles: ProjectFiles, folder: string): Promise<Suite> {
  const { root, env, fresh } = projectFiles;
  const environment = root === undefined || fresh ? undefined : findEnvironment(root, folder, env);
  const hasOwn =
    fresh ||
    environment !== undefined ||
    foldersAbove(folder).some((above) =>
      ['.venv', 'venv'].some((name) => projectFiles.onDisk(posix.join(above, name, 'bin/python3'))),
    );
  const pytest = hasOwn ? PYTEST_MODULE : pytestWithoutEnvironment(projectFiles);
  const hasPytest = environment
    ? mayImport(environment, 'pytest')
    : fresh || (!hasOwn && projectFiles.program('pytest') !== undefined);
  const command =
    (await declaredCommand(projectFiles, folder, await declaredSteps(projectFiles, folder), pytest)) ??
    (await commandByLayout(projectFiles, folder, hasPytest)) ??
    pytest.join(' ');
  const isReady = environment !== undefined && (hasPytest || !command.includes('pytest'));
  return {
    folder,
    command,
    install: await installFor(projectFiles, folder),
    ...(!isReady && { setup: await setupFor(projectFiles, folder) }),
  };
}

async function testedFolder(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  for (const candidate of foldersAbove(folder)) {
    // A tests folder may have requirements or settings of its own, and still needs the project above it.
    if (/(^|\/)(tests?|docs?)$/.test(candidate)) continue;
    if (await projectFiles.once(`pytest ${candidate}`, () => isTestedProject(projectFiles, candidate)))
      return candidate;
  }
  for (const candidate of foldersAbove(folder).reverse()) {
    if (
      await projectFiles.once(`bare pytest ${candidate}`, () =>
        hasTests(projectFiles, candidate, /^tests?\/$/, PYTEST_FILE),
      )
    )
      return candidate;
  }
  return undefined;
}

export const ecosystem: Ecosystem = {
  owns: /\.py[ix]?$|(^|\/)(pyproject\.toml|setup\.cfg|pytest\.ini|tox\.(ini|toml)|Pipfile(\.lock)?|(uv|poetry|pdm)\.lock|requirements[^/]*\.txt)$/,

  async install(projectFiles, folder) {
    const isProject =
      (await manifestsIn(projectFiles, folder)).length > 0 ||
      (await hasTests(projectFiles, folder, /^tests?\/$/, PYTEST_FILE));
    return isProject ? installFor(projectFiles, folder) : undefined;
  },

  async suiteFor(projectFiles, changed) {
    const folder = await testedFolder(projectFiles, changed);
    return folder === undefined
      ? undefined
      : projectFiles.once(`python suite ${folder}`, () => suiteIn(projectFiles, folder));
  },
};
