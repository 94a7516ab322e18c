import { groupBy } from '../../../core/collections.ts';
import { ReadbackError } from '../../../core/errors.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import type { CheckReport, Report } from '../../../core/verdict.ts';
import { isRunByAgent } from '../../../services/approvals/presence.ts';
import type { Entry, Journal } from '../../../services/journal/journal.ts';
import { type ProjectOptions, withProject } from '../../../services/project.ts';

/** Samples are drawn from this many of the latest verdicts. */
const RECENT_VERDICTS = 1000;

export type Judgement = 'right' | 'wrong';

/** The body of a `mark` entry, whose key is the number of the verdict's entry. */
export interface Mark {
  version: 1;
  entry: number;
  mark: Judgement;
  /** What it counts for. */
  decidedBy: { check: string; seat?: string }[];
}

interface Agreement {
  check: string;
  seat?: string;
  right: number;
  wrong: number;
}

export interface Sampled {
  /** Those made just now. */
  marked: Mark[];
  unmarked: number;
  agreement: Agreement[];
  /** Somebody was there who may mark. */
  hasPerson: boolean;
}

export interface SampleOptions extends ProjectOptions {
  /** How many to draw. */
  limit: number;
  /** In place of a draw. */
  only?: { entry: number; mark: Judgement };
  /** Absent without a terminal. Undefined skips the verdict. */
  ask?: (verdict: Entry<'verdict'>) => Promise<Judgement | undefined>;
}

/** A mark on a block says nothing of a check that passed. */
export function decidedBy({ verdict, checks }: Report): Mark['decidedBy'] {
  return checks
    .filter(({ id, status }) => status === verdict && id !== 'change')
    .flatMap(({ id, seats }) => (seats?.length ? seats.map(({ seat }) => ({ check: id, seat })) : { check: id }));
}

export const witnessOf = ({ checks }: Report): CheckReport | undefined => checks.find(({ items }) => items?.length);

/** A later mark on a verdict replaces an earlier one. */
function standingMarks(journal: Journal): Map<number, Mark> {
  const marks = journal.find({ kind: 'mark', limit: Number.MAX_SAFE_INTEGER }).toReversed();
  return new Map(marks.map(({ body }) => [body.entry, body]));
}

/** The same answer about the same change, as a repeated `verify` gives it, is worth one mark. */
function unmarkedVerdicts(journal: Journal): Entry<'verdict'>[] {
  const marks = standingMarks(journal);
  const answered = journal
    .find({ kind: 'verdict', limit: RECENT_VERDICTS })
    .filter(({ body }) => body.verdict !== 'unknown');
  const repeats = groupBy(answered, ({ body }) =>
    fingerprint(body.base, body.tree, JSON.stringify([decidedBy(body), body.findings.map(({ id }) => id)])),
  );
  return [...repeats.values()].flatMap((same) => (same.some(({ id }) => marks.has(id)) ? [] : same.slice(0, 1)));
}

function draw(verdicts: readonly Entry<'verdict'>[], limit: number): Entry<'verdict'>[] {
  const rankOf = (report: Report): number =>
    witnessOf(report)?.status === report.verdict ? 0 : witnessOf(report) ? 1 : 2;
  return verdicts
    .map((verdict) => ({ verdict, place: rankOf(verdict.body) + Math.random() }))
    .sort((a, b) => a.place - b.place)
    .slice(0, limit)
    .map(({ verdict }) => verdict);
}

function agreementOf(journal: Journal): Agreement[] {
  const rows = new Map<string, Agreement>();
  for (const { mark, decidedBy: deciders } of standingMarks(journal).values())
    for (const decider of deciders) {
      const key = `${decider.check} ${decider.seat ?? ''}`;
      const row = rows.get(key) ?? { ...decider, right: 0, wrong: 0 };
      rows.set(key, { ...row, [mark]: row[mark] + 1 });
    }
  return [...rows].sort(([a], [b]) => a.localeCompare(b)).map(([, row]) => row);
}

function requireVerdict(journal: Journal, id: number): Entry<'verdict'> {
  const [verdict] = journal.find({ id, kind: 'verdict', limit: 1 });
  if (!verdict)
    throw new ReadbackError(`Entry ${id} of the journal is not a verdict. \`readback log\` lists the entries.`);
  if (verdict.body.verdict === 'unknown')
    throw new ReadbackError(`Verdict ${id} is unknown, which is neither right nor wrong. Mark another.`);
  return verdict;
}

/** Without a person, it only tells the agreement so far. */
export function sample({ limit, only, ask, ...place }: SampleOptions): Promise<Sampled> {
  return withProject(place, async (project) => {
    const journal = project.journal();
    const askPerson = ask && !isRunByAgent() ? ask : undefined;
    const marked: Mark[] = [];
    const record = ({ id, body }: Entry<'verdict'>, mark: Judgement): void => {
      const made: Mark = { version: 1, entry: id, mark, decidedBy: decidedBy(body) };
      marked.push(journal.append('mark', String(id), made).body);
    };
    if (only) {
      const verdict = requireVerdict(journal, only.entry);
      if (!askPerson)
        throw new ReadbackError(
          'Marking needs a person at a terminal of their own. Ask them to run `readback sample`.',
        );
      record(verdict, only.mark);
    } else if (askPerson)
      for (const verdict of draw(unmarkedVerdicts(journal), limit)) {
        const mark = await askPerson(verdict);
        if (mark) record(verdict, mark);
      }
    const unmarked = unmarkedVerdicts(journal).length;
    return { marked, unmarked, agreement: agreementOf(journal), hasPerson: askPerson !== undefined };
  });
}
