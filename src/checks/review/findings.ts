import type { Citation } from '../../core/citation.ts';
import { groupBy } from '../../core/collections.ts';
import { type Finding, makeFinding } from '../../core/finding.ts';
import { isSameFamily, type Seat } from '../../core/seat.ts';
import { listOf, wholeWords } from '../../core/words.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { SETTINGS_FILE } from '../../services/settings/settings.ts';
import type { Observation } from './ask.ts';
import type { Fault } from './faults.ts';
import type { Attempt } from './reproduce.ts';

const MOST_CITATIONS = 4;
const MOST_CHARACTERS = 500;

/** A sighting whose test was tried. */
export type Tried = Attempt & { observation: Observation };

const REPRODUCED = {
  rule: 'review/reproduced',
  severity: 'block',
  next: 'Mend the code so that the test passes.',
} as const;
const NOT_REPRODUCED = { rule: 'review/not-reproduced', severity: 'note', next: undefined } as const;
const SUSPECTED = {
  rule: 'review/suspected',
  severity: 'warn',
  next: "This is a model's reading, which no test confirms. Check it, and mend the code if it is right.",
} as const;

function gradeOf({ observations }: Fault, tried: readonly Tried[]) {
  if (tried.some(({ outcome }) => outcome === 'reproduced')) return REPRODUCED;
  // A passing test says nothing of another kind of fault on the same line.
  const isAnswered = ({ kind }: Observation): boolean =>
    tried.some(({ outcome, observation }) => outcome === 'passed' && observation.kind === kind);
  return observations.every(isAnswered) ? NOT_REPRODUCED : SUSPECTED;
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

export async function faultFinding(reader: ChangeReader, fault: Fault, tried: readonly Tried[]): Promise<Finding> {
  const { place, observations } = fault;
  const { rule, severity, next } = gradeOf(fault, tried);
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
  return makeFinding({
    rule,
    severity,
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
    next: next && stored ? `${next} \`git show ${stored}\` prints the test.` : next,
    // The line as git has it, and which of its twins it is: nothing that a model worded.
    subject: [place.source, text, lines.filter((line) => line === text).length],
  });
}

export function sameFamilyFindings(reviewers: readonly Seat[], workerFamily: string | undefined): Finding[] {
  if (!workerFamily || !reviewers.every(({ family }) => isSameFamily(family, workerFamily))) return [];
  return [
    makeFinding({
      rule: 'review/same-family',
      severity: 'warn',
      message: `Every reviewer is of the worker's own model family, ${workerFamily}, and may share its blind spots.`,
      evidence: [],
      next: `Add a seat of another family to \`roles: { reviewers: [...] }\` in ${SETTINGS_FILE}.`,
      subject: workerFamily,
    }),
  ];
}
