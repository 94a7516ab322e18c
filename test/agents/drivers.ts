import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { onTestFinished } from 'vitest';
import { REFUSAL_PREFIX } from '../../src/agents/hook-events.ts';
import { Machine } from '../setup/machine.ts';
import { needs } from '../support/toolchains.ts';

const installed = (path) => resolve('test/agents/clis/node_modules', path);
const CLAUDE = installed(`@anthropic-ai/claude-code-linux-${process.arch}/claude`);
const CODEX = [process.execPath, installed('@openai/codex/bin/codex.js')];
const GEMINI = [process.execPath, installed('@google/gemini-cli/bundle/gemini.js')];
const COPILOT = [process.execPath, installed('@github/copilot/npm-loader.js')];

const MODEL_PORT = '8471';
const MODEL_URL = `http://127.0.0.1:${MODEL_PORT}`;
const PROMPT = 'Fix the rounding of prices.';
/** Loopback only, and everything that the agent starts ends with it. */
const ISOLATED = '--dev-bind / / --unshare-net --unshare-pid --proc /proc --die-with-parent --'.split(' ');

const claudeCode = {
  name: 'Claude Code',
  id: 'claude-code',
  program: ['claude', CLAUDE],
  argv: [
    ...[CLAUDE, '-p', PROMPT, '--output-format', 'stream-json', '--verbose'],
    ...['--permission-mode', 'acceptEdits', '--allowedTools', 'Bash,Read,Edit,Write'],
  ],
  resumed: (argv) => [...argv, '--continue'],
  inTerminal(machine) {
    const known = { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ['dummy'] } };
    const projects = { [machine.root]: { hasTrustDialogAccepted: true } };
    machine.write({ '../home/.claude.json': JSON.stringify({ ...known, projects }) });
    return [CLAUDE, PROMPT, '--permission-mode', 'acceptEdits', '--allowedTools', 'Bash'];
  },
  env: {
    ANTHROPIC_BASE_URL: MODEL_URL,
    ANTHROPIC_API_KEY: 'dummy',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_AUTOUPDATER: '1',
    SHELL: '/bin/bash',
  },
  run: (command) => [{ tool: 'Bash', input: { command } }],
  edit: (file_path, old_string, new_string) => [
    { tool: 'Read', input: { file_path } },
    { tool: 'Edit', input: { file_path, old_string, new_string } },
  ],
  create: (file_path, content) => [{ tool: 'Write', input: { file_path, content } }],
};

const patch = (file, from, to) => `*** Begin Patch\n*** Update File: ${file}\n@@\n-${from}\n+${to}\n*** End Patch\n`;
const addition = (file, line) => `*** Begin Patch\n*** Add File: ${file}\n+${line}\n*** End Patch\n`;
const codexArgv = (...flags) => [...CODEX, 'exec', '--sandbox', 'workspace-write', ...flags, PROMPT];
const throughCodexServer = (job) => [process.execPath, resolve('test/agents/codex-client.mjs'), job, ...CODEX];

const codex = {
  name: 'Codex',
  id: 'codex',
  program: ['codex', CODEX[1]],
  argv: codexArgv('--model', 'gpt-5.5'),
  resumed: (argv) => [...argv.slice(0, -1), 'resume', '--last', PROMPT],

  env: { MODEL_KEY: 'dummy' },
  files: {
    '../home/.codex/config.toml': `model_provider = "scripted"
approval_policy = "never"
check_for_update_on_startup = false
analytics.enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "${MODEL_URL}/v1"
env_key = "MODEL_KEY"
wire_api = "responses"
`,
  },
  async trust(machine) {
    const add = (lines) =>
      machine.write({ '../home/.codex/config.toml': `${machine.read('../home/.codex/config.toml')}${lines}\n` });
    add(`[projects."${machine.root}"]\ntrust_level = "trusted"`);
    for (const { key, currentHash } of await codexHooks(machine))
      add(`[hooks.state."${key}"]\ntrusted_hash = "${currentHash}"`);
  },
  run: (cmd, workdir) => [{ tool: 'exec_command', input: { cmd, workdir } }],
  edit: (...edit) => [{ tool: 'apply_patch', input: patch(...edit) }],
  create: (...file) => [{ tool: 'apply_patch', input: addition(...file) }],
};

const script = (tool, input) => [{ tool: 'exec', input: `text(await tools.${tool}(${JSON.stringify(input)}))` }];

const codexInCodeMode = {
  ...codex,
  name: 'Codex in code mode',
  argv: codexArgv(),
  inTerminal: () => [...CODEX, '--sandbox', 'workspace-write', PROMPT],
  run: (cmd, workdir) => script('exec_command', { cmd, workdir }),
  edit: (...edit) => script('apply_patch', patch(...edit)),
  create: (...file) => script('apply_patch', addition(...file)),
};

const codexAsServer = { ...codex, name: "Codex's server", argv: throughCodexServer(PROMPT) };

