import type { HookedAgent } from '../agent.ts';
import { model } from './model.ts';
import { setup } from './setup.ts';
import { job } from './stream.ts';
import { transcripts } from './transcript/index.ts';
import { worker } from './worker.ts';

export const claudeCode: HookedAgent = {
  ...setup,
  transcripts,
  job,
  memoryName: 'CLAUDE',
  installedAt: /\/claude\/versions\/[^/]+$|\/@anthropic-ai\/claude-code\/cli\.js$/,
  headlessWord: /^(-p|--print)$/,
  isHeadless({ CLAUDE_CODE_ENTRYPOINT: entry = '' }) {
    // A person types into these, though they drive the agent as a program would.
    if (/^claude-(vscode|desktop)$/.test(entry)) return false;
    return entry.startsWith('sdk') || undefined;
  },
  variablePrefix: 'CLAUDE',
  callerVariables: /^(CLAUDECODE|CLAUDE_(PROJECT_DIR|ENV_FILE|CODE_(ENTRYPOINT|SSE_PORT|SESSION_ID)))$/,
  seat: { family: 'claude', model, worker },
};
