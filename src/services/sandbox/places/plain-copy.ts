import { join } from 'node:path';
import { addGitFolder } from '../../../platform/git/checkout.ts';
import { carryInto } from '../carry.ts';
import type { Slot } from '../slot.ts';
import type { Place, PlaceOptions } from './place.ts';

export class PlainCopy implements Place {
  readonly name: string = 'a plain copy';
  readonly whyNoSandbox: string;
  readonly root: string;
  readonly #options: PlaceOptions;
  readonly #slot: Slot;

  constructor(options: PlaceOptions, slot: Slot, whyNoSandbox: string) {
    this.whyNoSandbox = whyNoSandbox;
    this.root = slot.checkout.folder;
    this.#options = options;
    this.#slot = slot;
  }

  furnish(without: readonly string[]): void {
    const { repository, head, carried } = this.#options;
    addGitFolder(repository, this.#slot.checkout, head, join(repository.commonFolder, 'objects'));
    carryInto(carried, { copy: this.root, root: this.root, without });
  }

  enclose(argv: string[]): string[] {
    return argv;
  }
}
