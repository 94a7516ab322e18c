import { usageInWords } from '../../../core/usage.ts';
import type { CriterionResult } from '../../../core/verdict.ts';
import { count, duration, listOf, shortId } from '../../../core/words.ts';
import { outline } from '../../../presentation/outline.ts';
import { prose } from '../../../presentation/text/prose.ts';
import { type Paint, plain } from '../../../presentation/text/terminal.ts';
import { findingLines, itemLines, quoteLines, unknownLines } from '../../../presentation/text/verdict.ts';
import type { RunStatus, RunView } from '../view.ts';

const MOST_FINDINGS = 10;
const NOT_THE_PERSONS = 'An agent could have sent this, so the witness does not take it for your words.';
const CRITERION_STYLES = { holds: 'green', fails: 'red', unknown: 'magenta', 'needs-person': 'yellow' } as const;

export const STATUS_STYLES: Record<RunStatus, Parameters<Paint>[0]> = {
  verified: 'green',
  merged: 'green',
  refused: 'red',
  blocked: 'yellow',
  rejected: 'red',
  conflict: 'red',
  'rejected-on-merge': 'red',
  cancelled: 'dim',
  proposal: 'yellow',
  unknown: 'magenta',
  running: 'cyan',
  interrupted: 'magenta',
};

export function runHeadline({ status, branch, attempts, repeats, merged, conflicts, temporal }: RunView): string {
  return {
    verified: `the work holds up, and waits for your yes to merge into ${branch}`,
    merged: `it is on ${temporal ? "the remote's " : ''}${branch} as ${shortId(merged ?? '')}`,
    refused: 'a criterion that must fail before the work holds already',
    blocked: 'the worker says that it cannot go on',
    rejected: repeats
      ? `attempt ${attempts.length} has the same findings as attempt ${repeats}`
      : `not accepted after ${count(attempts.length, 'attempt')}`,
    conflict: `${branch} has moved, and the work conflicts with it in ${listOf(conflicts ?? [])}`,
    'rejected-on-merge': `${branch} has moved, and the merged result does not hold up`,
    cancelled: 'nothing was merged',
    proposal: 'the worker waits for your answer',
    unknown: 'a step reached no answer',
    running: temporal
      ? `Temporal at ${temporal} was driving it when it was last asked`
      : 'another process is driving it',
    interrupted: 'it stopped in the middle of a step',
  }[status];
}

/** What the person can do now, in Readback's own words. */
export function runAdvice({ id, status, approval, ref, verdict, temporal }: RunView): string[] {
  const resume = `\`readback run --resume ${id}\``;
  const yes = approval && !approval.isApproved ? `\`readback approve ${approval.code}\`, then ${resume}` : resume;
  const kept = ref ? [`The work is kept: \`git show ${ref}\`. \`readback run --clean ${id}\` discards it.`] : [];
  const byHand = `Nothing is lost. Bring it in yourself with \`git cherry-pick ${ref}\`, or ${temporal ? '`git pull` and ' : ''}run the contract again; then close this run with \`readback run --cancel ${id}\`. ${resume} tries the merge again.`;
  const pinned = `A run keeps the settings and flags that it began with. If you change them, run the contract again, or take the work with \`git cherry-pick ${ref}\` and \`readback verify\` it.`;
  const isApprovable = verdict?.findings.some(({ severity }) => severity === 'block');
  return {
    verified: [
      `Read it: \`git show ${ref}\``,
      `Accept it, which merges it: ${approval && !approval.isApproved && !temporal ? `\`readback approve ${approval.code}\`` : yes}`,
      `Send it back: \`readback run --decline "YOUR WORDS" ${id}\``,
      `Reject it: \`readback run --cancel ${id}\``,
    ],
    merged: [],
    refused: ['Write a criterion that the base fails, or take failsBefore off it.'],
    blocked: kept,
    rejected: [...(isApprovable ? [`Once you have approved a finding, ${resume} judges it again.`] : []), ...kept],
    conflict: [byHand],
    'rejected-on-merge': [byHand],
    cancelled: kept,
    proposal: [`Yes: ${yes}`, `No: \`readback run --resume ${id} --decline "YOUR REASON"\``],
    unknown: [`Then ${resume} takes that step again.`, ...(verdict?.verdict === 'unknown' ? [pinned] : [])],
    running: [`${temporal ? `${resume} follows it. ` : ''}\`readback run --cancel ${id}\` ends it.`],
    interrupted: [`${resume} goes on from there.`],
  }[status];
}

function criterionLines({ id, says, status, hidden, shows }: CriterionResult, paint: Paint): string[] {
  return [
    `  ${paint(CRITERION_STYLES[status], status.padEnd(14))}${plain(`${id}${hidden ? ' (hidden)' : ''}${says ? `: ${says}` : ''}`)}`,
    ...(shows ? prose(shows, 16).map((line) => paint('dim', line)) : []),
  ];
}

