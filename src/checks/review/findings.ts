import type { Citation } from '../../core/citation.ts';
import { groupBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { isSameFamily, type Seat } from '../../core/seat.ts';
import { listOf, wholeWords } from '../../core/words.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { Observation } from './ask.ts';
import type { Fault } from './faults.ts';
import type { Attempt } from './reproduce.ts';
import { REVIEW_RULES, type ReviewRule } from './rules.ts';

const MOST_CITATIONS = 4;
const MOST_CHARACTERS = 500;

/** An observation whose test was tried. */
export type Tried = Attempt & { observation: Observation };

function ruleFor({ observations }: Fault, tried: readonly Tried[]): ReviewRule {
  if (tried.some(({ outcome }) => outcome === 'reproduced')) return 'review/reproduced';
  // A passing test says nothing of another kind of fault on the same line.
  const isAnswered = ({ kind }: Observation): boolean =>
    tried.some(({ outcome, observation }) => outcome === 'passed' && observation.kind === kind);
  return observations.every(isAnswered) ? 'review/not-reproduced' : 'review/suspected';
}

function whatWasSaid(observations: readonly Observation[]): string {
  const said = [
    ...groupBy(observations, ({ problem }) => wholeWords(problem.replace(/\s+/g, ' ').trim(), MOST_CHARACTERS)),
  ];
  const namesOf = (some: readonly Observation[]): string[] => [...new Set(some.map(({ reviewer }) => reviewer))];
  const names = namesOf(observations);
  const who = `${listOf(names, names.length)} ${['saw', 'both saw'][names.length - 1] ?? 'all saw'} a fault here`;
  const quotes = said.map(
    ([words, by]) => `${said.length > 1 && names.length > 1 ? `${listOf(namesOf(by))}: ` : ''}"${words}"`,
  );
  return `${names.length > 1 ? 'Reviewers' : 'Reviewer'} ${who}. ${quotes.join(' ')}`;
}

export async function faultFinding(
  reader: ChangeReader,
  fault: Fault,
  tried: readonly Tried[],
  rule: ReviewRule = ruleFor(fault, tried),
): Promise<Finding> {
  const { place, observations } = fault;
  const { remedy } = REVIEW_RULES.byId[rule];
  const proof = tried.find(({ outcome }) => outcome === 'reproduced');
  const shown = proof ? [proof] : tried;
  const stored = shown.find((attempt) => attempt.stored)?.stored;
  const cited = groupBy<Citation>([place, ...observations.flatMap(({ citations }) => citations)], (citation) =>
    JSON.stringify([citation.source, citation.file, citation.turn, citation.line ?? citation.quote]),
  );
  const lines = ((await reader[place.source].read(place.file)) ?? '')
    .split('\n', place.line)
    .map((line) => line.trim());
  const text = lines.at(-1) ?? '';
  return REVIEW_RULES.finding({
    rule,
    message: [
      whatWasSaid(observations),
      ...shown.map(({ observation, says }) => `The test from ${observation.reviewer} ${says}.`),
    ].join(' '),
    file: place.file,
    line: place.source === 'after' ? place.line : undefined,
    evidence: [
      ...[...cited.values()].flatMap(([first]) => first ?? []).slice(0, MOST_CITATIONS),
      ...shown.flatMap(({ output }) => (output?.quote ? output : [])),
    ],
    next: remedy && stored && `${remedy} \`git show ${stored}\` prints the test.`,
    // The line as git has it, and which of its twins it is: nothing that a model worded.
    subject: [place.source, text, lines.filter((line) => line === text).length],
  });
}

export function sameFamilyFindings(reviewers: readonly Seat[], workerFamily: string | undefined): Finding[] {
  if (!workerFamily || !reviewers.every(({ family }) => isSameFamily(family, workerFamily))) return [];
  return [
    REVIEW_RULES.finding({
      rule: 'review/same-family',
      message: `Every reviewer is of the worker's own model family, ${workerFamily}, and may share its blind spots.`,
      subject: workerFamily,
    }),
  ];
}
