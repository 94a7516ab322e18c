import { join } from 'node:path';
import { readJsonFile, unlessUnwritable, writeJsonFile } from '../../platform/json-file.ts';
import { stateHome } from '../../platform/state.ts';

// An event names only the parent of its subagent, which may itself be one.

const fileOf = (id: string): string =>
  join(stateHome(), 'conversations', `copilot-${id.replace(/[^\w-]/g, '_').slice(0, 100)}.subagent.json`);

/** The person's conversation, in which the agent with this id works. */
export function conversationOf(id: string): string {
  return readJsonFile(fileOf(id), { version: 1, conversation: id }).conversation;
}

export function recordSubagent(id: string, conversation: string): void {
  unlessUnwritable(() => writeJsonFile(fileOf(id), { version: 1, conversation }));
}
