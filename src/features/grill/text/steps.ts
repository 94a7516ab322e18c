import type { Citation } from '../../../core/citation.ts';
import { count, inCode } from '../../../core/words.ts';
import { placeOf } from '../../../presentation/outline.ts';
import { prose } from '../../../presentation/text/prose.ts';
import { type Paint, plain } from '../../../presentation/text/terminal.ts';
import type { Attacks, Debate, GrillEvent, Objection, Plan, Synthesis } from '../protocol/debate.ts';
import { nextStep, replay, whyUnsettled } from '../protocol/protocol.ts';
import type { Grilling } from '../store.ts';

const RISK_STYLES = { fatal: 'red', major: 'yellow', minor: 'cyan' } as const;

export function sourceOf(citation: Citation): string {
  const { source, command } = citation;
  if (source === 'turn') return 'the idea';
  return source === 'proposal' ? 'the plan' : placeOf(citation) || (command ? inCode(command) : 'the dossier');
}

function citationLines(citations: readonly Citation[], paint: Paint): string[] {
  return citations.flatMap((citation) =>
    prose(`${sourceOf(citation)}: "${citation.quote.split('\n')[0]?.trim()}"`, 6).map((line) => paint('dim', line)),
  );
}

export function planLines({ design, files, risks, behaviour }: Plan): string[] {
  const list = (title: string, items: string[]): string[] => items.flatMap((item) => prose(`${title}: ${item}`, 2, 4));
  return [
    ...prose(design, 2),
    ...list('Files', files.length > 0 ? [files.join(', ')] : []),
    ...list('Expected', behaviour),
    ...list('Risk', risks),
  ];
}

export function objectionLines(
  { id, by, severity, says, citations, rules, unseen }: Objection,
  paint: Paint,
): string[] {
  const kind = by === 'person' ? 'your concern' : paint(RISK_STYLES[severity], severity);
  const breach = rules.length > 0 ? `, against ${plain(rules.join(', '))}` : '';
  const names = unseen
    ? prose(`Not in the project or the plan: ${unseen.join(', ')}`, 6).map((line) => paint('dim', line))
    : [];
  return [`  ${paint('bold', id)} ${kind}${breach}`, ...prose(says, 4), ...citationLines(citations, paint), ...names];
}

function attackLines({ attacks, repeats, invalid, hasAnswered }: Attacks, paint: Paint): string[] {
  const aside = [
    ...repeats.map(({ of, says }) => `${of} is said to apply still: ${says}`),
    ...invalid.map(({ why, says }) => `Thrown out, as ${why}: ${says}`),
  ];
  const none = hasAnswered
    ? 'No new valid attack.'
    : 'It gave no answer that could be confirmed, so this round cannot be the last.';
  return [
    ...attacks.flatMap((attack) => objectionLines(attack, paint)),
    ...aside.flatMap((text) => prose(text, 2, 4)).map((line) => paint('dim', line)),
    ...(attacks.length === 0 ? [`  ${none}`] : []),
  ];
}

function synthesisLines({ dispositions, dropped, plan }: Synthesis, debate: Debate): string[] {
  const next = nextStep(debate).type;
  const isRevised = dispositions.some(({ outcome }) => outcome === 'revised');
  const fate = next === 'synthesize' ? 'It is asked again.' : 'It stays open.';
  return [
    ...dispositions.flatMap(({ id, outcome, says }) => prose(`${id} ${outcome}: ${says}`, 2, 4)),
    ...dropped.flatMap(({ id, why }) => prose(`${id} is not accounted for: ${why}. ${fate}`, 2, 4)),
    ...(isRevised && next === 'decide' ? ['', ...planLines(plan)] : []),
    ...(dispositions.length + dropped.length === 0 ? ['  Nothing to account for.'] : []),
    ...(next === 'propose' || next === 'decide' ? [`  No equilibrium yet: ${whyUnsettled(debate.rounds)}.`] : []),
  ];
}

/** `debate` is as it stands just after the event. */
function stepLines(event: GrillEvent, debate: Debate, paint: Paint): string[] {
  const heading = (text: string): string =>
    `${paint('bold', text)}${event.spent ? paint('dim', `  ${plain(event.spent.seat)}`) : ''}`;
  switch (event.type) {
    case 'dossier': {
      const { facts, rules, unknowns } = event.dossier;
      const tests = facts.filter(({ topic }) => topic === 'tests').slice(-1);
      return [
        `${heading('Dossier')}  ${count(facts.length, 'fact')}, ${count(rules.length, 'rule')}`,
        ...[...tests.map(({ says }) => says), ...unknowns.map((text) => `Not known: ${text}`)].flatMap((text) =>
          prose(text, 2, 4),
        ),
      ];
    }
    case 'propose': {
      const isSame = JSON.stringify(debate.rounds.at(-2)?.plan) === JSON.stringify(event.plan);
      return [
        heading(`Round ${debate.rounds.length}: the proposal`),
        ...(isSame ? ['  As before.'] : planLines(event.plan)),
      ];
    }
    case 'attack':
      return [heading('The advocate'), ...attackLines(event, paint)];
    case 'defend':
      return [
        heading('The proposer answers'),
        ...event.defences.flatMap(({ id, concedes, says }) =>
          prose(`${id} ${concedes ? 'conceded' : 'disputed'}: ${says}`, 2, 4),
        ),
        ...(event.defences.length === 0 ? ['  It answered none of the attacks.'] : []),
      ];
    case 'reply':
      return [
        heading('The proposer answers you'),
        ...prose(event.says, 2),
        ...(event.citations.length > 0
          ? citationLines(event.citations, paint)
          : [paint('dim', '  No confirmed citation backs this.')]),
      ];
    case 'synthesize':
      return event.spent ? [heading('The synthesizer'), ...synthesisLines(event, debate)] : [];
    case 'try':
      return nextStep(debate).type === 'draft'
        ? [heading('The criteria are drafted again'), ...prose(event.trial.says, 2)]
        : [];
    default:
      return [];
  }
}

/** Empty for a step that shows nothing by itself. */
export function formatStep(event: GrillEvent, debate: Debate, paint: Paint): string {
  const lines = stepLines(event, debate, paint);
  return lines.length > 0 ? `\n${lines.join('\n')}\n` : '';
}

/** The round so far, for a person who comes back to it. */
export function recap({ opening, events }: Grilling, paint: Paint): string {
  const from = Math.max(
    0,
    events.findLastIndex(({ type }) => type === 'propose'),
  );
  return events
    .map((event, index) =>
      index < from ? '' : formatStep(event, replay(opening.isQuick, events.slice(0, index + 1)), paint),
    )
    .join('');
}
