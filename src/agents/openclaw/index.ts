import type { HookedAgent } from '../agent.ts';
import { setup } from './setup.ts';
import { transcripts } from './transcript.ts';

export const openClaw: HookedAgent = {
  ...setup,
  transcripts,
  // It renames its processes.
  installedAt: /(^|\/)openclaw(-[a-z]+|\.mjs|\/dist\/(index|entry)\.m?js)$/,
  headlessWord: /^(agent|gateway)$/,
  // A command of the agent's can send the gateway a prompt that looks like its owner's, so none may approve.
  isHeadless: () => true,
  variablePrefix: 'OPENCLAW',
  callerVariables: /^OPENCLAW_(CLI|SHELL)$/,
};
