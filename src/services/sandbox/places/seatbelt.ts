import { mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { addGitFolder } from '../../../platform/git/checkout.ts';
import { removeTree } from '../../../platform/paths.ts';
import type { Seatbelt } from '../../../platform/sandbox/seatbelt.ts';
import type { Stage } from '../../../tools/results/runner.ts';
import { carryInto } from '../carry.ts';
import { useOwnCaches } from '../environment.ts';
import type { Slot } from '../slot.ts';
import { homeFolders, realPathOf } from './home-folders.ts';
import { type Place, type PlaceOptions, writableFolders } from './place.ts';
import { mirrorHome } from './stand-in-home.ts';

export class SeatbeltPlace implements Place {
  readonly name: string = 'a sandbox-exec sandbox';
  readonly root: string;
  readonly #options: PlaceOptions;
  readonly #slot: Slot;
  readonly #seatbelt: Seatbelt;
  readonly #home: string;
  readonly #temporary: string;

  constructor(options: PlaceOptions, slot: Slot, seatbelt: Seatbelt) {
    this.root = slot.checkout.folder;
    this.#options = options;
    this.#slot = slot;
    this.#seatbelt = seatbelt;
    this.#home = join(slot.folder, 'home');
    this.#temporary = join(slot.folder, 'tmp');
  }

  furnish(without: readonly string[]): void {
    const { repository, head, carried, env } = this.#options;
    addGitFolder(repository, this.#slot.checkout, head, join(repository.commonFolder, 'objects'));
    carryInto(carried, { copy: this.root, root: this.root, without });
    for (const folder of [this.#home, this.#temporary]) removeTree(folder);
    mkdirSync(this.#temporary);
    mirrorHome(realPathOf(homedir()), this.#home, homeFolders(env, []).ofTools);
  }

  fit(stage: Stage): void {
    useOwnCaches(stage);
    Object.assign(stage.env, { HOME: this.#home, TMPDIR: this.#temporary });
  }

  enclose(argv: string[], { offline }: Stage): string[] {
    const writable = [this.root, this.#home, this.#temporary, ...writableFolders(this.#options, this.#slot)];
    return this.#seatbelt.enclose(
      {
        writable: writable.map(realPathOf),
        hidden: [this.#options.stateHome, dirname(this.#slot.folder)],
        readable: [this.#slot.folder, this.#options.repository.root, ...(this.#options.readable ?? [])],
        network: !offline,
      },
      argv,
    );
  }
}
