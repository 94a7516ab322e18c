import { join } from 'node:path';
import { type AgentCli, eventsIn, failedRun, writeIn } from '../model/agent-cli.ts';
import type { Trouble } from '../model/transport.ts';
import { readJsonSettings } from '../setup/json-text.ts';
import { inHome } from './setup.ts';
import { type Event, HEADLESS_FLAGS, tokensIn } from './stream.ts';

/** The list of tools names one that does not exist, since an empty list is no limit. */
const FLAGS = [
  ...HEADLESS_FLAGS,
  ...['--available-tools=none', '--disable-builtin-mcps', '--no-custom-instructions', '--no-remote-export'],
];
/** The same file also lists plugins and trusted folders. */
const OF_THE_LOGIN = /token|logged_?in/i;
const SHORTENED: Trouble = {
  reason: 'shortened what it was given',
  next: 'Lower `context` for the seat, or judge a smaller change.',
};

/** It gets a home of its own, since no flag switches off the hooks, plugins and MCP servers of its home. */
export const model: AgentCli = {
  async ask({ instructions, input }, model, tempHome) {
    const state = Object.entries(readJsonSettings<object>(inHome('config.json'), true));
    const login = Object.fromEntries(state.filter(([key]) => OF_THE_LOGIN.test(key)));
    const own = readJsonSettings<{ model: string }>(inHome('settings.json'), true);
    writeIn(tempHome, 'copilot/config.json', JSON.stringify(login));
    writeIn(tempHome, 'copilot/settings.json', JSON.stringify({ model: own.model, memory: false }));
    // A custom agent is the one way into its system prompt.
    const head = '---\nname: readback\ndescription: Answers from what it is given.\ntools: []\n---\n';
    writeIn(tempHome, 'copilot/agents/readback.agent.md', head + instructions);
    const usage = join(tempHome.home, 'usage.json');
    const run = await tempHome.run(
      [...FLAGS, '--agent=readback', `--usage-output-file=${usage}`, ...(model ? [`--model=${model}`] : [])],
      { COPILOT_HOME: join(tempHome.home, 'copilot'), COPILOT_ALLOW_ALL: 'false' },
      input,
    );
    const events = eventsIn<Event>(run.text);
    const last = (wanted: string): Event | undefined => events.findLast(({ type }) => type === wanted);
    if (run.trouble || last('result')?.exitCode !== 0)
      return failedRun(run, last('session.error')?.data?.message, 'copilot');
    const isShortened = last('session.truncation') ?? last('session.compaction_complete');
    return {
      text: last('assistant.message')?.data?.content ?? '',
      trouble: isShortened && SHORTENED,
      ...tokensIn(usage),
    };
  },
};
