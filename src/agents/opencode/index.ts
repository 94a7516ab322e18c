import type { Agent } from '../agent.ts';
import { transcripts } from './transcript.ts';

export const openCode: Agent = {
  id: 'opencode',
  title: 'OpenCode',
  folder: '.opencode',
  transcripts,
  exportCommand: 'opencode export',
};