const gemini = {
  name: 'Gemini CLI',
  id: 'gemini',
  program: ['gemini', GEMINI[1]],
  argv: [...GEMINI, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', '-o', 'stream-json', '-p', PROMPT],
  resumed: (argv) => [...argv, '--resume', 'latest'],
  inTerminal: () => [...GEMINI, '-m', 'gemini-2.5-pro', '--approval-mode', 'yolo', '-i', PROMPT],
  env: { GOOGLE_GEMINI_BASE_URL: MODEL_URL, GEMINI_API_KEY: 'dummy', GEMINI_CLI_NO_RELAUNCH: 'true' },
  files: {
    '../home/.gemini/settings.json': JSON.stringify({
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      general: { enableAutoUpdate: false },
      tools: { useRipgrep: false },
    }),
  },
  trust: (machine) =>
    machine.write({ '../home/.gemini/trustedFolders.json': JSON.stringify({ [machine.root]: 'TRUST_FOLDER' }) }),
  run: (command) => [{ tool: 'run_shell_command', input: { command } }],
  edit: (file_path, old_string, new_string) => [
    { tool: 'replace', input: { file_path, old_string, new_string, instruction: 'Edit the line.' } },
  ],
  create: (file_path, content) => [{ tool: 'write_file', input: { file_path, content } }],
};

const copilot = {
  name: 'Copilot CLI',
  id: 'copilot',
  program: ['copilot', COPILOT[1]],
  argv: [...COPILOT, '--allow-all-tools', '-p', PROMPT],
  resumed: (argv) => [...argv, '--continue'],
  inTerminal: () => [...COPILOT, '--allow-all-tools', '-i', PROMPT],
  env: {
    // No login, no telemetry and no update.
    COPILOT_OFFLINE: 'true',
    COPILOT_PROVIDER_BASE_URL: `${MODEL_URL}/v1`,
    COPILOT_PROVIDER_API_KEY: 'dummy',
    COPILOT_MODEL: 'scripted',
    // It would unpack 235 MB into every scratch home.
    COPILOT_CACHE_HOME: installed('.cache/copilot'),
  },
  trust: (machine) =>
    machine.write({ '../home/.copilot/config.json': JSON.stringify({ trustedFolders: [machine.root] }) }),
  run: (command, more?) => [{ tool: 'bash', input: { command, description: 'Run it', ...more } }],
  edit: (path, old_str, new_str) => [{ tool: 'edit', input: { path, old_str, new_str } }],
  create: (path, file_text) => [{ tool: 'create', input: { path, file_text } }],
};

const copilotWithPatches = {
  ...copilot,
  name: 'Copilot CLI with a model that writes patches',
  env: { ...copilot.env, COPILOT_MODEL: 'gpt-5.4', COPILOT_PROVIDER_WIRE_API: 'responses' },
  edit: codex.edit,
  create: codex.create,
};

/** `run`, `edit` and `create` give the model's steps in that agent's tools. `trust` does what the person would. */
export const drivers = { claudeCode, codex, codexInCodeMode, codexAsServer, gemini, copilot, copilotWithPatches };

/** A machine with the agent's own settings, or a skipped test where the CLIs are missing. In CI nothing is skipped. */
export function machineFor(context, driver, files = {}) {
  if (![CLAUDE, CODEX[1], GEMINI[1], COPILOT[1]].every((path) => existsSync(path))) {
    if (process.env.CI) throw new Error('CI must run `npm run install:agents`');
    context.skip('the agent CLIs are not installed; on Linux, `npm run install:agents` installs them');
  }
  needs(context, 'bubblewrap');
  return Machine.create(files).write(driver.files ?? {});
}

/** The hooks as Codex itself sees them, with their hashes and trust. */
export async function codexHooks(machine) {
  const { stdout } = await drive(machine, { ...codex, argv: throughCodexServer('hooks') }, []);
  return JSON.parse(stdout);
}

function stringsIn(value) {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}

/** One session, headless unless something is `typed`. A step that is a string is a message that ends the agent's turn. */
export async function drive(machine, driver, script, { env = {}, argv = driver.argv, typed, exits = [0] } = {}) {
  const steps = script.flat().map((step) => (typeof step === 'string' ? { text: step } : step));
  const { child, done } = machine.start('bwrap', [...ISOLATED, process.execPath, resolve('test/agents/session.mjs')], {
    env: {
      ...driver.env,
      ...env,
      MODEL_PORT,
      CLAUDE_CODE_TMPDIR: machine.beside('tmp'),
      PATH: `${machine.env.PATH}:/usr/bin:/bin`,
    },
    input: JSON.stringify({ argv, steps, typed }),
  });
  onTestFinished(() => void child.kill());
  const session = await done;
  if (session.code !== 0) throw new Error(`The session failed: ${session.stderr}`);
  const { code, stdout, stderr, heard, requests } = JSON.parse(session.stdout);
  if (!exits.includes(code)) throw new Error(`${driver.name} exited with ${code}: ${stderr}${stdout}`);
  const told = stringsIn(heard.at(-1));
  return {
    stdout,
    output: stdout + stderr,
    told,
    requests,
    /** Positive if the agent stopped early, negative if it was kept going. */
    stepsLeft: steps.length - heard.length,
    // Claude Code gives the model each refusal a second time, in a note that names the command.
    refusals: told.filter((text) => text.includes(REFUSAL_PREFIX) && !text.startsWith('Stop hook blocking error')),
  };
}
