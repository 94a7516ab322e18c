import { resolve } from 'node:path';
import type { HookEvent } from '../../agents/payload.ts';
import { readTranscript } from '../../agents/transcripts/index.ts';
import { isWritten } from '../../agents/transcripts/stored.ts';
import type { ToolUse } from '../../services/conversations/conversation.ts';

/**
 * The last turn's tools as the transcript has them, for when no tool hook has fired: Codex trusts each hook by itself,
 * and hooks can arrive in the middle of a turn.
 */
export async function toolsInTranscript({ transcript, cwd }: HookEvent): Promise<ToolUse[]> {
  if (transcript === undefined || !isWritten(transcript)) return [];
  let tools: ToolUse[] = [];
  let previous = 0;
  await readTranscript(transcript, (event) => {
    const time = event.time ?? Date.now();
    if (event.kind === 'turn' && !event.subagent) tools = [];
    if (event.kind === 'edit' || (event.kind === 'command' && event.outcome !== 'not-run')) {
      const paths = event.kind === 'edit' ? [resolve(cwd, event.path)] : undefined;
      const use = {
        cwd,
        paths,
        folders: [],
        goesOn: false,
        movesWork: event.kind === 'command' && /\bgit\b/.test(event.command),
      };
      tools.push({ ...use, moment: 'before-tool', time: previous }, { ...use, moment: 'after-tool', time });
    }
    previous = event.time ?? previous;
  });
  return tools;
}
