import { dirname, resolve } from 'node:path';
import { settingsFor } from '../../engine/seat-settings.ts';
import { withJournal } from '../../services/location.ts';
import { ModelPicker } from '../../services/models/picker.ts';
import type { ProjectOptions } from '../../services/project.ts';
import type { DrilledRole } from './cases.ts';
import { loadCases, type SeatCase } from './cases.ts';
import { runCase } from './run-case.ts';
import { type CaseResult, type Score, scoreOf } from './score.ts';

const AT_ONCE = 3;
/** A seat that replies to none of these is asked no more. */
const TRIAL_CASES = 3;

export interface SeatDrillOptions extends ProjectOptions {
  seat: string;
  /** How many. The default is all. */
  cases?: number;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

/** The body of a `seat-drill` entry, whose key is the seat's name. */
export interface SeatDrill extends Score {
  version: 1;
  seat: string;
  family: string;
  description: string;
  /** More than `cases` holds if the drill stopped early. */
  planned: number;
  cases: CaseResult[];
  /** The same for the seat as a reviewer. All else is about it as the witness. */
  review?: Score & { cases: CaseResult[] };
}

/** After a failure nothing more starts, and what has started may clean up before the failure is passed on. */
async function inParallel<Item>(items: readonly Item[], work: (item: Item) => Promise<void>): Promise<void> {
  const waiting = [...items];
  const drain = async (): Promise<void> => {
    for (let next = waiting.shift(); next; next = waiting.shift()) await work(next);
  };
  const workers = Array.from({ length: AT_ONCE }, () => drain().finally(() => waiting.splice(0)));
  await Promise.allSettled(workers);
  await Promise.all(workers);
}

/** Puts the labelled cases before one seat, and records its score in the journal. */
export function drillSeat({ seat, cases: wanted, signal, onProgress, ...place }: SeatDrillOptions): Promise<SeatDrill> {
  const planned = loadCases(wanted);
  return withJournal(place, async (openJournal, project) => {
    const root = project?.repository.root ?? resolve(place.cwd ?? '.');
    const settings = await settingsFor(project, root, () => seat);
    const journal = openJournal();
    const picker = new ModelPicker({ settings, stateFolder: dirname(journal.path), root, signal });
    const { family, description } = picker.open(seat);
    const done: CaseResult[] = [];
    const run = async (next: SeatCase): Promise<void> => {
      signal?.throwIfAborted();
      onProgress?.(`Drilling ${seat}: ${done.length} of ${planned.length} cases done`);
      done.push(await runCase(next, picker.open(seat)));
    };
    await inParallel(planned.slice(0, TRIAL_CASES), run);
    if (done.some(({ hasReplied }) => hasReplied)) await inParallel(planned.slice(TRIAL_CASES), run);
    const plannedFor = (role: DrilledRole): SeatCase[] => planned.filter((one) => one.role === role);
    const doneFor = (role: DrilledRole): CaseResult[] =>
      plannedFor(role).flatMap(({ id }) => done.filter((result) => result.id === id));
    const [cases, reviews] = [doneFor('witness'), doneFor('review')];
    const drill: SeatDrill = {
      version: 1,
      seat,
      family,
      description,
      ...scoreOf(cases),
      planned: plannedFor('witness').length,
      cases,
      review: reviews.length > 0 ? { ...scoreOf(reviews), cases: reviews } : undefined,
    };
    return journal.append('seat-drill', seat, drill).body;
  });
}
