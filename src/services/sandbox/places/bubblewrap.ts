import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fingerprint } from '../../../core/fingerprint.ts';
import { addGitFolder } from '../../../platform/git/checkout.ts';
import { isInside, removeTree } from '../../../platform/paths.ts';
import { type Bubblewrap, hiddenFolders } from '../../../platform/sandbox/bubblewrap.ts';
import type { Mount } from '../../../platform/sandbox/enclosure.ts';
import type { Stage } from '../../../tools/results/runner.ts';
import { carryInto } from '../carry.ts';
import { downloadFolders, useOwnCaches } from '../environment.ts';
import type { Slot } from '../slot.ts';
import { type HomeFolders, homeFolders, realPathOf } from './home-folders.ts';
import { type Place, type PlaceOptions, writableFolders } from './place.ts';
import { standInForHome } from './stand-in-home.ts';

export class BubblewrapPlace implements Place {
  readonly name: string = 'a bubblewrap sandbox';
  readonly hasOwnLoopback = true;
  readonly root: string;
  readonly #options: PlaceOptions;
  readonly #slot: Slot;
  readonly #bubblewrap: Bubblewrap;
  readonly #folders: HomeFolders;
  /** The repository, the state and the emptied folders, none of which a stand-in may show. */
  readonly #hidden: string[];
  readonly #overlayable = new Set<string>();
  readonly #canOverlayCarried: boolean;
  #home: Mount[] = [];
  #downloads: Mount[] = [];
  #mounts: Mount[] = [];

  constructor(options: PlaceOptions, slot: Slot, bubblewrap: Bubblewrap) {
    const { repository, stateHome, carried, env } = options;
    this.root = repository.root;
    this.#options = options;
    this.#slot = slot;
    this.#bubblewrap = bubblewrap;
    this.#hidden = [this.root, stateHome, ...hiddenFolders(env)];
    this.#folders = homeFolders(env, [this.root, stateHome]);
    // A run that was killed leaves its own.
    removeTree(join(slot.folder, 'downloads'));
    const { outermost, ofTools } = this.#folders;
    const sample = carried.map(({ source }) => source).find((source) => lstatSync(source).isDirectory());
    this.#tryOverlays([...outermost, ...(sample ? [sample] : [])]);
    this.#canOverlayCarried = sample !== undefined && this.#overlayable.has(sample);
    // A home with other mounts below it takes no overlay, though the folders in it may.
    if (this.#overlayable.size > 0 || outermost.length === 1)
      this.#tryOverlays(ofTools.filter((path) => existsSync(path) && !this.#isOverlaid(path)));
  }

  furnish(without: readonly string[]): void {
    const { repository, head, carried } = this.#options;
    const { checkout, folder } = this.#slot;
    const layers = join(folder, 'layers');
    removeTree(layers);
    const borrowed = join(folder, 'objects');
    addGitFolder(repository, checkout, head, borrowed);
    const standIn = standInForHome(this.#folders, {
      overlayable: this.#overlayable,
      hidden: this.#hidden,
      layers: join(layers, 'home'),
      originals: join(folder, 'originals'),
    });
    this.#home = standIn.home;
    this.#downloads = [];
    this.#mounts = [
      ...standIn.originals,
      ...carryInto(carried, {
        copy: checkout.folder,
        root: this.root,
        without,
        mountsFolder: join(folder, 'carried'),
        layersFolder: this.#canOverlayCarried ? join(layers, 'carried') : undefined,
      }),
      { kind: 'read', source: join(repository.commonFolder, 'objects'), target: borrowed },
      ...writableFolders(this.#options, this.#slot).map(
        (path): Mount => ({ kind: 'write', source: path, target: path }),
      ),
    ];
  }

  fit(stage: Stage): void {
    if (this.#options.fresh || !this.#isOverlaid(realPathOf(homedir()))) useOwnCaches(stage);
  }

  keepDownloadsOf(command: string): void {
    const folders = downloadFolders(this.#options.env, homedir(), command)
      .map(realPathOf)
      .filter((path) => this.#folders.outermost.some((folder) => isInside(path, folder)))
      .filter((path) => !isInside(path, this.root));
    this.#downloads = folders.map((target): Mount => {
      const layer = join(this.#slot.folder, 'downloads', fingerprint(target));
      if (existsSync(target) && this.#isOverlaid(target)) return { kind: 'overlay', source: target, target, layer };
      mkdirSync(layer, { recursive: true });
      return { kind: 'write', source: layer, target };
    });
  }

  enclose(argv: string[], { copy, root, env, offline, warmCaches = [] }: Stage): string[] {
    const { stateHome } = this.#options;
    const readable = [...(this.#options.readable ?? []), process.execPath];
    const home = [...this.#home, ...this.#downloads];
    const mounts = [...this.#mounts, ...warmCaches.flatMap((cache) => this.#layOver(cache))];
    return this.#bubblewrap.enclose({ copy, root, stateHome, home, mounts, readable, network: !offline, env }, argv);
  }

  /** The layer lasts, and lies where no command can write to anything but its files. */
  #layOver({ source, target }: { source: string; target: string }): Mount[] {
    if (!this.#overlayable.has(source)) this.#tryOverlays([source]);
    if (!this.#overlayable.has(source)) return [];
    return [{ kind: 'overlay', source, target, layer: join(this.#slot.lastingLayers, fingerprint(source)) }];
  }

  #tryOverlays(folders: string[]): void {
    for (const folder of this.#bubblewrap.overlayable(folders, join(this.#slot.folder, 'trial')))
      this.#overlayable.add(folder);
  }

  #isOverlaid(path: string): boolean {
    return [...this.#overlayable].some((folder) => isInside(path, folder));
  }
}
