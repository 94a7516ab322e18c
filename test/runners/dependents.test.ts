import { expect, test } from 'vitest';
import { detectSuites } from '../../src/tools/detection/detect.ts';
import { Repo } from '../support/repo.ts';
import { treeOf } from './tree.ts';

type Files = Record<string, string>;

async function foldersTested(files: Files, path: string) {
  const { suites } = await detectSuites({ tree: treeOf(files), paths: [path], env: {}, onDisk: () => false });
  return suites.map(({ folder }) => folder || '.');
}

const go = (folder: string, text = '') => ({ [`${folder}/go.mod`]: text, [`${folder}/a_test.go`]: '' });
const crate = (folder: string, text = '') => ({ [`${folder}/Cargo.toml`]: text, [`${folder}/src/lib.rs`]: '#[test]' });
const gradle = (folder: string, text = '') => ({
  [`${folder}/settings.gradle`]: text,
  [`${folder}/src/test/java/ATest.java`]: '',
});
const python = (folder: string, text = '', name = 'pyproject.toml') => ({
  [`${folder}/${name}`]: text,
  [`${folder}/tests/test_a.py`]: '',
});
const npm = (folder: string, dependencies = {}) => ({
  [`${folder}/package.json`]: JSON.stringify({ name: folder, scripts: { test: 'jest' }, dependencies }),
  [`${folder}/a.test.js`]: '',
});

test.for<[string, Files[], string, string[]]>([
  [
    'Go modules, through one without tests',
    [
      go('core'),
      { 'mid/go.mod': 'replace x/core => ../core' },
      go('api', 'replace (\n\tx/mid v1.0.0 => ../mid/ // ours\n)'),
      go('other', '// replace x/core => ../core'),
    ],
    'core/deep/a.go',
    ['api', 'core'],
  ],
  ['no module that the change uses', [go('core'), go('api', 'replace x => ../core')], 'api/a.go', ['api']],
  ['a circle', [go('a', 'replace b => ../b'), go('b', 'replace a => ../a')], 'a/a.go', ['a', 'b']],
  ['a module that uses the root', [{ 'go.mod': '' }, go('e2e', 'replace x => ../')], 'a.go', ['.', 'e2e']],
  ['no user of an outer module', [{ 'go.mod': '' }, go('a'), go('e2e', 'replace x => ../')], 'a/a.go', ['a']],
  ['no example', [{ 'go.mod': '' }, go('examples/a', 'replace x => ../..')], 'a.go', ['.']],
  [
    'a go.work beside the module',
    [go('core'), go('app/api'), { 'app/go.work': 'use (\n\t./api\n\t../core\n)' }],
    'core/a.go',
    ['app', 'core'],
  ],
  [
    'file: and link: packages',
    [npm('core'), npm('api', { core: 'file:../core' }), npm('web', { api: 'link:../api' }), npm('old', { core: '1' })],
    'core/a.js',
    ['api', 'core', 'web'],
  ],
  [
    'a workspace that runs member by member',
    [{ 'pnpm-workspace.yaml': "packages: ['*']" }, npm('core'), npm('api', { core: 'workspace:*' }), npm('other')],
    'core/a.js',
    ['api', 'core'],
  ],
  [
    'crates, but none without tests',
    [
      crate('core'),
      crate('api', '[target.wasm.dev-dependencies]\ncore = { path = "../core" }'),
      crate('app', '[workspace.dependencies]\napi = { path = "../api" }'),
      crate('app/cli', '[dependencies]\napi.workspace = true'),
      { 'core/fuzz/Cargo.toml': '[workspace]\n[dependencies.core]\npath = ".."' },
    ],
    'core/src/lib.rs',
    ['api', 'app', 'core'],
  ],
  [
    'Maven modules that a pom beside them lists',
    [{ 'all/pom.xml': '<module>../core</module><module>../api</module>', 'core/pom.xml': '', 'api/pom.xml': '' }],
    'core/A.java',
    ['all'],
  ],
  [
    'Gradle builds',
    [gradle('core'), gradle('api', 'includeBuild("../core")'), gradle('web', "includeFlat 'ui', 'api'"), gradle('b')],
    'core/lib/A.java',
    ['api', 'core', 'web'],
  ],
  [
    'Python packages',
    [
      python('core', '[project]\nname = "Shop_Core"'),
      python('uv', '[tool.uv.sources]\nshop-core = { workspace = true }'),
      python('poetry', '[tool.poetry.dependencies]\ncore = { path = "../core", develop = true }'),
      python('pip', '-e ../poetry[test]\n', 'requirements.txt'),
      python('hatch', '[project]\ndependencies = ["core @ {root:uri}/../core"]'),
      python('other', '# -e ../core\nshop-core==1\n', 'requirements.txt'),
    ],
    'core/a.py',
    ['core', 'hatch', 'pip', 'poetry', 'uv'],
  ],
])('a change reaches %s', async ([, parts, path, folders]) => {
  expect(await foldersTested(Object.assign({}, ...parts), path)).toEqual(folders);
});

test('blocks a change that breaks only a module which depends on it', { tags: 'slow' }, async () => {
  const manifest = (dependencies = {}) => JSON.stringify({ scripts: { test: 'node --test' }, dependencies });
  const check = (name: string, claim: string) => `require('node:test')('${name}', () => require('assert')(${claim}));`;
  const repo = Repo.create({
    '.gitignore': 'node_modules',
    'core/package.json': manifest(),
    'core/index.js': 'exports.tax = (total) => total / 10;',
    'core/a.test.js': check('zero', "require('./index.js').tax(0) === 0"),
    'api/package.json': manifest({ core: 'file:../core' }),
    'api/a.test.js': check('a tenth', "require('core').tax(30) === 3"),
  }).shell('mkdir api/node_modules && ln -s ../../core api/node_modules/core');

  expect((await repo.edit('core/index.js', 'total / 10', '(2 * total) / 20').verify()).verdict).toBe('pass');
  const broken = await repo.edit('core/index.js', '/ 20', '/ 5').verify();
  expect(broken.findings).toMatchObject([{ rule: 'tests/failing', message: expect.stringContaining('a tenth') }]);
});