function workLines({ attempts, subject, verdict, worker, seconds, seats }: RunView, paint: Paint): string[] {
  const row = (label: string, text: string): string[] =>
    prose(text, 12).map((line, index) => (index === 0 ? `  ${label.padEnd(10)}${line.trimStart()}` : line));
  const last = attempts.at(-1);
  if (!last) return [];
  const strayed = [...new Set(attempts.flatMap((attempt) => attempt.strayed))].filter(
    (path) => !last.files.includes(path),
  );
  const tokens = attempts.flatMap((attempt) => attempt.tokens ?? []);
  const sum = (field: 'input' | 'output'): number => tokens.reduce((total, one) => total + one[field], 0);
  const spent = tokens.length > 0 ? `${sum('input')} tokens in and ${sum('output')} out` : 'it reports no tokens';
  return [
    paint('bold', 'The work'),
    ...row(
      'changed',
      `${count(last.files.length, 'file')}${last.files.length > 0 ? `: ${listOf(last.files, 8)}` : ''}`,
    ),
    ...(last.tree === attempts.at(-2)?.tree ? row('note', 'the last attempt changed nothing') : []),
    ...row('subject', subject),
    ...(strayed.length > 0
      ? row('strayed', `${listOf(strayed, 5)}: touched outside the allowed paths, and not in the diff`)
      : []),
    ...(last.leftOut ?? [])
      .slice(0, MOST_FINDINGS)
      .flatMap(({ item, reason }) => row('left out', `${item}: ${reason}`)),
    ...(verdict?.checks ?? [])
      .filter(({ id }) => ['tests', 'tamper', 'commands', 'witness', 'review'].includes(id))
      .flatMap(({ id, status, summary }) => row(id, `${status}: ${summary}`)),
    ...(last.report?.summary && !last.report.proposal ? row('it says', last.report.summary) : []),
    ...(last.report?.leftovers ?? []).flatMap((text) => row('left over', text)),
    ...row('time', `${duration(seconds)}, ${count(attempts.length, 'attempt')}`),
    ...row('cost', [`${worker}: ${spent}`, ...seats.map((seat) => `${seat.seat}: ${usageInWords(seat)}`)].join('; ')),
  ];
}

/** The one screen on which a person decides. */
export function formatRun(view: RunView, paint: Paint, withAdvice: boolean = true): string {
  const { id, status, task, verdict, proposal, unknown, proofs } = view;
  const titled = (title: string, lines: string[]): string[] =>
    lines.length > 0 ? [paint('bold', title), ...lines] : [];
  const parts = verdict && outline(verdict);
  const findings = [...(parts?.findings ?? []), ...(parts?.alreadyFailing ?? [])];
  const reason = status === 'blocked' ? view.attempts.at(-1)?.report?.reason : undefined;
  const paragraphs = [
    [`${paint(STATUS_STYLES[status], paint('bold', status.toUpperCase()))}  ${plain(`${id}: ${runHeadline(view)}`)}`],
    titled('You asked', task ? prose(task, 2).slice(0, 12) : []),
    titled(
      'It was sent back',
      view.sentBack.flatMap(({ text, isFromPerson }) => prose(isFromPerson ? text : `${text} (${NOT_THE_PERSONS})`, 2)),
    ),
    titled('Its reason', reason ? prose(reason, 2) : []),
    titled(
      'It proposes',
      proposal ? [...prose(proposal.what, 2), ...prose(`Paths: ${proposal.paths.join(', ') || 'none'}`, 2)] : [],
    ),
    titled('Criteria', [
      ...(verdict?.checks ?? []).flatMap(({ criteria = [] }) => criteria.flatMap((one) => criterionLines(one, paint))),
      ...(status === 'refused' ? proofs.flatMap((proof) => prose(`${proof.id} ${proof.says}`, 2)) : []),
    ]),
    itemLines(parts?.items ?? [], paint),
    ...findings.slice(0, MOST_FINDINGS).map((finding) => findingLines(finding, paint)),
    findings.length > MOST_FINDINGS
      ? [`… and ${findings.length - MOST_FINDINGS} more; --format json lists them all.`]
      : [],
    ...(parts?.unknown ?? []).map((one) => unknownLines(one, paint)),
    unknown
      ? [
          ...prose(unknown.reason, 2),
          ...(unknown.output ? quoteLines({ source: 'output', quote: unknown.output }, paint, 12) : []),
          ...(unknown.next ? prose(unknown.next, 2) : []),
        ]
      : [],
    workLines(view, paint),
    withAdvice ? runAdvice(view).map(plain) : [],
  ];
  return `${paragraphs
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n')}\n`;
}
