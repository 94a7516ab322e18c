import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type AgentCli, eventsIn, failedRun, writeIn } from '../model/agent-cli.ts';
import { readJsonSettings } from '../setup/json-text.ts';
import { setup } from './setup.ts';
import type { Event } from './stream.ts';

interface OwnSettings {
  security: { auth?: object };
  model: { name?: string };
  privacy: object;
}

const LOGIN_FILES = ['oauth_creds.json', 'google_accounts.json', 'gemini-credentials.json'];
const BARE = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false, maxAttempts: 4 },
  tools: { core: [], useRipgrep: false },
  hooksConfig: { enabled: false },
  skills: { enabled: false },
  experimental: { enableAgents: false },
  context: { includeDirectoryTree: false, fileName: 'READBACK-READS-NO-MEMORY.md' },
};
const DENY_ALL = '[[rule]]\ntoolName = "*"\ndecision = "deny"\npriority = 999\n';

/** It gets a home of its own, since no flag switches off the memory and the hooks of its home. */
export const model: AgentCli = {
  async ask({ instructions, input }, model, tempHome) {
    const ownFolder = dirname(setup.userFile());
    const own = readJsonSettings<OwnSettings>(setup.userFile(), true);
    const carried = { security: { auth: own.security?.auth }, privacy: own.privacy };
    writeIn(
      tempHome,
      '.gemini/settings.json',
      JSON.stringify({ ...carried, model: { name: own.model?.name }, ...BARE }),
    );
    for (const name of LOGIN_FILES) tempHome.lend(join(ownFolder, name), `.gemini/${name}`);
    // It looks for one in every folder above its own, and must stop before the shared temporary folder.
    const envFile = [ownFolder, dirname(ownFolder)].map((folder) => join(folder, '.env')).find(existsSync);
    if (envFile) tempHome.lend(envFile, '.gemini/.env');
    else writeIn(tempHome, '.gemini/.env', '');
    const env = {
      GEMINI_CLI_HOME: tempHome.home,
      GEMINI_CLI_TRUST_WORKSPACE: 'true',
      GEMINI_SYSTEM_MD: writeIn(tempHome, 'instructions.md', instructions),
      GEMINI_SANDBOX: 'false',
      NO_BROWSER: 'true',
    };
    const flags = ['-e', 'none', '--policy', writeIn(tempHome, 'deny.toml', DENY_ALL), '-o', 'stream-json'];

    // A first slash would make the input a command.
    const run = await tempHome.run(
      [...flags, ...(model ? [`--model=${model}`] : [])],
      env,
      input.replace(/^\//, '\n/'),
    );
    const events = eventsIn<Event>(run.text);
    const end = events.findLast(({ type }) => type === 'result');
    if (run.trouble || end?.status !== 'success') return failedRun(run, end?.error?.message, 'gemini');
    return {
      text: events.flatMap(({ role, content }) => (role === 'assistant' ? content : [])).join(''),
      inputTokens: end.stats?.input_tokens || undefined,
      outputTokens: end.stats?.output_tokens || undefined,
    };
  },
};
