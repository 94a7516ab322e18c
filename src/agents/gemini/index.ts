import type { HookedAgent } from '../agent.ts';
import { model } from './model.ts';
import { setup } from './setup.ts';
import { job } from './stream.ts';
import { transcripts } from './transcript/index.ts';
import { worker } from './worker.ts';

export const gemini: HookedAgent = {
  ...setup,
  transcripts,
  job,
  memoryName: 'GEMINI',
  installedAt: /\/gemini-cli\/dist\/index\.js$/,
  headlessWord: /^(-p|--prompt(=.*)?)$/s,
  variablePrefix: 'GEMINI_CLI',
  callerVariables: /^GEMINI_(CLI_IDE_\w+|PROJECT_DIR|CWD|SESSION_ID|WRITE_SYSTEM_MD)$/,
  repeatsTurnAtStop: true,
  seat: { family: 'gemini', model, worker },
};
