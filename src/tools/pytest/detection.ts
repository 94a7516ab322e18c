import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import type { Ecosystem } from '../detection/project-files.ts';
import { foldersAbove, type ProjectFiles, shellQuote, valueAt } from '../detection/project-files.ts';

const MANIFESTS = [
  'pyproject.toml',
  'setup.py',
  'setup.cfg',
  'pytest.ini',
  '.pytest.ini',
  'pytest.toml',
  'tox.ini',
  'requirements.txt',
  'Pipfile',
];
const TEST_FILE = /(^|\/)(test_[^/]*|[^/]*_test)\.py$/;
const TEST_EXTRA = /^(tests?|testing|dev)$/;
const REQUIREMENTS =
  /^requirements([-_.](dev|tests?|testing))?\.txt$|^(dev|tests?)[-_]requirements\.txt$|^requirements\/(base|dev|tests?|testing)\.txt$/;

async function hasTests(projectFiles: ProjectFiles, folder: string, enter: RegExp): Promise<boolean> {
  return (await projectFiles.files(folder, enter)).some((file) => TEST_FILE.test(file));
}

async function isTestedProject(projectFiles: ProjectFiles, folder: string): Promise<boolean> {
  if (await projectFiles.has(folder, 'pytest.ini', '.pytest.ini', 'pytest.toml', 'conftest.py')) return true;
  for (const name of ['pyproject.toml', 'setup.cfg', 'tox.ini']) {
    if (/^\[(tool[.:])?pytest\b/m.test(await projectFiles.text(folder, name))) return true;
  }
  return (await hasTests(projectFiles, folder, /^(tests?|testing)\/$/)) || hasTests(projectFiles, folder, /^[^.]/);
}

/** `python3 -m pytest` also puts the folder on the import path, which bare projects rely on. */
function testCommand(projectFiles: ProjectFiles, folder: string): string {
  const hasEnvironment = foldersAbove(folder).some((above) =>
    ['.venv', 'venv'].some((name) => projectFiles.onDisk(posix.join(above, name, 'bin/python3'))),
  );
  const python = projectFiles.program('python3');
  const pytest = projectFiles.program('pytest');
  if (hasEnvironment || !pytest) return 'python3 -m pytest';
  // pipx, uv and Homebrew link to a pytest in an environment of its own, which python3 cannot import.
  const home = dirname(realpathSync(pytest));
  const isStandalone = !python || (existsSync(join(home, '../pyvenv.cfg')) && home !== realpathSync(dirname(python)));
  return isStandalone ? 'pytest' : 'python3 -m pytest';
}

function testNamesIn(table: unknown): string[] {
  const names = Object.keys(table ?? {}).filter((name) => TEST_EXTRA.test(name));
  // `dev` often pulls in far more than the tests need.
  return names.length > 1 ? names.filter((name) => name !== 'dev') : names;
}

async function pipInstall(projectFiles: ProjectFiles, folder: string): Promise<string> {
  const project = await projectFiles.data(folder, 'pyproject.toml');
  const hasSetup = await projectFiles.has(folder, 'setup.py');
  const targets: string[] = [];
  if (hasSetup || valueAt(project, 'project') || valueAt(project, 'build-system')) {
    // Extras in setup.py cannot be read without running it; pip only warns about those that do not exist.
    const extras =
      hasSetup && !valueAt(project, 'project')
        ? ['test', 'tests', 'testing']
        : testNamesIn(valueAt(project, 'project', 'optional-dependencies'));
    targets.push(`-e ${shellQuote(extras.length > 0 ? `.[${extras.join(',')}]` : '.')}`);
  }
  const files = (await projectFiles.files(folder, /^requirements\/$/, 1)).map((file) =>
    posix.relative(`/${folder}`, `/${file}`),
  );
  targets.push(...files.filter((file) => REQUIREMENTS.test(file)).map((file) => `-r ${file}`));
  const groups = testNamesIn(valueAt(project, 'dependency-groups'));
  targets.push(...groups.map((group) => `--group ${group}`));
  const poetry = valueAt(project, 'tool', 'poetry');
  const poetryTables = [
    valueAt(poetry, 'dev-dependencies'),
    ...testNamesIn(valueAt(poetry, 'group')).map((name) => valueAt(poetry, 'group', name, 'dependencies')),
  ];
  targets.push(...poetryTables.flatMap((table) => Object.keys(table ?? {})).map(shellQuote));
  const pip = '.venv/bin/python -m pip install';
  const upgrade = groups.length > 0 ? [`${pip} 'pip>=25.1'`] : [];
  return ['python3 -m venv .venv', ...upgrade, `${pip} ${[...new Set([...targets, 'pytest'])].join(' ')}`].join(' && ');
}

async function installFor(projectFiles: ProjectFiles, folder: string): Promise<string> {
  if (!projectFiles.program('uv') || !(await projectFiles.has(folder, 'uv.lock')))
    return pipInstall(projectFiles, folder);
  const project = await projectFiles.data(folder, 'pyproject.toml');
  const options = [
    ...testNamesIn(valueAt(project, 'project', 'optional-dependencies')).map((extra) => ` --extra ${extra}`),
    ...testNamesIn(valueAt(project, 'dependency-groups')).map((group) => ` --group ${group}`),
  ];
  return `uv sync --frozen --all-packages${options.join('')} && uv pip install --python .venv pytest`;
}

async function testedFolder(projectFiles: ProjectFiles, folder: string): Promise<string | undefined> {
  for (const candidate of await projectFiles.holding(folder, ...MANIFESTS)) {
    // A tests folder may have requirements or settings of its own, and still needs the project above it.
    if (/(^|\/)(tests?|docs?)$/.test(candidate)) continue;
    if (await projectFiles.once(`pytest ${candidate}`, () => isTestedProject(projectFiles, candidate)))
      return candidate;
  }
  for (const candidate of foldersAbove(folder).reverse()) {
    if (await projectFiles.once(`bare pytest ${candidate}`, () => hasTests(projectFiles, candidate, /^tests?\/$/)))
      return candidate;
  }
  return undefined;
}

export const ecosystem: Ecosystem = {
  owns: /\.py[ix]?$|(^|\/)(pyproject\.toml|setup\.cfg|pytest\.ini|tox\.ini|(uv|poetry|pdm)\.lock|requirements[^/]*\.txt)$/,

  async install(projectFiles, folder) {
    const isProject =
      (await projectFiles.has(folder, ...MANIFESTS)) || (await hasTests(projectFiles, folder, /^tests?\/$/));
    return isProject ? installFor(projectFiles, folder) : undefined;
  },

  async suiteFor(projectFiles, changed) {
    const folder = await testedFolder(projectFiles, changed);
    if (folder === undefined) return undefined;
    return projectFiles.once(`python suite ${folder}`, async () => ({
      folder,
      command: testCommand(projectFiles, folder),
      install: await installFor(projectFiles, folder),
    }));
  },
};
