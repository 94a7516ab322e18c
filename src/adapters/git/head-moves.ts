import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repository } from './repository.ts';

export interface HeadMove {
  /** Absent for the first entry of a new worktree or repository. */
  from?: string;
  to: string;
  /** It recorded work done here. Any other move (a pull, a switch, a reset) brought work from elsewhere. */
  isCommit: boolean;
}

/** How this worktree's HEAD has moved since a time, oldest first. */
export function headMovesSince({ gitFolder }: Repository, time: number): HeadMove[] {
  const log = join(gitFolder, 'logs', 'HEAD');
  return (existsSync(log) ? readFileSync(log, 'utf8').split('\n') : []).flatMap((entry) => {
    const [, from = '', to = '', seconds, action = ''] = /^(\w+) (\w+) .*> (\d+) [-+]\d+\t?(.*)$/.exec(entry) ?? [];
    if (!(Number(seconds) >= Math.floor(time / 1000))) return [];
    return { from: /^0+$/.test(from) ? undefined : from, to, isCommit: /^commit(?! \(merge\))/.test(action) };
  });
}

/** The top of the worktree that holds a path, which need not exist. No process is started for it. */
export function worktreeAround(path: string): string | undefined {
  if (existsSync(join(path, '.git'))) return realpathSync(path);
  return dirname(path) === path ? undefined : worktreeAround(dirname(path));
}
