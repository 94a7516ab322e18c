import { ReadbackError } from '../../core/errors.ts';
import type { Journal } from '../../services/journal/journal.ts';
import { runOf } from '../../services/journal/tally.ts';
import { advanceRun, nextRunStep, type RunStep, replayRun } from './protocol/protocol.ts';
import type { RunEvent, RunSpec, RunState } from './protocol/run.ts';

const MOST_STEPS = 10_000;
const MOST_LISTED = 500;

/** A run in the journal. A step counts once it is saved. */
export class StoredRun {
  readonly spec: RunSpec;
  readonly began: string;
  readonly state: RunState;
  readonly #journal: Journal;
  #lastEntry = 0;
  steps = 0;

  constructor(journal: Journal, id: string) {
    const entry = journal.latest('run', id);
    if (!entry) throw new ReadbackError(`There is no run "${id}" here. \`readback run --list\` lists them.`);
    if (entry.body.version !== 1) throw new ReadbackError(`${id} was begun by a newer Readback. Upgrade Readback.`);
    this.spec = entry.body;
    this.began = entry.time;
    this.state = replayRun(this.spec, []);
    this.#journal = journal;
    this.catchUp();
  }

  static begin(journal: Journal, spec: RunSpec): StoredRun {
    journal.append('run', spec.id, spec);
    return new StoredRun(journal, spec.id);
  }

  /** Newest first. */
  static list(journal: Journal, limit: number = MOST_LISTED): StoredRun[] {
    return journal.find({ kind: 'run', limit }).map(({ key }) => new StoredRun(journal, key));
  }

  get next(): RunStep {
    return nextRunStep(this.spec, this.state);
  }

  /** Another process may have cancelled it. */
  catchUp(): void {
    const steps = this.#journal.find({
      kind: 'run-step',
      key: this.spec.id,
      after: this.#lastEntry,
      limit: MOST_STEPS,
    });
    for (const { id, body } of steps.reverse()) {
      advanceRun(this.spec, this.state, body);
      this.#lastEntry = id;
      this.steps++;
    }
  }

  save(event: RunEvent): void {
    this.#journal.transaction(() => {
      this.catchUp();
      if (this.state.isCancelled && event.type !== 'clean' && event.type !== 'land') return;
      advanceRun(this.spec, this.state, event);
      const sums = 'worker' in event ? [runOf('seat', `${event.worker} as worker`, event.verdict.verdict)] : [];
      this.#lastEntry = this.#journal.append('run-step', this.spec.id, event, sums).id;
      this.steps++;
      if (event.type === 'land' && event.is === 'landed')
        this.#journal.append('merge', this.spec.id, { branch: this.spec.branch, commit: event.commit });
    });
  }
}
