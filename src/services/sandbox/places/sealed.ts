import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { removeTree } from '../../../platform/paths.ts';
import type { Bubblewrap } from '../../../platform/sandbox/bubblewrap.ts';
import type { Mount } from '../../../platform/sandbox/enclosure.ts';
import type { Stage } from '../../../tools/results/runner.ts';
import { carryInto } from '../carry.ts';
import { useOwnCaches } from '../environment.ts';
import type { Slot } from '../slot.ts';
import { homesOf } from './home-folders.ts';
import type { Place, PlaceOptions } from './place.ts';
import { outsideTheSystem, toolchainFolders } from './sealed-sight.ts';

/** For code that a model wrote: the copy, its dependencies and the system, with no home folder, history or network. */
export class SealedPlace implements Place {
  readonly name: string = 'a sealed bubblewrap sandbox';
  readonly hasOwnLoopback = true;
  readonly root: string;
  readonly #options: PlaceOptions;
  readonly #slot: Slot;
  readonly #bubblewrap: Bubblewrap;
  readonly #canOverlay: boolean;
  #mounts: Mount[] = [];

  constructor(options: PlaceOptions, slot: Slot, bubblewrap: Bubblewrap) {
    this.root = options.repository.root;
    this.#options = options;
    this.#slot = slot;
    this.#bubblewrap = bubblewrap;
    const sample = options.carried.slice(0, 1).map(({ source }) => source);
    this.#canOverlay = bubblewrap.overlayable(sample, join(slot.folder, 'trial')).length > 0;
  }

  furnish(): void {
    const { checkout, folder, scratch, cache } = this.#slot;
    const layers = join(folder, 'layers');
    removeTree(layers);
    this.#mounts = [
      ...carryInto(this.#options.carried, {
        copy: checkout.folder,
        root: this.root,
        mountsFolder: join(folder, 'carried'),
        layersFolder: this.#canOverlay ? layers : undefined,
      }),
      ...[scratch, cache].map((path): Mount => ({ kind: 'write', source: path, target: path })),
    ];
  }

  fit(stage: Stage): void {
    useOwnCaches(stage);
  }

  enclose(argv: string[], { copy, root, env }: Stage): string[] {
    const { stateHome } = this.#options;
    const homes = homesOf(env).filter((path) => path !== '/' && existsSync(path));
    const toolchains = toolchainFolders(env, homes, [root, stateHome]);
    return this.#bubblewrap.enclose(
      {
        copy,
        root,
        stateHome,
        emptied: [...outsideTheSystem(), ...homes],
        home: toolchains.map((path): Mount => ({ kind: 'read', source: path, target: path })),
        mounts: this.#mounts,
        readable: [],
        network: false,
        env: {},
      },
      argv,
    );
  }
}
