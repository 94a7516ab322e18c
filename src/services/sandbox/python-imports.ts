import { copyFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { injectedPath } from '../../platform/package-files.ts';
import type { Stage } from '../../tools/results/runner.ts';

const folderOf = (stage: Stage): string => join(stage.scratch, 'python-imports');

/** `checkouts` are the folders that an editable install may point to. */
export function redirectPythonImports(stage: Stage, checkouts: string[]): void {
  const folder = folderOf(stage);
  mkdirSync(folder);
  copyFileSync(injectedPath('sitecustomize.py'), join(folder, 'sitecustomize.py'));
  writeFileSync(join(folder, 'places'), [stage.root, stage.folder, ...checkouts].join('\0'));
  stage.env.PYTHONPATH = [folder, stage.env.PYTHONPATH].filter(Boolean).join(delimiter);
}

/** A file of the project that Python loaded from outside the copy, such as a package installed without `-e`. */
export function pythonCodeFromOutside(stage: Stage): string | undefined {
  const report = join(folderOf(stage), 'outside');
  return existsSync(report) ? readFileSync(report, 'utf8') : undefined;
}
