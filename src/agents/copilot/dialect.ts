import { readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Dialect, type Fields, userFolderOf } from '../hook-events.ts';
import { OWN_FILE, PLACES, PROJECT_FOLDER, SESSIONS, TRANSCRIPT } from './places.ts';
import { conversationOf, recordSubagent } from './subagents.ts';

const userFolder = (): string => userFolderOf(PLACES, process.env, process.env.HOME ?? '/');

/** A file that Copilot cannot parse runs no hook. */
function holdsHooks(file: string): boolean {
  try {
    return JSON.stringify(JSON.parse(readFileSync(file, 'utf8')).hooks).includes(' hook copilot ');
  } catch {
    return false;
  }
}

function usualTool(name: string, given: unknown): Fields {
  const input = (given ?? {}) as Fields;
  const patch = typeof given === 'string' ? given : (input.input ?? input.patch);
  if (name === 'Edit' && patch) return { tool_name: 'apply_patch', tool_input: { command: patch } };
  if (name === 'Edit' || name === 'Write') {
    const { path, file_text, old_str, new_str } = input;
    const tool_input = { file_path: path, content: file_text, old_string: old_str, new_string: new_str };
    // Some models read through their editing tool.
    return input.command === 'view' ? { tool_name: 'Read' } : { tool_input };
  }
  // It names an MCP tool SERVER-TOOL.
  if (name.includes('-')) return { tool_name: `mcp__${name}` };
  return { tool_input: { ...input, run_in_background: input.mode === 'async' || input.detach === true } };
}

export const dialect: Dialect = {
  // Its hooks get this variable and its commands do not. Claude Code sends no time.
  isCaller: (agent, { timestamp }) =>
    agent === 'claude-code' && timestamp !== undefined && Boolean(process.env.COPILOT_PROJECT_DIR),
  // It runs every set of hooks that it finds: the person's, then the project's, then Claude Code's.
  isAnswered(agent) {
    const { COPILOT_PROJECT_DIR: project = '', COPILOT_HOOK_DIR: from } = process.env;
    const [user, own] = [join(userFolder(), OWN_FILE), join(project, PROJECT_FOLDER, OWN_FILE)];
    if (agent !== 'copilot') return holdsHooks(user) || holdsHooks(own);
    return from === dirname(own) && own !== user && holdsHooks(user);
  },
  read(payload) {
    const { tool_name: tool, parent_agent_id: parent } = payload;
    const session = typeof parent === 'string' ? conversationOf(parent) : payload.session_id;
    // A subagent has a session, prompts and stops of its own, but its work is part of the main agent's turn.
    if (parent && !tool) {
      recordSubagent(String(payload.session_id), String(session));
      return undefined;
    }
    return {
      transcript_path: join(userFolder(), SESSIONS, String(session), TRANSCRIPT),
      ...payload,
      session_id: session,
      ...(typeof tool === 'string' && usualTool(tool, payload.tool_input)),
    };
  },
  // It shows no `systemMessage`, and except before a tool it looks for added context only at the top.
  write: ({ forAgent, forPerson }, usual) => [
    ...(forPerson ? [{ type: 'progress', message: forPerson }] : []),
    { ...usual, systemMessage: undefined, additionalContext: forAgent },
  ],
};
