import { UNKNOWN_FAMILY } from '../../core/seat.ts';
import type { HookedAgent } from '../agent.ts';
import { model } from './model.ts';
import { setup } from './setup.ts';
import { transcripts } from './transcript/index.ts';
import { lastMessage } from './transcript/last-message.ts';
import { worker } from './worker.ts';

export const copilot: HookedAgent = {
  ...setup,
  transcripts,
  memoryName: 'copilot-instructions',
  installedAt: /\/@github\/copilot\/npm-loader\.js$/,
  headlessWord: /^(-p|--prompt(=.*)?|--acp)$/s,
  variablePrefix: 'COPILOT',
  callerVariables: /^COPILOT_(CLI|CLI_(BINARY_VERSION|RESOLVED_DIST_DIR)|AGENT_SESSION_ID|(PROJECT|HOOK)_DIR)$/,
  lastMessage,
  // It offers the models of several makers.
  seat: { family: UNKNOWN_FAMILY, model, worker },
};
