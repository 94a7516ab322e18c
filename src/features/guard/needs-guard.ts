import type { HookEvent } from '../../agents/payload.ts';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import { workFolders } from '../../platform/work-folders.ts';
import { readHints } from '../../services/settings/guard-hints.ts';
import { mayOverwrite } from './may-overwrite.ts';
import { mayNeedGuard, mayWrite } from './triggers.ts';

const CLIMBS = /(?<![\w.])\.\.(?![\w.])/;
const LEADS_OUT = /(^|[\s"'=>])(~|\$|\/(?!work\b|dev\/))(?!REPORT)/;

/** A worker's own folders lie in the state home, and naming them is no reason to look closer. */
function withoutWorkFolders(text: string, home: string): string {
  const run = process.env.READBACK_RUN;
  if (!(run || text.includes(home)) || CLIMBS.test(text)) return text;
  const rest = text.replace(new RegExp(`${workFolders(home, run)}(?![\\w.-])`, 'g'), '/work');
  return run ? rest.replace(/\bREADBACK_REPORT\b(?![%#/:])/g, 'REPORT') : rest;
}

/** Whether a call that could not be measured has to be held back. */
export function mayLose(event: HookEvent): boolean {
  const { command, paths = [] } = event;
  return (command === undefined ? paths : [command]).some(mayNeedGuard) || mayOverwrite(event);
}

/** Whether a tool call is worth the guard's time. This runs on every call, so it parses nothing and starts nothing. */
export function needsGuard(event: HookEvent, home: string): boolean {
  const { command, paths, cwd } = event;
  const texts = paths ?? (command === undefined ? [] : [command]);
  if (texts.length === 0) return false;
  const plain = texts.map((text) => withoutWorkFolders(text, home));
  if (plain.some((text) => mayNeedGuard(text) || text.includes(home))) return true;
  // A run's worktree holds no work but its worker's.
  const staysInRun = process.env.READBACK_RUN && !plain.some((text) => LEADS_OUT.test(text) || CLIMBS.test(text));
  if (!staysInRun && mayOverwrite(event)) return true;
  // From a run's worktree, the records are only a `..` away.
  const isNearRecords =
    cwd.startsWith(`${home}/`) && (CLIMBS.test(command ?? '') || withoutWorkFolders(cwd, home) === cwd);
  if (command && isNearRecords && mayWrite(command)) return true;
  const root = worktreeAround(paths?.[0] ?? cwd);
  if (root === undefined) return false;
  const hints = readHints(home, root);
  if (!hints) return true;
  if (command === undefined) return hints.hasRedZones;
  return (hints.hasRedZones && mayWrite(command)) || hints.words.some((word) => command.includes(word));
}
