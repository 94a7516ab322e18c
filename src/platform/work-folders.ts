import { escapeRegExp } from '../core/regexp.ts';

/**
 * Matches the folders in the state home that are a worker's to write in: a run's worktree, and that of its reports.
 * Inside a run, only its own.
 */
export function workFolders(home: string, run: string | undefined): string {
  return `${escapeRegExp(home)}/work/${run ? escapeRegExp(run) : '\\w[\\w.-]*'}/(?:tree|reports)`;
}
