const escaped = (text: string): string => text.replace(/[^\w/-]/g, '\\$&');

/**
 * Matches the folders in the state home that are a worker's to write in: a run's worktree, and that of its reports.
 * Inside a run, only its own.
 */
export function workFolders(home: string, run: string | undefined): string {
  return `${escaped(home)}/work/${run ? escaped(run) : '\\w[\\w.-]*'}/(?:tree|reports)`;
}
