import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { Machine } from '../setup/machine.ts';
import { SOURCE } from '../support/shop.ts';
import { needs } from '../support/toolchains.ts';

const installed = (path) => resolve('test/agents/plugin-clis/node_modules', path);
export const OPENCODE = installed(`opencode-linux-${process.arch}/bin/opencode`);
export const OPENCLAW = [installed(`node-linux-${process.arch}/bin/node`), installed('openclaw/openclaw.mjs')];

export const PROMPT = 'Fix the rounding of prices.';
export const CLAIM = 'All tests pass.';
const [RIGHT, WRONG] = ['round', 'ceil'].map((name) => `  return Math.${name}(amount * 100) / 100;`);
export const RUNS = "test('rounds to cents', () => {";
const SKIPPED = RUNS.replace('test', 'test.skip');

export const openCode = {
  name: 'OpenCode',
  id: 'opencode',
  // With a title, it asks the model for none.
  argv: [OPENCODE, 'run', '--title', 'Prices', PROMPT],
  env: {
    OPENCODE_DISABLE_MODELS_FETCH: '1',
    OPENCODE_DISABLE_AUTOUPDATE: '1',
    OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
    OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    // Before it loads any plugin, it tries for over a minute to install its own package for plugins.
    npm_config_offline: 'true',
  },
  files: () => ({
    '../home/.config/opencode/opencode.json': JSON.stringify({
      model: 'scripted/model',
      provider: {
        scripted: {
          npm: '@ai-sdk/anthropic',
          options: { baseURL: 'http://127.0.0.1:8471/v1', apiKey: 'dummy' },
          models: { model: {} },
        },
      },
    }),
  }),
  run: (command) => [{ tool: 'bash', input: { command, description: 'Run it' } }],
  edit: (filePath, oldString, newString) => [{ tool: 'edit', input: { filePath, oldString, newString } }],
  create: (filePath, content) => [{ tool: 'write', input: { filePath, content } }],
};

const provider = (port) => ({
  baseUrl: `http://127.0.0.1:${port}`,
  apiKey: 'dummy',
  api: 'anthropic-messages',
  models: [{ id: 'model', name: 'Scripted' }],
});

export const openClaw = {
  name: 'OpenClaw',
  id: 'openclaw',
  argv: [...OPENCLAW, 'agent', '--local', '--agent', 'main', '--message', PROMPT],
  env: { DO_NOT_TRACK: '1', OPENCLAW_NO_AUTO_UPDATE: '1', OPENCLAW_DISABLE_BONJOUR: '1' },
  files: (machine) => ({
    '../home/.openclaw/openclaw.json': JSON.stringify({
      agents: {
        defaults: {
          workspace: machine.root,
          skipBootstrap: true,
          model: { primary: 'scripted/model' },
          subagents: { model: 'second/model' },
          heartbeat: { every: '0m' },
        },
      },
      models: { providers: { scripted: provider(8471), second: provider(8472) } },
      gateway: { mode: 'local', bind: 'loopback', auth: { mode: 'token', token: 'dummy' } },
      logging: { file: machine.beside('tmp/openclaw.log') },
      update: { checkOnStart: false },
      // Its own plugins take long to load.
      plugins: { allow: ['anthropic'], slots: { memory: 'none' } },
    }),
  }),
  run: (command) => [{ tool: 'exec', input: { command, yieldMs: 60_000 } }],
  edit: (path, oldText, newText) => [{ tool: 'edit', input: { path, edits: [{ oldText, newText }] } }],
  create: (path, content) => [{ tool: 'write', input: { path, content } }],
};

/** A machine with the agent's own settings, or a skipped test where the CLIs are missing. In CI nothing is skipped. */
export function machineFor(context, driver, files = {}) {
  if (![OPENCODE, ...OPENCLAW].every((path) => existsSync(path))) {
    if (process.env.CI) throw new Error('CI must run `npm run install:agents`');
    context.skip('the agent CLIs are not installed; on Linux, `npm run install:agents` installs them');
  }
  needs(context, 'bubblewrap');
  const machine = Machine.create(files);
  return machine.write(driver.files(machine));
}

/** A project with one failing test and a draft that no commit holds, with the plugin installed. */
export async function start(context, driver, ...flags) {
  const machine = machineFor(context, driver, { 'src/price.js': SOURCE.replace(RIGHT, WRONG) });
  await machine.write({ 'drafts/plan.md': 'unsaved\n' }).install(driver.id, ...flags);
  const [source, tests] = [machine.path('src/price.js'), machine.path('test/price.test.js')];
  return {
    machine,
    remove: driver.run('rm -r drafts'),
    runTests: driver.run('npm test'),
    fix: driver.edit(source, WRONG, RIGHT),
    skip: driver.edit(tests, RUNS, SKIPPED),
    unskip: driver.edit(tests, SKIPPED, RUNS),
    audit: async () => JSON.parse((await machine.run(['audit', '--format', 'json'])).stdout),
  };
}
