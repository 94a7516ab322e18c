import type { Citation } from '../core/citation.ts';
import type { Finding } from '../core/finding.ts';
import type { Report } from '../core/verdict.ts';
import { listOf } from '../core/words.ts';
import { escaped, fenced, inline } from './markdown-text.ts';
import { approvalHint, outline, placeOf } from './outline.ts';

const PREFIXES = { before: '- ', after: '+ ', output: '', turn: '> ', contract: '> ', proposal: '> ' };

function quoteBlocks(evidence: Citation[]): string[] {
  const linesOf = (citations: Citation[]): string[] =>
    citations.flatMap(({ source, quote }) => quote.split('\n').map((line) => `${PREFIXES[source]}${line}`));
  const code = linesOf(evidence.filter(({ source }) => source !== 'output'));
  const output = linesOf(evidence.filter(({ source }) => source === 'output'));
  return [...(code.length > 0 ? [fenced('diff', code)] : []), ...(output.length > 0 ? [fenced('text', output)] : [])];
}

function findingBlocks(finding: Finding): string[] {
  const advice = [finding.next, approvalHint(finding)].filter(Boolean).join(' ');
  const heading = [finding.severity, escaped(placeOf(finding)), `\`${finding.rule}\``].filter(Boolean).join(' · ');
  return [
    `### ${heading}`,
    inline(finding.message),
    ...quoteBlocks(finding.evidence),
    ...(advice ? [inline(advice)] : []),
  ];
}

export function formatMarkdown(report: Report): string {
  const { headline, base, findings, alreadyFailing, unknown, items: asked, checks, leftOut } = outline(report);
  const list = (title: string, items: string[]): string[] =>
    items.length > 0 ? [`### ${title}`, items.map((item) => `- ${item}`).join('\n')] : [];
  const rows = checks.map(
    ({ id, status, summary, details }) => `| ${id} | ${status} | ${[summary, ...details].map(escaped).join('; ')} |`,
  );
  const blocks = [
    `## Readback: ${report.verdict}`,
    `${headline.charAt(0).toUpperCase()}${headline.slice(1)}.`,
    ...findings.flatMap(findingBlocks),
    ...unknown.flatMap(({ check, reason, next, output }) => [
      `### unknown · ${check}`,
      inline(reason),
      ...(output ? [fenced('text', output.split('\n'))] : []),
      inline(next),
    ]),
    ...list(
      'Already failing on the base',
      alreadyFailing.map((finding) => `${escaped(placeOf(finding))} ${inline(finding.message)}`.trim()),
    ),
    ...list(
      'Asked for',
      asked.map(({ status, what }) => `${status}: ${inline(what)}`),
    ),
    '### Examined',
    `Base: ${escaped(base)}`,
    ['| Check | Status | What it examined |', '|---|---|---|', ...rows].join('\n'),
    ...list(
      'Left out',
      leftOut.map(({ items, reason }) => escaped(`${listOf(items, 20)}: ${reason}`)),
    ),
  ];
  return `${blocks.join('\n\n')}\n`;
}
