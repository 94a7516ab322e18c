import type { Agent } from '../agent.ts';
import { transcripts } from './transcript.ts';

export const openClaw: Agent = { id: 'openclaw', title: 'OpenClaw', transcripts };
