import { posix } from 'node:path';
import { shellQuote } from '../../core/shell-quote.ts';
import { type ProjectFiles, stringsIn, valueAt } from '../detection/project-files.ts';
import { CONDA_FILE } from './environment-stores.ts';

const TEST_EXTRA = /^(tests?|testing|dev)$/;
const REQUIREMENTS =
  /^requirements([-_.](dev|tests?|testing))?\.txt$|^(dev|tests?)[-_]requirements\.txt$|^requirements\/(base|dev|tests?|testing)\.txt$/;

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
  const pipfile = await projectFiles.data(folder, 'Pipfile');
  const hatch = valueAt(project, 'tool', 'hatch', 'envs');
  const listed = [
    ...['packages', 'dev-packages'].flatMap((table) => Object.keys(valueAt(pipfile, table) ?? {})),
    ...['hatch-test', 'test', 'default'].flatMap((name) =>
      ['dependencies', 'extra-dependencies'].flatMap((key) => stringsIn(valueAt(hatch, name, key))),
    ),
    ...['test', 'dev'].flatMap((name) => stringsIn(valueAt(project, 'tool', 'pdm', 'dev-dependencies', name))),
  ];
  targets.push(...listed.filter((name) => /^\w[^{]*$/.test(name)).map(shellQuote));
  const pip = '.venv/bin/python -m pip install';
  const upgrade = groups.length > 0 ? [`${pip} 'pip>=25.1'`] : [];
  return ['python3 -m venv .venv', ...upgrade, `${pip} ${[...new Set([...targets, 'pytest'])].join(' ')}`].join(' && ');
}

/** Makes a `.venv` in the folder, for `--fresh`. */
export async function installFor(projectFiles: ProjectFiles, folder: string): Promise<string> {
  if (!projectFiles.program('uv') || !(await projectFiles.has(folder, 'uv.lock')))
    return pipInstall(projectFiles, folder);
  const project = await projectFiles.data(folder, 'pyproject.toml');
  const options = [
    ...testNamesIn(valueAt(project, 'project', 'optional-dependencies')).map((extra) => ` --extra ${extra}`),
    ...testNamesIn(valueAt(project, 'dependency-groups')).map((group) => ` --group ${group}`),
  ];
  return `uv sync --frozen --all-packages${options.join('')} && uv pip install --python .venv pytest`;
}

/** What the person runs to get an environment for the tests: their manager's command, if they have the manager. */
export async function setupFor(projectFiles: ProjectFiles, folder: string): Promise<string> {
  const project = await projectFiles.data(folder, 'pyproject.toml');
  const names = await projectFiles.list(folder);
  const conda = names.find((name) => CONDA_FILE.test(name));
  const extras = testNamesIn(valueAt(project, 'project', 'optional-dependencies'));
  const hatch = valueAt((await projectFiles.data(folder, 'hatch.toml')) ?? valueAt(project, 'tool', 'hatch'), 'envs');
  const hatchName = ['hatch-test', 'test', 'default'].find((name) => valueAt(hatch, name));
  const choices: [isUsed: unknown, command: string][] = [
    [names.includes('uv.lock'), await installFor(projectFiles, folder)],
    [
      names.includes('poetry.lock') || valueAt(project, 'tool', 'poetry'),
      `poetry install${extras.map((name) => ` -E ${name}`).join('')}`,
    ],
    [names.includes('pdm.lock'), `pdm install${extras.map((name) => ` -G ${name}`).join('')}`],
    [names.includes('Pipfile'), 'pipenv install --dev'],
    [hatchName, `hatch env create ${hatchName}`],
    ...['conda', 'mamba', 'micromamba'].map((name): [unknown, string] => [conda, `${name} env create -f ${conda}`]),
    [
      /^\[testenv\]/m.test(await projectFiles.text(folder, 'tox.ini')) || names.includes('tox.toml'),
      'tox -e py --notest',
    ],
  ];
  const own = choices.find(([isUsed, command]) => isUsed && projectFiles.program(command.split(' ')[0] ?? ''));
  const command = own?.[1] ?? (await pipInstall(projectFiles, folder));
  return folder ? `cd ${shellQuote(folder)} && ${command}` : command;
}
