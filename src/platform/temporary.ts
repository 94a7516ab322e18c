import { lstatSync, mkdtempSync, readdirSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { once } from '../core/once.ts';
import { removeTree } from './paths.ts';

const KINDS = ['index', 'ignore', 'drill', 'demo', 'trial', 'signature', 'seat'] as const;
const OWN_NAME = new RegExp(`^readback-(?:${KINDS.join('|')})-(?:(\\d+)-)?\\w{6}$`);
/** A process in a container has a number that means nothing here, so age has to speak too. */
const ABANDONED_MS = 24 * 3600 * 1000;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Removes what processes that were killed have left. */
const sweep = once(() => {
  try {
    for (const name of readdirSync(tmpdir())) {
      const match = OWN_NAME.exec(name);
      const stats = match && lstatSync(join(tmpdir(), name), { throwIfNoEntry: false });
      const isOld =
        stats?.isDirectory() && stats.uid === process.getuid?.() && Date.now() - stats.mtimeMs > ABANDONED_MS;
      if (isOld && !(match?.[1] && isRunning(Number(match[1])))) removeTree(join(tmpdir(), name));
    }
  } catch {
    // The folder may be closed to listing, or another process may be sweeping it.
  }
});

/** A new private folder, which its caller removes. */
export function temporaryFolder(kind: (typeof KINDS)[number]): string {
  sweep();
  return mkdtempSync(join(tmpdir(), `readback-${kind}-${process.pid}-`));
}
