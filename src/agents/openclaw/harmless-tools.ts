import { wordSet } from '../transcripts/text.ts';

/** They change no file and run nothing. */
export const HARMLESS: ReadonlySet<unknown> = wordSet(`
  read grep find ls web_fetch web_search image memory_search memory_get session_status sessions_list sessions_history
  agents_list tool_search tool_describe sessions_yield`);
