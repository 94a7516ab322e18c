import { randomUUID } from 'node:crypto';
import type { Finding } from '../../core/finding.ts';
import type { Report } from '../../core/verdict.ts';
import { shorten } from '../../core/words.ts';
import { outline } from '../../presentation/outline.ts';
import { plain } from '../../presentation/text/terminal.ts';
import type { Posted } from './comment.ts';

type Level = 'error' | 'warning' | 'notice';
type Annotated = Pick<Finding, 'rule' | 'severity' | 'message' | 'next' | 'file' | 'line'>;

const LEVELS = { block: 'error', warn: 'warning', note: 'notice' } as const;
/** GitHub shows no more of one level for a step. */
const MOST_OF_A_LEVEL = 10;
const LONGEST_MESSAGE = 4000;

const percent = (character: string): string => encodeURIComponent(character);

export function workflowCommand(
  level: Level,
  message: string,
  properties: Record<string, string | number | undefined> = {},
): string {
  const pairs = Object.entries({ title: 'Readback', ...properties }).flatMap(([name, value]) =>
    value === undefined ? [] : `${name}=${plain(String(value)).replace(/[%:,]/g, percent)}`,
  );
  const text = shorten(message, LONGEST_MESSAGE).split('\n').map(plain).join('\n');
  return `::${level} ${pairs.join(',')}::${text.replace(/[%\n]/g, percent)}\n`;
}

/** The runner obeys `::name::` at the start of a line and `##[name]` anywhere in it, unless told to stop. */
export function inert(text: string): string {
  const key = randomUUID();
  return `::stop-commands::${key}\n${text.trimEnd()}\n::${key}::\n`;
}

/** What the change caused, as far as GitHub will show it. */
export function findingsToAnnotate(report: Report): Finding[] {
  const { findings } = outline(report);
  return Object.keys(LEVELS).flatMap((level) =>
    findings.filter(({ severity }) => severity === level).slice(0, MOST_OF_A_LEVEL),
  );
}

export function annotation({ rule, severity, message, next, file, line }: Annotated): string {
  const text = [message, next].filter(Boolean).join('\n');
  return workflowCommand(LEVELS[severity], text, { title: `Readback: ${rule}`, file, line: file && line });
}

export function unknownAnnotations(report: Report): string[] {
  return outline(report).unknown.map(({ check, reason, next }) =>
    annotation({ rule: `${check} has no answer`, severity: 'block', message: reason, next }),
  );
}

export function postingNote(posted: Posted): string {
  switch (posted.outcome) {
    case 'posted':
      return 'The comment is up to date.\n';
    case 'outdated':
      return 'The comment is left alone: the pull request has a newer commit or a newer run.\n';
    case 'read-only':
      return "No comment: this token may not write one. That is usual for a fork's pull request; otherwise give the job `pull-requests: write`. The job summary has the report.\n";
    case 'failed':
      return workflowCommand(
        'warning',
        `The comment could not be written: ${posted.why}. The job summary has the report.`,
      );
  }
}
