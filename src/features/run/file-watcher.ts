import { isAbsolute } from 'node:path';
import type { WorkEvent } from '../../agents/worker/work.ts';
import { patternFinder } from '../../core/globs.ts';
import { installedFolderOf } from '../../platform/git/ignored.ts';
import { touchedPaths } from '../../platform/git/worktrees.ts';
import type { Contract } from '../../services/settings/settings.ts';
import type { LiveEvent } from './pinned.ts';
import type { RunWorktree } from './worktree.ts';

const SHORTEST_PAUSE_MS = 400;
/** Looking takes at most a tenth of the time, however large the repository. */
const PAUSE_FACTOR = 10;
const MOST_SHOWN = 500;

/** Tells which files a worker touches, while it works. It looks for itself, since a shell command names none. */
export class FileWatcher {
  readonly strayed: string[] = [];
  readonly #seen: Set<string>;
  readonly #worktree: RunWorktree;
  readonly #onLive: (event: LiveEvent) => void;
  readonly #isOutside: (path: string) => boolean;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    worktree: RunWorktree,
    { allow, mayChangeTests, zones }: Contract,
    earlier: readonly string[],
    onLive: (event: LiveEvent) => void,
  ) {
    const [isAllowed, isRed] = [patternFinder([...(allow ?? ['**']), ...mayChangeTests]), patternFinder(zones.red)];
    this.#isOutside = (path) => isAbsolute(path) || !isAllowed(path) || isRed(path) !== undefined;
    this.#seen = new Set([...earlier, ...worktree.carried]);
    this.#worktree = worktree;
    this.#onLive = onLive;
    this.#lookIn(SHORTEST_PAUSE_MS);
  }

  hear(event: WorkEvent): void {
    if (event.kind === 'file') this.see([event.text]);
    else this.#onLive(event);
  }

  see(paths: readonly string[]): void {
    for (const path of paths.filter((one) => !this.#seen.has(one) && !installedFolderOf(one))) {
      const isOutside = this.#isOutside(path);
      this.#seen.add(path);
      if (isOutside && this.strayed.length < MOST_SHOWN) this.strayed.push(path);
      if (this.#seen.size <= MOST_SHOWN) this.#onLive({ kind: isOutside ? 'outside' : 'file', text: path });
    }
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  #lookIn(pauseMs: number): void {
    this.#timer = setTimeout(async () => {
      const started = performance.now();
      const paths = await touchedPaths(this.#worktree.folder).catch(() => []);
      if (!this.#timer) return;
      this.see(paths);
      this.#lookIn(Math.max(SHORTEST_PAUSE_MS, (performance.now() - started) * PAUSE_FACTOR));
    }, pauseMs);
  }
}
