import { existsSync, realpathSync, statSync } from 'node:fs';
import { resolve } from 'node:path';
import { userFolderOf } from '../hook-events.ts';
import { HOOKED_AGENTS } from '../list.ts';

/** The agents' main sessions that began in one of `roots` or below, oldest first. */
export function findSessions(roots: string[], env: NodeJS.ProcessEnv): { agent: string; file: string; time: number }[] {
  const folders = [
    ...new Set(roots.flatMap((root) => [resolve(root), existsSync(root) ? realpathSync(root) : resolve(root)])),
  ];
  return HOOKED_AGENTS.filter(({ homeVariable }) => env[homeVariable] || env.HOME)
    .flatMap((agent) =>
      (agent.transcripts.findSessions?.(userFolderOf(agent, env, env.HOME ?? ''), folders, env) ?? []).map(
        ({ file, startedAt }) => ({ agent: agent.id, file, time: startedAt ?? statSync(file).mtimeMs }),
      ),
    )
    .sort((one, other) => one.time - other.time || one.file.localeCompare(other.file));
}

export async function findTranscripts(roots: string[], env: NodeJS.ProcessEnv): Promise<string[]> {
  return findSessions(roots, env).map(({ file }) => file);
}
