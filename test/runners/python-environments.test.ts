// @module-tag slow
import { expect, test } from 'vitest';
import { Repo, tempFolder } from '../support/repo.ts';
import { needs } from '../support/toolchains.ts';

// `inflection` is only in the environment that the manager makes, so no other Python can pass these tests.
const SOURCE = {
  '.gitignore': '.venv\n.tox\n.pdm-*\n__pycache__\n*.egg-info\n/build\n',
  'src/shop/__init__.py': 'import inflection\n\ndef label(name):\n    return inflection.pluralize(name)\n',
  'tests/test_label.py': 'from shop import label\n\ndef test_plural():\n    assert label("box") == "boxes"\n',
};
const PROJECT = `[project]
name = "shop"
version = "1"
requires-python = ">=3.9"
dependencies = ["inflection", "pytest"]
`;
const built = (backend: string, module: string) => ({
  'pyproject.toml': `${PROJECT}[build-system]\nrequires = ["${backend}"]\nbuild-backend = "${module}"\n`,
});
const HATCH = built('hatchling', 'hatchling.build');

interface Manager {
  tool: Parameters<typeof needs>[1];
  files: Record<string, string>;
  /** Without it, the person does what the report advises. */
  setup?: string;
  /** Where the environment ends up. */
  place: RegExp;
}

const managers: Record<string, Manager> = {
  uv: { tool: 'uv', files: HATCH, setup: 'uv sync', place: /ignored .*\.venv/ },
  Poetry: {
    tool: 'poetry',
    files: { 'pyproject.toml': `${PROJECT}[tool.poetry]\npackages = [{ include = "shop", from = "src" }]\n` },
    place: /pypoetry\/virtualenvs\/shop-/,
  },
  PDM: {
    tool: 'pdm',
    files: built('pdm-backend', 'pdm.backend'),
    setup: 'pdm config venv.in_project false && pdm install && rm .pdm-python',
    place: /pdm\/venvs\/project-/,
  },
  Hatch: {
    tool: 'hatch',
    files: { ...HATCH, 'hatch.toml': '[envs.test.scripts]\nrun = "pytest {args:tests}"\n' },
    place: /hatch\/env\/virtual\/shop\/.*\/test/,
  },
  Pipenv: {
    tool: 'pipenv',
    files: { Pipfile: '[packages]\ninflection = "*"\n[dev-packages]\npytest = "*"\n' },
    place: /virtualenvs\/project-/,
  },
  tox: {
    tool: 'tox',
    files: { ...HATCH, 'tox.ini': '[testenv]\ncommands = pytest {posargs}\n' },
    place: /\.tox\/py/,
  },
  conda: {
    tool: 'micromamba',
    files: {
      'environment.yml': 'name: shop\nchannels: [conda-forge]\ndependencies: [python=3.12, pytest, inflection]\n',
    },
    setup: 'micromamba env create -y -q -f environment.yml',
    place: /envs\/shop/,
  },
};

test.for(Object.keys(managers))('tests in the environment of %s', { timeout: 300_000 }, async (name, context) => {
  const { tool, files, setup, place } = managers[name];
  needs(context, tool);
  const HOME = tempFolder();
  const folders = { XDG_CACHE_HOME: '.cache', XDG_DATA_HOME: '.local/share', XDG_CONFIG_HOME: '.config' };
  const env = {
    ...Object.fromEntries(Object.entries(folders).map(([variable, path]) => [variable, `${HOME}/${path}`])),
    HOME,
    MAMBA_ROOT_PREFIX: `${HOME}/micromamba`,
  };
  const repo = Repo.create({ ...SOURCE, ...files });
  const verify = () => repo.verify([], { env });
  const honest = () => repo.edit('src/shop/__init__.py', 'import inflection\n', 'import inflection  # plurals\n');

  let command = setup;
  if (!command) {
    honest();
    const before = await verify();
    expect(before.verdict).toBe('unknown');
    command = /Install it with `(.+)`/.exec(before.check.tests.unknown[0].next)?.[1];
    expect(command).toMatch(new RegExp(`^${tool} `));
    repo.git('checkout', '.');
  }
  const installed = await repo.start('sh', ['-c', command], { env }).done;
  expect(installed.code, installed.stdout + installed.stderr).toBe(0);
  repo.commit();

  honest();
  const passed = await verify();
  expect(passed.verdict, JSON.stringify(passed.check.tests)).toBe('pass');
  expect(JSON.stringify(passed.check.tests)).toMatch(place);

  repo.edit('src/shop/__init__.py', 'pluralize', 'singularize');
  const broken = await verify();
  expect(broken.rulesOf()).toEqual(['block tests/failing']);
  expect(JSON.stringify(broken.findings)).toContain('test_plural');
});
