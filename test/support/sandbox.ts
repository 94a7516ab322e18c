import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Repo, tempFolder } from './repo.ts';

export const withTests = (command, more = '') =>
  Repo.create({
    'readback.yaml': `tests: ${JSON.stringify(command)}\n${more}`,
    '.gitignore': 'node_modules\n.local\n',
  }).write({ 'a.js': '1' });

export const NO_OVERLAYS = '*--overlay-src*|*lowerdir=*';

/** Puts a `bwrap` in front of the real one that exits at once when `refusal` matches its arguments. */
export function bubblewrapThatRefuses(refusal) {
  const folder = tempFolder();
  const real = execFileSync('sh', ['-c', 'command -v bwrap || echo false'], { encoding: 'utf8' }).trim();
  writeFileSync(
    join(folder, 'bwrap'),
    `#!/bin/sh\ncase "$*" in ${refusal}) echo "bwrap: refused" >&2; exit 1;; esac\nexec ${real} "$@"\n`,
    { mode: 0o755 },
  );
  return { PATH: `${folder}:${process.env.PATH}` };
}
