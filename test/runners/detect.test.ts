import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { detectSuites, installCommand } from '../../src/tools/detection/detect.ts';
import { treeOf } from './tree.ts';

function environmentWith(...programs: string[]) {
  const home = mkdtempSync(join(tmpdir(), 'detect-'));
  onTestFinished(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, 'bin'));
  for (const program of programs) writeFileSync(join(home, 'bin', program), '');
  return { PATH: join(home, 'bin') };
}

async function detect(files: Record<string, string>, paths: string[], programs: string[] = [], onDisk: string[] = []) {
  const env = environmentWith(...programs);
  const found = await detectSuites({ tree: treeOf(files), paths, env, onDisk: (path) => onDisk.includes(path) });
  return { ...found, commands: found.suites.map(({ folder, command }) => `${folder || '.'}: ${command}`) };
}

const npm = (test?: string, extra = {}) => JSON.stringify({ scripts: { test }, ...extra });
const ci = (run: string, on = 'push') => ({
  '.github/workflows/ci.yml': JSON.stringify({ on, jobs: { test: { steps: [{ run }] } } }),
});
const unittest = { 'setup.py': '', 'tests/test_a.py': 'import unittest' };
const django = { 'requirements.txt': 'Django', 'site/manage.py': 'import django', 'site/shop/tests.py': '' };
const member = { 'packages/a/package.json': npm('jest') };
const pnpmWorkspace = { ...member, 'package.json': '{}', 'pnpm-workspace.yaml': 'packages: [packages/*]' };

test.for<[string, Record<string, string>, string, string[], string[]?]>([
  ['a manifest with a BOM', { 'package.json': `\uFEFF${npm('jest')}` }, 'src/a.js', ['.: npm test']],
  ['a broken manifest', { 'package.json': `${npm('jest')},` }, 'a.js', ['.: npm test']],
  ['a manifest of the wrong shape', { 'package.json': 'null' }, 'a.js', []],
  ["npm's placeholder", { 'package.json': npm('echo "Error: no test specified" && exit 1') }, 'a.js', []],
  ['a watching script', { 'package.json': npm('react-scripts test') }, 'a.js', ['.: CI=true npm test']],
  ['a manager on PATH', { 'package.json': npm('jest'), 'yarn.lock': '' }, 'a.js', ['.: yarn test'], ['yarn']],
  ['a missing manager', { 'package.json': npm('jest'), 'yarn.lock': '' }, 'a.js', ['.: npm test']],
  [
    'a workspace script',
    { ...member, 'package.json': npm('turbo test', { workspaces: ['./packages/*'] }) },
    'packages/a/a.js',
    ['.: npm test'],
  ],
  [
    'a workspace without one',
    { ...member, 'package.json': npm(undefined, { workspaces: ['packages/*'] }) },
    'packages/a/a.js',
    ['.: npm test --workspaces --if-present'],
  ],
  [
    'a package outside the workspace',
    { ...member, 'package.json': npm('jest', { workspaces: ['apps/*'] }) },
    'packages/a/a.js',
    ['packages/a: npm test'],
  ],
  ['a pnpm workspace', pnpmWorkspace, 'packages/a/a.js', ['.: pnpm -r --no-bail test'], ['pnpm']],
  ['a pnpm workspace without pnpm', pnpmWorkspace, 'packages/a/a.js', ['packages/a: npm test']],
  [
    'a fixture',
    { 'package.json': npm('jest'), 'test/fixtures/a/package.json': npm('false') },
    'test/fixtures/a/a.js',
    ['.: npm test'],
  ],
  ['bare node:test files', { 'test/a.test.js': "import test from 'node:test';" }, 'src/a.js', ['.: node --test']],
  ['bare pytest files', { 'tests/unit/test_a.py': '' }, 'tests/unit/test_a.py', ['.: python3 -m pytest']],
  ['Python without tests', { 'pyproject.toml': '[broken' }, 'a.py', []],
  ['a standalone pytest', { 'api/pytest.ini': '' }, 'api/a.py', ['api: pytest'], ['pytest']],
  ['unittest without pytest', unittest, 'a.py', ['.: python3 -m unittest discover -s tests']],
  [
    'plain test functions, which unittest would miss',
    { ...unittest, 'tests/test_b.py': 'def test_b(): pass' },
    'a.py',
    ['.: python3 -m pytest'],
  ],
  ['Django below its requirements', django, 'site/shop/a.py', ['.: cd ./site && python3 manage.py test']],
  [
    'pytest-django',
    { ...django, 'pytest.ini': 'DJANGO_SETTINGS_MODULE = a' },
    'site/shop/a.py',
    ['.: python3 -m pytest'],
  ],
  [
    "tox's command and variables, with CRLF",
    {
      ...unittest,
      'tox.ini': '[testenv]\r\nsetenv =\r\n  A = b\r\ncommands = pytest --cov a -m fast {posargs:tests}\r\n',
    },
    'a.py',
    ['.: A=b python3 -m pytest -m fast tests'],
  ],
  [
    "a workflow's Python command",
    { ...django, ...ci('poetry run coverage run site/manage.py test shop --parallel 4') },
    'site/shop/a.py',
    ['.: python3 site/manage.py test shop'],
  ],
  ['a justfile', { justfile: 'test *args:\n  ./t' }, 'a.c', ['.: just test']],
  ['a recipe that needs an argument', { justfile: 'test name:\n  ./t' }, 'a.c', []],
  ['a Taskfile', { 'Taskfile.yml': 'tasks: { test: ./t }' }, 'a.c', ['.: task --force test']],
  ['the recipe that CI runs', { Makefile: 'test:', justfile: 'test:', ...ci('just test') }, 'a.c', ['.: just test']],
  ["a workflow's script", { 'test.sh': '', ...ci('./test.sh') }, 'a.c', ['.: ./test.sh']],
  ['a workflow that only runs by hand', { 'test.sh': '', ...ci('./test.sh', 'workflow_dispatch') }, 'a.c', []],
  ['a nested Go module', { 'go.mod': '', 'tool/go.mod': '' }, 'tool/a.go', ['tool: go test ./...']],
  [
    'a Go workspace',
    { 'go.work': 'use (\n ./a // first\n ./b\n)', 'a/go.mod': '' },
    'a/a.go',
    ['.: go test ./a/... ./b/...'],
  ],
  [
    'a Cargo workspace',
    { 'Cargo.toml': '[workspace]', 'a/Cargo.toml': '' },
    'a/src/lib.rs',
    ['.: cargo test --workspace'],
  ],
  [
    'an excluded crate',
    { 'Cargo.toml': '[workspace]\nexclude = ["a"]', 'a/Cargo.toml': '[' },
    'a/src/lib.rs',
    ['a: cargo test --workspace'],
  ],
  [
    'Maven modules',
    { 'pom.xml': '', mvnw: '', 'a/pom.xml': '' },
    'a/src/main/java/com/example/A.java',
    ['.: mvn -B test'],
    ['mvn'],
  ],
  ["Maven's wrapper", { 'pom.xml': '', mvnw: '' }, 'A.java', ['.: ./mvnw -B test']],
  [
    'Gradle',
    { 'settings.gradle': '', gradlew: '', 'a/build.gradle': '' },
    'a/A.kt',
    ['.: ./gradlew --no-daemon --no-build-cache --continue cleanTest test'],
  ],
  ['a Makefile', { Makefile: 'all:\ntest: all\n\t./t' }, 'src/a.c', ['.: make test']],
  ['a Makefile without the target', { Makefile: 'test := 1\npretest:' }, 'src/a.c', []],
  [
    'a source among two ecosystems',
    { 'go.mod': '', 'package.json': npm('jest'), Makefile: 'test:' },
    'a.go',
    ['.: go test ./...'],
  ],
  [
    'data among two ecosystems',
    { 'go.mod': '', 'package.json': npm('jest') },
    'a.json',
    ['.: go test ./...', '.: npm test'],
  ],
])('detects %s', async ([, files, path, commands, programs]) => {
  expect((await detect(files, [path], programs)).commands).toEqual(commands);
});

