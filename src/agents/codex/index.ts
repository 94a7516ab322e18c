import type { HookedAgent } from '../agent.ts';
import { model } from './model.ts';
import { setup } from './setup.ts';
import { job } from './stream.ts';
import { transcripts } from './transcript/index.ts';
import { workFolderOf } from './transcript/rollouts.ts';
import { worker } from './worker.ts';

export const codex: HookedAgent = {
  ...setup,
  transcripts,
  job,
  headlessWord: /^(exec|e)$/,
  variablePrefix: 'CODEX',
  callerVariables: /^CODEX_(THREAD_ID|SQLITE_HOME)$/,
  workFolderOf,
  seat: { family: 'gpt', model, worker },
};
