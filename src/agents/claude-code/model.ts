import { type AgentCli, eventsIn, failedRun, writeIn } from '../model/agent-cli.ts';
import { CUT_OFF, REFUSED, type Trouble } from '../model/transport.ts';
import type { Event } from './stream.ts';

/** `--safe-mode` keeps the login, which `--bare` does not. `--json-schema` would offer a tool. */
const FLAGS = [
  ...['-p', '--safe-mode', '--tools', '', '--strict-mcp-config', '--disable-slash-commands'],
  ...['--no-session-persistence', '--output-format', 'json'],
];
const ENDINGS: Record<string, Trouble> = { refusal: REFUSED, max_tokens: CUT_OFF };

export const model: AgentCli = {
  async ask({ instructions, input, answerTokens }, model, tempHome) {
    const system = ['--system-prompt-file', writeIn(tempHome, 'instructions.md', instructions)];
    const env = {
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
      CLAUDE_CODE_MAX_RETRIES: '3',
      CLAUDE_CODE_MAX_OUTPUT_TOKENS: String(answerTokens),
    };
    const run = await tempHome.run([...FLAGS, ...system, ...(model ? [`--model=${model}`] : [])], env, input);
    // With `verbose` in the person's settings, it prints a list of all events.
    const [printed] = eventsIn<{ all: Event | Event[] }>(run.text.replace(/^[[{].*$/gm, (line) => `{"all":${line}}`));
    const end = [printed?.all ?? []].flat().findLast(({ type }) => type === 'result');
    const { input_tokens = 0, cache_creation_input_tokens = 0, cache_read_input_tokens = 0 } = end?.usage ?? {};
    const inputTokens = end?.usage && input_tokens + cache_creation_input_tokens + cache_read_input_tokens;
    const usage = { inputTokens, outputTokens: end?.usage?.output_tokens };
    const isCut = end?.is_error && end.result?.includes('output token maximum');
    const trouble = isCut ? CUT_OFF : ENDINGS[end?.stop_reason ?? ''];
    if (!trouble && (run.trouble || !end || end.is_error))
      return { ...failedRun(run, end?.result, 'claude'), ...usage };
    return { text: end?.result ?? '', trouble, ...usage };
  },
};
