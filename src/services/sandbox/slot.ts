import { mkdirSync, readdirSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import type { Checkout } from '../../platform/git/checkout.ts';
import { type Lock, tryLock } from '../../platform/lock.ts';
import { removeTree } from '../../platform/paths.ts';

const MOST_SLOTS = 64;
/** An index of about this size lists 5,000 files, from where a new copy costs more than a tenth of a second. */
const WARM_INDEX_BYTES = 400_000;
const IDLE_MS = 14 * 24 * 3600 * 1000;

function sweepIdleSlots(copies: string): void {
  for (const entry of readdirSync(copies, { withFileTypes: true })) {
    const folder = join(copies, entry.name);
    const lastUse = entry.isDirectory() ? statSync(folder, { throwIfNoEntry: false })?.mtimeMs : undefined;
    const lock = lastUse !== undefined && Date.now() - lastUse > IDLE_MS ? tryLock(`${folder}.lock`) : undefined;
    if (!lock) continue;
    removeTree(folder);
    lock.release();
  }
}

/** A folder that one run has to itself. Its path is the same from run to run, which keeps build caches warm. */
export class Slot {
  readonly folder: string;
  readonly checkout: Checkout;
  readonly scratch: string;
  readonly cache: string;
  /** What builds have added to the person's own caches. */
  readonly lastingLayers: string;
  readonly #lock: Lock;

  private constructor(folder: string, lock: Lock) {
    this.folder = folder;
    this.checkout = { folder: join(folder, 'copy'), index: join(folder, 'index') };
    this.scratch = join(folder, 'scratch');
    this.cache = join(folder, 'cache');
    this.lastingLayers = join(folder, 'cache-layers');
    this.#lock = lock;
    mkdirSync(this.cache, { recursive: true });
    utimesSync(folder, new Date(), new Date());
    // Git's own lock outlives a run that was killed.
    removeTree(`${this.checkout.index}.lock`);
  }

  static take(stateHome: string, repositoryName: string): Slot {
    const copies = join(stateHome, 'copies');
    mkdirSync(copies, { recursive: true });
    sweepIdleSlots(copies);
    for (let number = 0; number < MOST_SLOTS; number++) {
      const folder = join(copies, `${repositoryName}-${number}`);
      const lock = tryLock(`${folder}.lock`);
      if (lock) return new Slot(folder, lock);
    }
    throw new ReadbackError(`${MOST_SLOTS} runs are already at work in this repository. Wait for one to end.`);
  }

  /** Build caches always stay. The copy of a large repository stays too, if `mayKeepCopy`. */
  release(mayKeepCopy: boolean): void {
    const isLarge = (statSync(this.checkout.index, { throwIfNoEntry: false })?.size ?? 0) > WARM_INDEX_BYTES;
    const kept = ['cache', 'cache-layers', ...(mayKeepCopy && isLarge ? ['copy', 'index'] : [])];
    try {
      for (const name of readdirSync(this.folder)) if (!kept.includes(name)) removeTree(join(this.folder, name));
    } finally {
      this.#lock.release();
    }
  }
}
