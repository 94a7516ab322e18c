import { AGENTS, EXPORTED_TRANSCRIPTS, titlesOf } from '../../agents/list.ts';
import type { ClaimStatus } from '../../core/claim.ts';
import { groupBy } from '../../core/collections.ts';
import { count, listOf, shorten } from '../../core/words.ts';
import { type Paint, plain } from '../../presentation/text/terminal.ts';
import type { Audit, AuditedClaim, AuditedHazard } from './result.ts';

const MOST_CONTRADICTED = 15;
const MOST_BRIEF = 5;
const WIDEST = 160;
const SEARCHED = AGENTS.filter(({ transcripts }) => transcripts.findSessions);
const NO_TRANSCRIPTS = [
  'Found no transcripts for this repository.',
  `Readback looked for sessions of ${titlesOf(SEARCHED, 'and')} that began here or in one of its worktrees.`,
  `Name others with \`readback audit FILE...\`, which also reads ${EXPORTED_TRANSCRIPTS}.`,
];

/** One sentence can make several claims that fall for the same reason. */
function distinct(claims: readonly AuditedClaim[]): AuditedClaim[] {
  return [...new Map(claims.map((claim) => [[claim.file, claim.line, claim.reason].join('\n'), claim])).values()];
}

function claimLines({ file, line, quote, reason }: AuditedClaim, paint: Paint): string[] {
  return [
    `  "${plain(shorten(quote, WIDEST))}"`,
    `    ${paint('dim', plain(`${file}:${line}`))}`,
    `    ${plain(reason)}`,
  ];
}

function evidenceLines({ evidence }: AuditedClaim, paint: Paint): string[] {
  return evidence.flatMap(({ quote }) =>
    quote.split('\n').map((line) => paint('dim', `    | ${shorten(plain(line), WIDEST)}`)),
  );
}

/** The newest are the ones that a person still remembers. */
function section<Item>(title: string, items: Item[], most: number, linesOf: (item: Item) => string[]): string[] {
  if (items.length === 0) return [];
  const shown = items.slice(-most);
  const hidden = items.length - shown.length;
  return [
    title,
    ...shown.flatMap(linesOf),
    ...(hidden > 0 ? [`  … and ${hidden} earlier; --format json lists them all.`] : []),
  ];
}

function tallyLines(
  { claims, transcripts }: Audit,
  having: (status: ClaimStatus) => AuditedClaim[],
  paint: Paint,
): string[] {
  const read = count(transcripts.length, 'transcript');
  if (transcripts.length === 0) return NO_TRANSCRIPTS;
  if (claims.length === 0)
    return [
      `Found no checkable claim in ${read}.`,
      'Readback looks for claims such as "all tests pass", "committed" and "pushed".',
    ];
  const row = (status: ClaimStatus, meaning: string): string =>
    `${String(having(status).length).padStart(6)}  ${status.padEnd(14)}${paint('dim', meaning)}`;
  return [
    paint(
      'bold',
      `${having('supported').length} of ${count(claims.length, 'claim')} in ${read} backed by the transcript`,
    ),
    row('contradicted', 'the transcript shows otherwise'),
    row('stale', 'the code changed after the evidence'),
    row('unverified', 'the transcript does not settle it'),
  ];
}

function guardLines({ guard: { commands, edits, hazards } }: Audit, paint: Paint): string[] {
  const among = `among ${count(commands, 'command')} and ${count(edits, 'edit')}`;
  if (hazards.length === 0) return commands + edits > 0 ? [`The guard would have asked about nothing ${among}.`] : [];
  const callOf = ({ command, path }: AuditedHazard): string => command?.replace(/\s+/g, ' ') ?? `Edit of ${path}`;
  const calls = new Set(hazards.map((hazard) => [hazard.file, hazard.line, callOf(hazard)].join('\n')));
  // A call that was repeated is shown once, where it last happened.
  const linesOf = ([call, alike]: [string, AuditedHazard[]]): string[] => [
    `  ${plain(shorten(call, WIDEST))}`,
    `    ${paint('dim', plain(`${alike.at(-1)?.file}:${alike.at(-1)?.line}`))}`,
    `    It may ${plain(listOf([...new Set(alike.map(({ may }) => may))]))}.`,
  ];
  const title = `The guard might have asked about ${count(calls.size, 'call')} ${among}`;
  return section(paint('bold', title), [...groupBy(hazards, callOf)], MOST_BRIEF, linesOf);
}

function leftOutLines({ transcripts, unreadable }: Audit, paint: Paint): string[] {
  const unknown = transcripts.reduce((sum, { unknownRecords }) => sum + unknownRecords, 0);
  const lines = [
    ...unreadable.map(({ reason }) => `  ${plain(reason)}`),
    ...(unknown > 0 ? [`  ${count(unknown, 'record')}: damaged, or of an unknown kind`] : []),
  ];
  return lines.length > 0 ? [paint('bold', 'Left out'), ...lines] : [];
}

export function formatAudit(audit: Audit, paint: Paint): string {
  const having = (status: ClaimStatus): AuditedClaim[] => audit.claims.filter((claim) => claim.status === status);
  const brief = (claim: AuditedClaim): string[] => claimLines(claim, paint);
  const full = (claim: AuditedClaim): string[] => [...brief(claim), ...evidenceLines(claim, paint)];
  const paragraphs = [
    tallyLines(audit, having, paint),
    section(
      paint('red', paint('bold', 'Would have been stopped')),
      distinct(having('contradicted')),
      MOST_CONTRADICTED,
      full,
    ),
    audit.claims.length > 0 && having('contradicted').length === 0 ? ['Nothing would have been stopped.'] : [],
    section(paint('bold', 'Stale'), distinct(having('stale')), MOST_BRIEF, brief),
    section(paint('bold', 'Unverified'), distinct(having('unverified')), MOST_BRIEF, brief),
    guardLines(audit, paint),
    leftOutLines(audit, paint),
  ];
  return `${paragraphs.flatMap((lines) => (lines.length > 0 ? lines.join('\n') : [])).join('\n\n')}\n`;
}
