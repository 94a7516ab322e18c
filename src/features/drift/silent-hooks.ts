import { statSync } from 'node:fs';
import { HOOKED_AGENTS } from '../../agents/list.ts';
import { findSessions } from '../../agents/transcripts/discover.ts';
import { DAY_MS } from '../../core/durations.ts';
import { readActivity } from '../../services/conversations/hook-activity.ts';
import type { Project } from '../../services/project.ts';
import { readInstallation } from '../setup/index.ts';
import type { SilentHook } from './signs.ts';

/** One session may have been opened and left without a prompt. */
const LEAST_SESSIONS = 2;

/** Hooks are silent only if their agent was in use meanwhile, so a holiday raises no alarm. */
export function silentHooks({ repository: { root }, stateHome }: Project): SilentHook[] {
  const installed = HOOKED_AGENTS.map((agent) => ({
    agent,
    files: readInstallation(agent, root).hooks.map(({ file }) => file),
  })).filter(({ files }) => files.length > 0);
  const sessions = installed.length > 0 ? findSessions([root], process.env) : [];
  return installed.flatMap(({ agent, files }) => {
    const lastFired = readActivity(stateHome, agent.id).fired?.time;
    const since = lastFired ? Date.parse(lastFired) + DAY_MS : Math.min(...files.map((file) => statSync(file).mtimeMs));
    const unheard = sessions.filter((session) => session.agent === agent.id && session.time > since).length;
    return unheard >= LEAST_SESSIONS ? { agent: agent.title, lastFired, sessions: unheard } : [];
  });
}
