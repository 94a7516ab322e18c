import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { delimiter, join, resolve } from 'node:path';

const probes = {
  pytest: ['python3', '-m', 'pytest', '--version'],
  uv: ['uv', '--version'],
  poetry: ['poetry', '--version'],
  pdm: ['pdm', '--version'],
  hatch: ['hatch', '--version'],
  pipenv: ['pipenv', '--version'],
  'pre-commit': ['pre-commit', '--version'],
  tox: ['tox', '--version'],
  micromamba: ['micromamba', '--version'],
  just: ['just', '--version'],
  task: ['task', '--version'],
  django: ['django-admin', '--version'],
  go: ['go', 'version'],
  cargo: ['cargo', '--version'],
  maven: ['mvn', '--version'],
  gradle: ['gradle', '--version'],
  bun: ['bun', '--version'],
  ruby: ['ruby', '-e', '%w[rspec minitest test-unit rake bundler].each { |name| gem name }'],
  phpunit: ['phpunit', '--version'],
  composer: ['composer', '--version', '--no-interaction'],
  cmake: ['cmake', '--version'],
  dotnet: ['dotnet', '--list-sdks'],
  make: ['make', '--version'],
  bubblewrap: ['bwrap', '--unshare-all', '--ro-bind', '/', '/', 'true'],
  script: ['script', '--version'],
  ssh: ['ssh', '-V'],
  actionlint: ['actionlint', '-version'],
  shellcheck: ['shellcheck', '--version'],
  tmux: ['tmux', '-V'],
  chromium: ['chromium', '--version'],
  temporal: ['temporal', '--version'],
};
const working = new Map();

/** Skips the test, with the reason, where a toolchain is missing. In CI nothing is skipped. */
export function needs(context, tool: keyof typeof probes) {
  const [command, ...args] = probes[tool];
  if (!working.has(tool)) working.set(tool, spawnSync(command, args).status === 0);
  if (working.get(tool)) return;
  if (process.env.CI) throw new Error(`CI must provide ${tool}`);
  context.skip(`${tool} is not usable on this machine`);
}

/** Puts a git that knows reftables first on the PATH, for this test. */
export function useReftableGit(context) {
  const knowsReftable = (folder) => {
    const { stdout, stderr } = spawnSync(join(folder, 'git'), ['init', '-h']);
    return `${stdout}${stderr}`.includes('ref-format');
  };
  const { PATH } = process.env;
  const folder = PATH.split(delimiter).find(knowsReftable);
  if (!folder && process.env.CI) throw new Error('CI must provide git 2.48 or later');
  if (!folder) context.skip('no git on the PATH knows reftables');
  process.env.PATH = `${folder}${delimiter}${PATH}`;
  context.onTestFinished(() => void Object.assign(process.env, { PATH }));
}

/** The packages in test/runners/tools, which `npm run install:runners` installs. */
export function runnerModules(context): string {
  const folder = resolve('test/runners/tools/node_modules');
  if (existsSync(folder)) return folder;
  if (process.env.CI) throw new Error('CI must run `npm run install:runners`');
  return context.skip('`npm run install:runners` has not been run');
}
