import type { Suite } from '../results/test-run.ts';
import { foldersAbove, type ProjectFiles } from './project-files.ts';

/** The nearest Makefile with a `test` target. */
export async function makeSuiteFor(projectFiles: ProjectFiles, changed: string): Promise<Suite | undefined> {
  for (const folder of foldersAbove(changed)) {
    for (const name of ['GNUmakefile', 'makefile', 'Makefile']) {
      if (/^([\w./-]+ +)*test( +[\w./-]+)* *:(?!:?=)/m.test(await projectFiles.text(folder, name)))
        return { folder, command: 'make test' };
    }
  }
  return undefined;
}
