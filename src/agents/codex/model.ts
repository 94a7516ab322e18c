import { existsSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { type AgentCli, eventsIn, failedRun, writeIn } from '../model/agent-cli.ts';
import { CUT_OFF, REFUSED } from '../model/transport.ts';
import { inHome, readConfig } from './setup.ts';
import { type Event, streamReader } from './stream.ts';

interface Catalog {
  models: object[];
}

/** Of the person's settings, only those that say which model to reach, and how. */
const CARRIED = /^(model|model_providers?|model_reasoning_effort|\w+_base_url|forced_\w+|analytics)$/;
const FEATURES_OFF = [
  ...['hooks', 'shell_tool', 'unified_exec', 'view_image', 'multi_agent', 'goals', 'apps', 'plugins', 'memories'],
  ...['tool_suggest', 'image_generation', 'sleep_tool', 'shell_snapshot', 'unbounded_connection_retries'],
];
const BARE = {
  approval_policy: 'never',
  check_for_update_on_startup: false,
  web_search: 'disabled',
  project_doc_max_bytes: 0,
  include_environment_context: false,
  include_permissions_instructions: false,
  skills: { include_instructions: false, bundled: { enabled: false } },
  tools: { experimental_request_user_input: { enabled: false } },
  agents: { enabled: false },
  features: Object.fromEntries(FEATURES_OFF.map((feature) => [feature, false])),
};
/** Some tools come with a model's entry in the catalog, and no setting takes them away. */
const NO_TOOLS = {
  tool_mode: null,
  apply_patch_tool_type: null,
  multi_agent_version: null,
  experimental_supported_tools: [],
  supports_search_tool: false,
};
const FLAGS = ['--json', '--ephemeral', '--sandbox', 'read-only', '--ignore-rules', '--skip-git-repo-check'];

const ownConfig = (): Record<string, unknown> => ({ ...readConfig(inHome('config.toml')) });

/** It gets a home of its own, since it sends the `AGENTS.md` of its home whatever the settings say. */
export const model: AgentCli = {
  obstacle() {
    const { cli_auth_credentials_store: store, model_provider: provider = 'openai' } = ownConfig();
    const isInKeyring = store === 'keyring' || (store === 'auto' && !existsSync(inHome('auth.json')));
    if (!isInKeyring || provider !== 'openai' || process.env.CODEX_API_KEY) return undefined;
    return {
      reason: 'cannot use a Codex login that is in the keyring',
      next: 'Set cli_auth_credentials_store = "file" in its config.toml and run `codex login`, or set CODEX_API_KEY.',
    };
  },
  async ask({ instructions, input, schema }, model, tempHome) {
    const env = { CODEX_HOME: tempHome.home };
    const listing = await tempHome.run(['debug', 'models', '--bundled'], env);
    const [catalog] = eventsIn<Catalog>(listing.text);
    if (!catalog?.models) return failedRun(listing, undefined, 'codex');
    const models = catalog.models.map((entry) => ({ ...entry, ...NO_TOOLS }));
    const config = {
      ...Object.fromEntries(Object.entries(ownConfig()).filter(([key]) => CARRIED.test(key))),
      ...(model && { model }),
      ...BARE,
      model_catalog_json: writeIn(tempHome, 'catalog.json', JSON.stringify({ models })),
      model_instructions_file: writeIn(tempHome, 'instructions.md', instructions),
    };
    writeIn(tempHome, 'config.toml', stringify(config));
    for (const name of ['auth.json', '.env']) tempHome.lend(inHome(name), name);
    const format = ['--output-schema', writeIn(tempHome, 'schema.json', JSON.stringify(schema))];

    const run = await tempHome.run(['exec', ...FLAGS, ...format, '-'], env, input);
    const steps = eventsIn<Event>(run.text).map(streamReader());
    const end = steps.findLast((step) => step.end)?.end;
    const said = end?.error;
    if (said?.includes('max_output_tokens')) return { text: '', trouble: CUT_OFF };
    if (said?.includes('content_filter')) return { text: '', trouble: REFUSED };
    if (run.trouble || !end || end.hasFailed) return failedRun(run, said, 'codex');
    return {
      text: steps.findLast((step) => step.said !== undefined)?.said ?? '',
      inputTokens: end.inputTokens || undefined,
      outputTokens: end.outputTokens || undefined,
    };
  },
};
