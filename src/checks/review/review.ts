import { posix } from 'node:path';
import { pathsOf } from '../../core/change.ts';
import type { Finding } from '../../core/finding.ts';
import { estimateTokens, reportOf, type Seat } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';
import { count, listOf } from '../../core/words.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import { roomToInquire } from '../../services/inquiry/inquiry.ts';
import { linesOf, type PromptDocument, presentDocuments } from '../../services/models/prompt-document.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Suite } from '../../tools/results/test-run.ts';
import { assembleBrief, type Brief } from '../brief/index.ts';
import { shareOut } from '../brief/split.ts';
import { withProposals, wordsIn } from '../brief/turns.ts';
import { withholder } from '../brief/withheld.ts';
import type { Evidence, Outcome, Skipped } from '../check.ts';
import { planSuites } from '../tests/suites.ts';
import { askReviewer } from './ask.ts';
import { type Fault, mergeObservations } from './faults.ts';
import { faultFinding, sameFamilyFindings, type Tried } from './findings.ts';
import { instructionsFor, SETUP_DOCUMENT, TEST_QUESTION } from './prompt.ts';
import { Reproducer, sealedSandbox } from './reproduce.ts';
import { testQuestion } from './test-question.ts';

const MOST_EXAMPLES = 5;
const NOTHING_SHOWN: Unknown = {
  reason: 'No changed line can be shown to a reviewer.',
  next: 'Look over the files that were left out yourself.',
};

/** What it takes to write a test that the project's own command will run. */
async function testSetup({ reader, change }: Evidence, suites: readonly Suite[]): Promise<PromptDocument> {
  const stems = change.files.map(({ path }) => posix.parse(path).name);
  const near = await filesMentioning(reader.repository, change.tree, stems);
  const examples = near.filter((path) => roleOf(path) === 'test').slice(0, MOST_EXAMPLES);
  const text = [
    ...suites.map(({ command, folder }) => `Test command, run in ${folder || 'the root'}: ${command}`),
    ...(suites.length === 0 ? ['The project has no test command.'] : []),
    ...examples.map((path) => `A test file that exists already: ${path}`),
  ].join('\n');
  return { name: SETUP_DOCUMENT, place: { source: 'output' }, lines: linesOf(await reader.masker.mask(text)) };
}

async function judgeFault({ reader }: Evidence, reproducer: Reproducer, fault: Fault): Promise<Finding> {
  const tried: Tried[] = [];
  for (const observation of fault.observations) {
    if (!observation.test || tried.at(-1)?.outcome === 'reproduced') continue;
    tried.push({ ...(await reproducer.attempt(observation, observation.test)), observation });
  }
  return faultFinding(reader, fault, tried);
}

async function testParts(evidence: Evidence, { common, turns }: Brief, room: number): Promise<PromptDocument[][]> {
  const withheld = withholder(evidence, wordsIn(withProposals(turns)));
  const documents = await testQuestion(evidence, (path) => withheld(path) !== undefined);
  const left = room - estimateTokens(`${TEST_QUESTION}\n${presentDocuments(common)}`);
  return documents.length > 0 ? shareOut(documents, left).map((share) => [...common, ...share]) : [];
}

export async function review(evidence: Evidence, reviewers: readonly Seat[]): Promise<Outcome | Skipped> {
  const changed = new Set(evidence.change.files.flatMap(pathsOf));
  const sealed = await sealedSandbox(evidence);
  const runsTests = typeof sealed !== 'string';
  const { suites } =
    runsTests && evidence.settings.tests !== false ? await planSuites(evidence, [...changed]) : { suites: [] };
  const setup = runsTests ? [await testSetup(evidence, suites)] : [];
  const instructions = instructionsFor(runsTests);
  const room = Math.min(...reviewers.map((seat) => seat.promptTokens - roomToInquire(seat)));
  const brief = await assembleBrief(evidence, room - estimateTokens(`${instructions}\n${presentDocuments(setup)}`));
  const { leftOut, details, unknown, lookUp } = brief;
  const unasked = { summary: 'no reviewer was asked', examined: 0, findings: [], leftOut, details, unknown };
  if (unknown.length > 0) return unasked;

  const changedIn = (part: readonly PromptDocument[]): string[] =>
    part.flatMap(({ place: { file } }) => (file && changed.has(file) ? file : []));
  const parts = brief.parts.filter((part) => changedIn(part).length > 0).map((part) => [...part, ...setup]);
  if (parts.length === 0)
    return leftOut.length > 0
      ? { ...unasked, unknown: [NOTHING_SHOWN] }
      : { skipped: 'only comments, layout or names of files changed' };
  const aboutTests = await testParts(evidence, brief, room);
  const all = await Promise.all(
    reviewers.map(async (seat) => {
      const general = await askReviewer(seat, { instructions, lookUp }, parts, changed);
      // A seat that has just failed is not kept waiting for a second time.
      const further = general.files.length > 0 ? aboutTests.filter((part) => changedIn(part).length > 0) : [];
      const ofTests = await askReviewer(seat, { instructions: TEST_QUESTION, lookUp }, further, changed, 'the tests');
      return { seat, general, ofTests };
    }),
  );
  const vacant = reviewers.every(({ isVacant }) => isVacant) ? [] : reviewers.filter(({ isVacant }) => isVacant);
  const asked = all.filter(({ seat }) => !vacant.includes(seat));
  const reviews = asked.map(({ seat, general, ofTests }) => ({
    ...general,
    report: reportOf(
      seat,
      general.report.confirmed + ofTests.report.confirmed,
      general.report.invented + ofTests.report.invented,
    ),
    details: [...general.details, ...ofTests.details],
    unknown: [...general.unknown, ...ofTests.unknown],
  }));
  const faults = mergeObservations(reviews.flatMap(({ observations }) => observations));
  const reproducer = new Reproducer(evidence, sealed, suites);
  const findings: Finding[] = [];
  for (const fault of faults) findings.push(await judgeFault(evidence, reproducer, fault));
  const isNew = ({ place }: Fault): boolean =>
    !faults.some((known) => known.place.file === place.file && known.place.line === place.line);
  for (const fault of mergeObservations(asked.flatMap(({ ofTests }) => ofTests.observations)).filter(isNew))
    findings.push(await faultFinding(evidence.reader, fault, [], 'review/tests-bent'));

  const answered = reviews.filter(({ files }) => files.length > 0).map(({ report }) => report.seat);
  const shown = new Set(parts.flatMap(changedIn));
  const found = findings.length > 0 ? count(findings.length, 'possible fault') : 'no fault';
  return {
    summary:
      answered.length > 0 ? `${listOf(answered)} saw ${found} in ${count(shown.size, 'file')}` : 'no review counts',
    examined: answered.length > 0 ? shown.size : 0,
    findings: [
      ...findings,
      ...sameFamilyFindings(
        asked.map(({ seat }) => seat),
        evidence.models?.workerFamily,
      ),
    ],
    details: [
      ...details,
      ...vacant.map(({ name }) => `${name} is not signed in, and did not review`),
      ...reviews.flatMap((one) => one.details),
      ...(runsTests ? [] : [`no reviewer's test can run, so no fault can block: ${sealed}`]),
    ],
    leftOut,
    unknown: reviews.flatMap((one) => one.unknown),
    seats: reviews.map(({ report }) => report),
  };
}