test('lists a path with no project above it as uncovered', async () => {
  const files = { 'backend/go.mod': '', 'frontend/package.json': npm('jest') };
  expect(await detect(files, ['compose.yaml', 'backend/a.go', 'backend/b.go'])).toMatchObject({
    commands: ['backend: go test ./...'],
    uncovered: ['compose.yaml'],
  });
});

test("prefers the project's virtual environment to a standalone pytest", async () => {
  const found = await detect({ 'pytest.ini': '' }, ['a.py'], ['pytest'], ['.venv/bin/python3']);
  expect(found.commands).toEqual(['.: python3 -m pytest']);
});

test('lists each folder once, however many files changed', async () => {
  const tree = treeOf({ 'package.json': npm('jest') });
  const listed: string[] = [];
  const list = (folder: string) => {
    listed.push(folder);
    return tree.list(folder);
  };
  const paths = Array.from({ length: 5000 }, (_, index) => `src/${index % 10}/${index}.json`);
  await detectSuites({ tree: { ...tree, list }, paths, env: {}, onDisk: () => false });
  expect(listed).toHaveLength(12);
});

test.for<[Record<string, string>, string, string | undefined]>([
  [{ 'package.json': '{}' }, '', 'npm install'],
  [{ 'package.json': '{}', 'package-lock.json': '', 'go.mod': '' }, '', 'npm ci && go mod download'],
  [{ ...pnpmWorkspace, 'pnpm-lock.yaml': '' }, 'packages/a', '(cd ../.. && npx --yes pnpm install --frozen-lockfile)'],
  [
    { 'pyproject.toml': '[project.optional-dependencies]\ntest = []\ndocs = []', 'requirements-dev.txt': '' },
    '',
    "python3 -m venv .venv && .venv/bin/python -m pip install -e '.[test]' -r requirements-dev.txt pytest",
  ],
  [{ 'README.md': '' }, '', undefined],
])('installs %j', async ([files, folder, command]) => {
  expect(await installCommand(treeOf(files), folder, {})).toBe(command);
});
