import { resolve } from 'node:path';
import type { Speaker } from '../plugin/bridge.ts';
import { asString } from '../transcripts/json.ts';
import { databaseFile } from './database-file.ts';
import type { PluginApi, RunContext } from './plugin-api.ts';
import { expanded } from './tools.ts';

const UNATTENDED = /(?:^|:)(subagent|cron|hook):/;

const isSubagent = ({ sessionKey = '' }: RunContext): boolean => /(^|:)subagent:/.test(sessionKey);

/** No event before a tool names the folder that it works in, so this follows OpenClaw's own order of settings. */
function folderOf({ config, runtime: { agent } }: PluginApi, agentId: string, context: RunContext): string {
  const entry = context.sessionKey ? agent.session.getSessionEntry({ agentId, sessionKey: context.sessionKey }) : {};
  const chosen = entry?.spawnedCwd ?? config.agents?.entries?.[agentId]?.cwd ?? config.agents?.defaults?.cwd;
  const workspace = context.workspaceDir ?? asString(entry?.spawnedWorkspaceDir);
  return resolve(expanded(chosen) ?? workspace ?? agent.resolveAgentWorkspaceDir(config, agentId));
}

/** A subagent goes on by itself, so its session is a conversation of its own. */
export function speakerOf(api: PluginApi, context: RunContext): Speaker {
  const { agentId = 'main', sessionId, sessionKey } = context;
  return {
    session_id: sessionId ?? sessionKey ?? agentId,
    cwd: folderOf(api, agentId, context),
    agent_id: isSubagent(context) ? sessionKey : undefined,
    transcript_path:
      sessionId && `${databaseFile(api.runtime.agent.resolveAgentDir(api.config, agentId))}#${sessionId}`,
  };
}

/** `user` only where nothing shows that a schedule, another session or OpenClaw itself sent the prompt. */
export function sourceOf({ trigger = 'unknown', inputProvenance, sessionKey = '' }: RunContext): string {
  const kind = inputProvenance?.kind ?? 'external_user';
  if (kind !== 'external_user') return kind;
  return UNATTENDED.exec(sessionKey)?.[1] ?? trigger;
}

/** Whether a person gets the session's replies. */
export function hasListener({ trigger, sessionKey = '' }: RunContext): boolean {
  return trigger === 'user' && !UNATTENDED.test(sessionKey);
}
