import type { State } from '../../core/target.ts';
import { askGit } from './git.ts';

/** The commit at the tip of a local branch, or of a remote-tracking one such as `origin/main`. */
export async function stateOfBranch(root: string, name: string): Promise<State> {
  for (const ref of [`refs/heads/${name}`, `refs/remotes/${name}`]) {
    // Unlike rev-parse, this takes no expression such as `main~1`.
    const tip = await askGit(root, ['show-ref', '--verify', '--hash', ref]).catch(() => undefined);
    if (tip) return tip;
  }
  return null;
}
