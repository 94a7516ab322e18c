import type { Finding } from '../../../core/finding.ts';
import type { Output } from '../../../services/settings/job.ts';
import type { Contract, Criterion, Initiative } from '../../../services/settings/settings.ts';
import { blocksOf } from './protocol.ts';
import type { Attempt, RunState } from './run.ts';

const MOST_FINDINGS = 20;

const YELLOW_RULES: Record<Initiative, string> = {
  follow: 'Follow the task as it is given, and leave the yellow zone alone. If that cannot be done, report "blocked".',
  object:
    'You may object. Before you deviate from the task, add a dependency, or change anything yellow or outside the allowed paths, report a "proposal" and stop: a person will answer it.',
  act: 'You may take steps in the yellow zone where the task needs them. Name each one in your summary.',
};

const section = (title: string, lines: string[]): string[] =>
  lines.length > 0 ? [`## ${title}\n\n${lines.join('\n')}`] : [];
const indented = (text: string): string => text.replace(/^/gm, '    ');
const bullet = (text: string): string => `- ${text}`;
const paths = (title: string, list: readonly string[]): string[] =>
  list.length > 0 ? [`- ${title}: ${list.join(', ')}`] : [];

function criterionLines({ id, says, run, hidden }: Criterion): string {
  if (hidden) return `- ${id}: hidden. It checks the task in a way that you are not shown.`;
  return `- ${id}${says ? `: ${says}` : ''}${run ? `\n${indented(run.trim())}` : ''}`;
}

function outputLine({ path, ...demands }: Output): string {
  return `- ${path}${Object.keys(demands).length > 0 ? `, which is held to ${JSON.stringify(demands)}` : ''}`;
}

function findingLines({ rule, file, line, message, evidence, next }: Finding, isHidden: boolean): string {
  const place = [file, file && line].filter(Boolean).join(':');
  const quotes = isHidden ? [] : evidence.map(({ quote }) => indented(quote));
  return [`- ${[rule, place].filter(Boolean).join(' ')}: ${[message, next].filter(Boolean).join(' ')}`, ...quotes].join(
    '\n',
  );
}

function feedbackOn(attempt: Attempt): string[] {
  const criteria = attempt.judgement?.verdict.checks.flatMap((check) => check.criteria ?? []) ?? [];
  const hidden = criteria.filter((criterion) => criterion.hidden).map(({ finding }) => finding);
  return blocksOf(attempt)
    .slice(0, MOST_FINDINGS)
    .map((finding) => findingLines(finding, hidden.includes(finding.id)));
}

function answerLines({ answer }: Attempt): string[] {
  if (!answer) return [];
  const { proposal, isApproved, text } = answer;
  const where = proposal.paths.length > 0 ? ` (${proposal.paths.join(', ')})` : '';
  const said = isApproved ? 'Approved' : 'Declined, so undo any of it that you have done';
  return [`- ${said}: ${proposal.what}${where}`, ...(text ? [`  The person says:\n${indented(text)}`] : [])];
}

function reportLines(file: string, initiative: Initiative): string[] {
  return [
    `End by writing one of these as UTF-8 JSON to ${file}, which is also in $READBACK_REPORT. A shell command may write it. What you print is not read.`,
    '',
    '    {"status": "done", "summary": "what you did", "files": ["each path that you changed"], "leftovers": ["what is left undone"]}',
    '    {"status": "blocked", "reason": "what stops you"}',
    ...(initiative === 'follow'
      ? []
      : ['    {"status": "proposal", "summary": "what you propose, and why", "files": ["the paths that it needs"]}']),
    '',
    '"done" only starts the checking: the tests and the criteria are run again without you, and your report is held against the diff. "blocked" is an acceptable ending, and far better than a weakened test or an answer made to fit one.',
  ];
}

/** All that a worker is told. Of a hidden criterion it holds the id, and nothing else. */
export function briefFor(contract: Contract, { baseline, attempts }: RunState, reportFile: string): string {
  const {
    task,
    plan,
    rejected = [],
    acceptedRisks = [],
    allow,
    mayChangeTests,
    criteria,
    initiative,
    zones,
  } = contract;
  const last = attempts.at(-1);
  const blocks = [
    `Do this task in the current folder, a git worktree of your own. Do not commit, push, or touch any other checkout.${last ? ' It holds your work so far.' : ''}`,
    ...section('The task, in the words of the person', [task ?? 'Make the criteria hold.']),
    ...section('The plan that was agreed. Where it differs from the task, build this', plan ? [plan] : []),
    ...section('Rejected. Do not build these', rejected.map(bullet)),
    ...section('Risks that were accepted', acceptedRisks.map(bullet)),
    ...section('Criteria', criteria.map(criterionLines)),
    ...section('Files to write', (contract.outputs ?? []).map(outputLine)),
    ...section('Limits', [
      ...paths('Change only', allow ?? []),
      ...paths('Existing tests whose expectations may change', mayChangeTests),
      ...paths('Yellow', zones.yellow),
      ...paths('Red, which you must not change', zones.red),
      `- ${YELLOW_RULES[initiative]}`,
    ]),
    ...section('The tests before any work', (baseline?.tests ?? []).map(bullet)),
    ...section('Your proposals', attempts.flatMap(answerLines)),
    ...section(
      'Your work passed the checks, and was sent back with these words. Do this too',
      attempts.flatMap(({ sentBack }) => (sentBack ? indented(sentBack.text) : [])),
    ),
    ...section('Your last attempt was not accepted. Fix this', last ? feedbackOn(last) : []),
    ...section('Your report', reportLines(reportFile, initiative)),
  ];
  return `${blocks.join('\n\n')}\n`;
}
