import { randomBytes } from 'node:crypto';
import { ReadbackError } from '../../core/errors.ts';
import { slugOf } from '../../core/words.ts';
import type { Journal } from '../../services/journal/journal.ts';
import { citationsOf } from '../../services/journal/tally.ts';
import type { Debate, GrillEvent } from './protocol/debate.ts';
import type { Step } from './protocol/protocol.ts';
import { advance, nextStep, replay } from './protocol/protocol.ts';
import type { GrillResult } from './protocol/result.ts';

const MOST_LISTED = 200;
const MOST_STEPS = 10_000;

/** The body of a `grill` entry. Its steps follow as `grill-step`, and its end as `grill-result`, under the same id. */
export interface Opening {
  version: 1;
  id: string;
  idea: string;
  /** The file that the idea came from. */
  source?: string;
  worktree: string;
  isQuick: boolean;
  seats: string[];
}

export interface Listed extends Opening {
  time: string;
  decision?: GrillResult['decision'];
}

/** Newest first. */
export function listGrillings(journal: Journal): Listed[] {
  return journal.find({ kind: 'grill', limit: MOST_LISTED }).map(({ time, body }) => ({
    ...body,
    time,
    decision: journal.latest('grill-result', body.id)?.body.decision,
  }));
}

/** A grilling in the journal. A step counts once it is saved. */
export class Grilling {
  readonly opening: Opening;
  readonly events: GrillEvent[];
  readonly debate: Debate;
  readonly #journal: Journal;
  #lastEntry: number | undefined;

  constructor(journal: Journal, id: string) {
    const opening = journal.latest('grill', id)?.body;
    if (!opening) throw new ReadbackError(`There is no grilling "${id}" here. \`readback grill --list\` lists them.`);
    if (opening.version !== 1) throw new ReadbackError(`${id} was begun by a newer Readback. Upgrade Readback.`);
    const entries = journal.find({ kind: 'grill-step', key: id, limit: MOST_STEPS });
    this.opening = opening;
    this.events = entries.map(({ body }) => body).reverse();
    this.debate = replay(opening.isQuick, this.events);
    this.#journal = journal;
    this.#lastEntry = entries[0]?.id;
  }

  /** As it was recorded, by the rules of the release that ended it. */
  get result(): GrillResult | undefined {
    return this.#journal.latest('grill-result', this.opening.id)?.body;
  }

  get next(): Step {
    const ending = this.result?.ending;
    return ending ? { type: 'end', ending } : nextStep(this.debate);
  }

  static begin(journal: Journal, opening: Omit<Opening, 'version' | 'id'>): Grilling {
    const id = `${slugOf(opening.idea) || 'idea'}-${randomBytes(3).toString('hex')}`;
    journal.append('grill', id, { version: 1, id, ...opening });
    return new Grilling(journal, id);
  }

  save(event: GrillEvent): void {
    const { id } = this.opening;
    this.#journal.transaction(() => {
      if (this.#journal.latest('grill-step', id)?.id !== this.#lastEntry)
        throw new ReadbackError(`Another process has moved ${id} on. Go on with \`readback grill --resume ${id}\`.`);
      advance(this.debate, event);
      this.#lastEntry = this.#journal.append('grill-step', id, event, event.spent && citationsOf(event.spent)).id;
    });
    this.events.push(event);
  }
}
