import * as z from 'zod';
import type { CheckReport, Report } from '../../core/verdict.ts';
import { listOf } from '../../core/words.ts';
import { outline } from '../outline.ts';
import {
  checkSchema,
  criterionSchema,
  findingSchema,
  itemSchema,
  resultSchema,
  unknownSchema,
} from '../schemas/result.ts';

const MOST_LISTED = 10;
const MOST_CITED = 3;

const { verdict, base, baseReason, tree } = resultSchema.shape;
const { id, sameAs, ...finding } = findingSchema.shape;

/** A report, cut to what an agent can act on. */
export const briefVerdict = z.object({
  verdict,
  headline: z.string(),
  base,
  baseReason,
  tree,
  findings: z.array(z.object(finding)).describe('The worst first.'),
  moreFindings: z.int().optional().describe('How many are not listed.'),
  unknown: z.array(z.object({ check: z.string(), ...unknownSchema.shape })),
  criteria: z.array(z.object({ id: z.string(), status: criterionSchema.shape.status })).optional(),
  asked: z.array(z.object({ what: itemSchema.shape.what, status: itemSchema.shape.status })).optional(),
  checks: z.array(z.object({ id: z.string(), status: checkSchema.shape.status, summary: z.string() })),
  leftOut: z.array(z.string()),
});

/** These lists quote commands and output, and do not say which criterion they are about. */
function withoutHiddenWords(check: CheckReport): CheckReport {
  const { criteria = [], leftOut, unknown } = check;
  if (!criteria.some(({ hidden }) => hidden)) return check;
  const unanswered = criteria.filter(({ status }) => status === 'unknown');
  const next = 'Ask the person to look at it with `readback log`.';
  return {
    ...check,
    leftOut: leftOut.map(({ item, reason }) => ({ item: item.replace(/`.*`/s, 'a criterion'), reason })),
    unknown: unanswered.some(({ hidden }) => hidden)
      ? unanswered.map(({ id }) => ({ reason: `The criterion "${id}" reached no answer.`, next }))
      : unknown,
  };
}

/** Of a hidden criterion it holds the id and the status, and nothing else. */
export function briefOf(report: Report): z.input<typeof briefVerdict> {
  const criteria = report.checks.flatMap((check) => check.criteria ?? []);
  const hidden = criteria.filter((criterion) => criterion.hidden).map((criterion) => criterion.finding);
  const parts = outline({ ...report, checks: report.checks.map(withoutHiddenWords) });
  const findings = [...parts.findings, ...parts.alreadyFailing];
  return {
    ...report,
    headline: parts.headline,
    findings: findings
      .slice(0, MOST_LISTED)
      .map((one) => ({ ...one, evidence: hidden.includes(one.id) ? [] : one.evidence.slice(0, MOST_CITED) })),
    moreFindings: findings.length > MOST_LISTED ? findings.length - MOST_LISTED : undefined,
    unknown: parts.unknown.slice(0, MOST_LISTED),
    criteria: criteria.length > 0 ? criteria : undefined,
    asked: parts.items.length > 0 ? parts.items : undefined,
    leftOut: parts.leftOut.map(({ items, reason }) => `${listOf(items, MOST_LISTED)}: ${reason}`),
  };
}
