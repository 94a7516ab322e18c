import type { Suite } from '../../../core/test-run.ts';
import { foldersAbove, type Survey } from './survey.ts';

/** The nearest Makefile with a `test` target. */
export async function makeSuiteFor(survey: Survey, changed: string): Promise<Suite | undefined> {
  for (const folder of foldersAbove(changed)) {
    for (const name of ['GNUmakefile', 'makefile', 'Makefile']) {
      if (/^([\w./-]+ +)*test( +[\w./-]+)* *:(?!:?=)/m.test(await survey.text(folder, name)))
        return { folder, command: 'make test' };
    }
  }
  return undefined;
}
