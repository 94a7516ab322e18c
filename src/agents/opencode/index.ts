import type { HookedAgent } from '../agent.ts';
import { acpGuard } from './acp-guard.ts';
import { setup } from './setup.ts';
import { transcripts } from './transcript.ts';

export const openCode: HookedAgent = {
  ...setup,
  transcripts,
  exportCommand: 'opencode export',
  installedAt: /\/bin\/\.opencode$/,
  // With a port, any program can send it a prompt.
  headlessWord: /^(run|serve|web|acp|github|--(port|hostname|mdns)(=.*)?)$/,
  variablePrefix: 'OPENCODE',
  callerVariables: /^OPENCODE(_PID|_CLIENT)?$/,
  acpGuard,
};
