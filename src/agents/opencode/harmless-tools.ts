import { wordSet } from '../transcripts/text.ts';

/** They change no file and run nothing. */
export const HARMLESS: ReadonlySet<unknown> = wordSet(`
  read glob grep list lsp webfetch websearch codesearch todowrite todoread skill question invalid plan_enter plan_exit`);
