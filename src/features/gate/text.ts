import { REFUSAL_PREFIX } from '../../agents/hook-events.ts';
import { CLAIMS_RULES } from '../../checks/claims/rules.ts';
import type { Finding } from '../../core/finding.ts';
import { count, shorten } from '../../core/words.ts';
import { approvalHint, placeOf } from '../../presentation/outline.ts';
import { plain } from '../../presentation/text/terminal.ts';
import type { Told } from './tell.ts';

const MOST_FINDINGS = 4;
const MOST_QUOTED = 3;
const WIDEST = 300;

const line = (text: string): string => shorten(plain(text), WIDEST);
const headOf = (finding: Finding): string => `- ${line([placeOf(finding), finding.message].filter(Boolean).join(' '))}`;
const more = (findings: readonly Finding[]): string[] =>
  findings.length > MOST_FINDINGS ? [`- and ${findings.length - MOST_FINDINGS} more, in \`readback log\``] : [];
const isClaim = (finding: Finding): boolean => CLAIMS_RULES.made(finding);

function detailOf(finding: Finding): string[] {
  const output = finding.evidence.findLast(({ source }) => source === 'output')?.quote.split('\n') ?? [];
  const next = isClaim(finding) ? 'Make it true, or tell the person what is actually so.' : finding.next;
  return [...output.slice(0, MOST_QUOTED).map((text) => `  | ${line(text)}`), ...(next ? [`  ${line(next)}`] : [])];
}

const listed = (findings: readonly Finding[]): string[] => [
  ...findings.slice(0, MOST_FINDINGS).flatMap((finding) => [headOf(finding), ...detailOf(finding)]),
  ...more(findings),
];

/** What the agent reads when its stop is refused. */
export function formatRefusal(findings: readonly Finding[]): string {
  return [
    `${REFUSAL_PREFIX} Before you finish:`,
    ...listed(findings),
    `If this was asked for, or you cannot fix it, say so plainly; it is raised only once. Your earlier answer stands, so add only what changes. (The person can turn refusals off by starting you with READBACK_GATE=advise.)`,
  ].join('\n');
}

/** What the agent reads of a check that ended in the background. */
export function formatLateForAgent(findings: readonly Finding[]): string | undefined {
  if (findings.length === 0) return undefined;
  return [
    `${REFUSAL_PREFIX} The check of earlier work here has ended, and the person has been told:`,
    ...listed(findings),
    'Fix it if that fits what you were asked, or else say so plainly.',
  ].join('\n');
}

/** What the person reads. A single thing takes a single line. */
export function formatTold({ findings, unknown, notices }: Told, when?: string): string | undefined {
  const items = [
    ...findings.slice(0, MOST_FINDINGS).map((each) => [headOf(each), approvalHint(each)].filter(Boolean).join(' ')),
    ...more(findings),
    ...unknown.map(({ reason, next }) => `- ${line(`${reason} ${next}`)}`),
  ];
  const amount = findings.length + unknown.length;
  const isBlocked = findings.some(({ severity }) => severity === 'block');
  const head = `Readback: ${isBlocked ? `${count(amount, 'finding')} unresolved` : `${count(amount, 'thing')} to look at`}${when ? ` ${when}` : ''}`;
  const whole =
    items.length === 1 ? [`${head}: ${items[0]?.slice(2)}`] : [`${head}. \`readback log\` has the evidence.`, ...items];
  return [...(amount > 0 ? whole : []), ...notices.map((notice) => `Readback: ${notice}`)].join('\n') || undefined;
}
