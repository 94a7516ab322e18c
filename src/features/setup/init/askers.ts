// Some agents have hooks only in the home folder. Those stay until everyone who asked for them has left.

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentSetup, Scope } from '../../../agents/setup/agent.ts';
import { readJsonFile, writeJsonFile } from '../../../platform/json-file.ts';
import { stateHome } from '../../../platform/state.ts';

const USER = '--user';

export const isUserWide = ({ projectFiles }: AgentSetup): boolean => projectFiles.length === 0;

const fileOf = ({ id }: AgentSetup): string => join(stateHome(), 'hooks', `${id}.askers.json`);

const askersOf = (agent: AgentSetup): string[] =>
  readJsonFile(fileOf(agent), { version: 1, askers: [] as string[] }).askers.filter(
    (asker) => asker === USER || existsSync(asker),
  );

export const isWantedElsewhere = (agent: AgentSetup, scope: Scope, root: string | undefined): boolean =>
  isUserWide(agent) && scope === 'project' && askersOf(agent).some((asker) => asker !== root);

export function noteAsker(agent: AgentSetup, scope: Scope, root: string | undefined, isRemoval: boolean): void {
  const own = (scope === 'project' && root) || USER;
  const others = isRemoval && own === USER ? [] : askersOf(agent).filter((asker) => asker !== own);
  if (!isRemoval || existsSync(fileOf(agent)))
    writeJsonFile(fileOf(agent), { version: 1, askers: isRemoval ? others : [...others, own] });
}
