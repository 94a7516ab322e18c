import type { Json } from '../transcripts/json.ts';

/** What OpenClaw tells a handler of the run. Each event leaves some of it out. */
export interface RunContext {
  agentId?: string;
  sessionKey?: string;
  sessionId?: string;
  workspaceDir?: string;
  trigger?: string;
  inputProvenance?: { kind?: string };
}

type Handler = (event: Json, context: RunContext) => unknown;

/** The part of OpenClaw's interface for plugins that Readback uses. */
export interface PluginApi {
  config: { agents?: { defaults?: { cwd?: string }; entries?: Record<string, { cwd?: string }> } };
  logger: { warn(message: string): void };
  on(event: string, handler: Handler, options?: { timeoutMs: number }): void;
  registerAgentToolResultMiddleware?(handler: Handler, options: { runtimes: string[] }): void;
  registerService(service: { id: string; start(): void; stop(): void }): void;
  runtime: {
    agent: {
      resolveAgentDir(config: object, agentId: string): string;
      resolveAgentWorkspaceDir(config: object, agentId: string): string;
      session: { getSessionEntry(key: { agentId: string; sessionKey?: string }): Json | undefined };
    };
    subagent: { run(turn: { sessionKey?: string; message: string; deliver: boolean }): Promise<{ runId: string }> };
  };
}
