import { join } from 'node:path';

export const databaseFile = (agentFolder: string): string => join(agentFolder, 'openclaw-agent.sqlite');
