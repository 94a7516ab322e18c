import { COMMANDS_RULES } from '../checks/commands/rules.ts';
import { SCOPE_RULES } from '../checks/scope/rules.ts';
import { SETTINGS_RULES } from '../checks/settings/rules.ts';
import { TESTS_RULES } from '../checks/tests/rules.ts';
import type { Finding } from '../core/finding.ts';
import {
  type AskedItem,
  type CheckReport,
  type LeftOut,
  type Report,
  UNREAD_CHECKS,
  type Unknown,
} from '../core/verdict.ts';
import { count, shorten, shortId } from '../core/words.ts';

/** What every format for people says, in the same words. */
export interface Outline {
  headline: string;
  base: string;
  /** What the change caused, worst first. */
  findings: Finding[];
  /** What was wrong before the change, kept apart. */
  alreadyFailing: Finding[];
  unknown: (Unknown & { check: string })[];
  items: AskedItem[];
  checks: CheckReport[];
  leftOut: { items: string[]; reason: string }[];
}

const LONGEST_COMMAND = 80;

const isOld = (finding: Finding): boolean =>
  finding.severity !== 'note' &&
  (TESTS_RULES.made(finding, 'tests/already-failing') || COMMANDS_RULES.made(finding, 'commands/already-failing'));

export function placeOf({ file, line }: Pick<Finding, 'file' | 'line'>): string {
  return [file, file && line].filter(Boolean).join(':');
}

/** What two checks both saw is said once. */
function distinct(findings: Finding[]): Finding[] {
  const ids = new Set(findings.map(({ id }) => id));
  return findings.filter(({ sameAs }) => !(sameAs && ids.has(sameAs)));
}

export function headlineOf({ findings: all, checks, verdict, testCommand }: Report): string {
  const findings = distinct(all);
  const tally = (amount: number, singular: string, plural?: string): string[] =>
    amount > 0 ? [count(amount, singular, plural)] : [];
  const having = (severity: string): number => findings.filter((finding) => finding.severity === severity).length;
  const unread = checks.flatMap(({ leftOut }) => leftOut).filter(({ reason }) => reason.startsWith(UNREAD_CHECKS));
  const parts = [
    ...tally(having('block'), 'finding blocks this change', 'findings block this change'),
    ...tally(checks.filter(({ unknown }) => unknown.length > 0).length, 'check has no answer', 'checks have no answer'),
    ...tally(having('warn'), 'thing to look at', 'things to look at'),
    ...tally(having('note'), 'note'),
    ...tally(unread.length, 'changed test or CI file was not read', 'changed test or CI files were not read'),
  ];
  const testsRan = checks.some(({ id, status }) => id === 'tests' && status !== 'skipped');
  const passed = testsRan ? 'the change holds up' : 'nothing found, but no tests were run';
  const given = testCommand ? [`tested with \`${shorten(testCommand, LONGEST_COMMAND)}\`, as given with --tests`] : [];
  return [...(verdict === 'pass' ? [passed] : []), ...parts, ...given].join('; ');
}

function groupByReason(leftOut: LeftOut[]): Outline['leftOut'] {
  const reasons = [...new Set(leftOut.map(({ reason }) => reason))];
  return reasons.map((reason) => ({
    reason,
    items: [...new Set(leftOut.filter((entry) => entry.reason === reason).map(({ item }) => item))],
  }));
}

export function outline(report: Report): Outline {
  const { base, baseReason, findings, checks } = report;
  return {
    headline: headlineOf(report),
    base: `${base ? shortId(base) : 'none'} (${baseReason})`,
    findings: distinct(findings).filter((finding) => !isOld(finding)),
    alreadyFailing: findings.filter(isOld),
    unknown: checks.flatMap(({ id, unknown }) => unknown.map((entry) => ({ ...entry, check: id }))),
    checks,
    items: checks.flatMap(({ items }) => items ?? []),
    leftOut: groupByReason(checks.flatMap(({ leftOut }) => leftOut)),
  };
}

export function approvalHint({ approval, severity, rule }: Finding): string | undefined {
  const who = approval?.signedBy === undefined ? 'a person' : `${approval.signedBy}'s signature`;
  if (approval?.approvedAt) return `Approved by ${who} on ${approval.approvedAt.slice(0, 10)}.`;
  const isNeeded = severity === 'block' || SETTINGS_RULES.made({ rule }) || SCOPE_RULES.made({ rule });
  return approval && isNeeded
    ? `If it is intended, a person can run \`readback approve ${approval.code}\`.`
    : undefined;
}
