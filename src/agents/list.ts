import { ReadbackError } from '../core/errors.ts';
import type { Agent, HookedAgent } from './agent.ts';
import { claudeCode } from './claude-code/index.ts';
import { codex } from './codex/index.ts';
import { copilot } from './copilot/index.ts';
import { gemini } from './gemini/index.ts';
import type { HookFacts } from './hook-events.ts';
import { openClaw } from './openclaw/index.ts';
import { openCode } from './opencode/index.ts';

/** In the order in which they are offered, and in which a transcript's format is tried. */
export const AGENTS: readonly Agent[] = [claudeCode, codex, gemini, copilot, openCode, openClaw];

type SeatAgent = HookedAgent & Required<Pick<HookedAgent, 'seat'>>;

export const HOOKED_AGENTS: readonly HookedAgent[] = AGENTS.filter((agent): agent is HookedAgent => 'events' in agent);
export const SEAT_AGENTS: readonly SeatAgent[] = HOOKED_AGENTS.filter((agent): agent is SeatAgent => 'seat' in agent);
export const SEAT_AGENT_IDS: readonly string[] = SEAT_AGENTS.map(({ id }) => id);

/** The only name here that the launcher may import: its build makes this list without the agents' code. */
export const HOOK_FACTS: readonly HookFacts[] = [...HOOKED_AGENTS];

/** Their folders in a project, as alternatives of a regular expression. */
export function foldersOf(agents: readonly Agent[]): string {
  return agents.flatMap(({ folder }) => folder?.replaceAll('.', '\\.') ?? []).join('|');
}

/** Where a project's hooks for agents are set, Readback's among them. */
export const AGENT_HOOK_FILES: string[] = HOOK_FACTS.flatMap(({ folder, projectFolder = folder, hookFiles }) =>
  hookFiles.project.map((name) => `${projectFolder}/${name}`),
);

export function agentIn<Found extends Agent>(agents: readonly Found[], id: string): Found {
  const agent = agents.find((known) => known.id === id);
  if (!agent) throw new ReadbackError(`Readback cannot use the agent ${id} here.`);
  return agent;
}

export function titlesOf(agents: readonly Agent[], joiner: 'and' | 'or'): string {
  return agents
    .map(({ title }) => title)
    .join(', ')
    .replace(/, (?=[^,]*$)/, ` ${joiner} `);
}

/** The outputs of the agents that keep no transcript file, in words. */
export const EXPORTED_TRANSCRIPTS: string = `the output of ${AGENTS.flatMap(({ exportCommand }) => (exportCommand ? `\`${exportCommand}\`` : [])).join(' or ')}`;
