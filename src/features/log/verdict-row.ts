import { basename, isAbsolute } from 'node:path';
import { HOOKED_AGENTS } from '../../agents/list.ts';
import type { Report } from '../../core/verdict.ts';
import { shorten, shortId } from '../../core/words.ts';
import { headlineOf } from '../../presentation/outline.ts';
import type { TurnRecord } from '../../services/conversations/turn-record.ts';
import type { Bodies } from '../../services/journal/journal.ts';

// What one line says of a verdict, in the terminal and in the browser view.
type Recorded = Bodies['verdict'];

const LONGEST = { request: 60, finding: 140 };

export const agentTitle = ({ agent }: Pick<TurnRecord, 'agent'>): string =>
  HOOKED_AGENTS.find(({ id }) => id === agent)?.title ?? agent;

function filesOf({ changed }: Recorded): string | undefined {
  if (!changed) return undefined;
  const named = changed.paths.slice(0, 3);
  const rest = changed.files - named.length;
  return named.length === 0 ? 'no file changed' : named.join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** Who made the change, on what request, and in which files. It names a worktree other than `root`. */
export function originOf(body: Recorded, key: string, request: string | undefined, root = key): string[] {
  const place = isAbsolute(key) && key !== root && `in ${basename(key)}`;
  const who = body.turn ? agentTitle(body.turn) : key.startsWith('run ') && key;
  const asked = request && `"${shorten(request.replace(/\s+/g, ' '), LONGEST.request)}"`;
  return [who, place, asked, filesOf(body) ?? `tree ${shortId(body.tree)}`].flatMap((part) => part || []);
}

/** The gravest finding, or else what the verdict comes to. */
export function outcomeOf(report: Report): string {
  const open = report.findings.filter(({ severity, sameAs }) => severity !== 'note' && !sameAs);
  const unknown = report.checks.flatMap((check) => check.unknown).map(({ reason }) => reason);
  const messages = open.map(({ message }) => message);
  const [first, ...rest] = report.verdict === 'unknown' ? [...unknown, ...messages] : [...messages, ...unknown];
  if (first === undefined) return headlineOf(report);
  return shorten(first, LONGEST.finding) + (rest.length > 0 ? ` (and ${rest.length} more)` : '');
}

export const verdictSummary = (body: Recorded, key: string, request?: string, root?: string): string =>
  `${originOf(body, key, request, root).join(', ')}: ${outcomeOf(body)}`;
