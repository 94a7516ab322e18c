import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  closeSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { fixEnvironment, prepareRunners, readResults } from '../../src/tools/results/index.ts';
import type { Stage } from '../../src/tools/results/runner.ts';

// Point this at another node_modules to try other versions of Vitest, Jest and Mocha.
const modules = resolve(process.env.RUNNER_MODULES ?? 'node_modules');

function filesIn(root: string) {
  return readdirSync(root, { recursive: true, encoding: 'utf8' });
}

async function execute(stage: Stage, command: string, outputFile: string) {
  const output = openSync(outputFile, 'w');
  const child = spawn('sh', ['-c', `exec 2>&1; ${command}`], {
    cwd: join(stage.root, stage.folder),
    env: stage.env,
    stdio: ['ignore', output, output],
  });
  const [exitCode] = await once(child, 'exit');
  closeSync(output);
  return { exitCode, output: readFileSync(outputFile, 'utf8') };
}

/** Runs a command on a tiny project, the way Readback does, in folders with awkward names. */
export async function run(files: Record<string, string>, command: string, overrides: Partial<Stage> = {}) {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'runner é ')));
  onTestFinished(() => rmSync(home, { recursive: true, force: true }));
  const [root, scratch, cache] = ['copy', 'scratch', 'cache'].map((name) => join(home, name));
  for (const folder of [root, scratch, cache]) mkdirSync(folder);
  symlinkSync(modules, join(home, 'node_modules'));
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
  const inherited = Object.entries(process.env).filter(([name]) => !/^(VITEST|NODE_OPTIONS|NODE_ENV|npm_)/.test(name));
  const env = { ...Object.fromEntries(inherited), PATH: `${modules}/.bin:${process.env.PATH}`, ...overrides.env };
  const stage: Stage = {
    copy: root,
    root,
    folder: '',
    scratch,
    cache,
    sandboxed: false,
    offline: false,
    ...overrides,
    env,
  };
  const outputFile = join(home, 'output');
  const before = new Set(filesIn(root));

  await prepareRunners(stage);
  let finished = await execute(stage, command, outputFile);
  let fixes = 0;
  for (; finished.exitCode !== 0 && (await fixEnvironment(stage, finished.output)); fixes++) {
    finished = await execute(stage, command, outputFile);
  }
  const createdFiles = async () => filesIn(root).filter((path) => !before.has(path));
  const results = await readResults(stage, { outputFile, createdFiles });
  const summary = results.tests.map(({ status, group, title }) => `${status} ${[group, ...title].join(' > ')}`);
  const failure = (name: string) =>
    results.tests.find(({ status, group, title }) => status === 'failed' && (title.at(-1) ?? group) === name);
  return { ...finished, ...results, summary, failure, fixes, stage };
}

/** JavaScript that throws if any of Readback's hooks can be seen. */
export const assertUnhooked = `
  for (const name of ['NODE_OPTIONS', 'PYTEST_PLUGINS', 'PYTHONPATH', 'PATH']) {
    if (/scratch|readback_pytest/.test(process.env[name] ?? '')) throw new Error(name + ' is hooked');
  }`;
