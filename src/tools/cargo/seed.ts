import { constants, cpSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { groupBy } from '../../core/collections.ts';
import { foldersAbove } from '../detection/project-files.ts';
import type { Stage } from '../results/runner.ts';

/** A target folder keeps every variant that was ever built. */
const MOST_VARIANTS = 8;
const HASH = /-([\da-f]{16})(\.|$)/;

/** The crates that a lock file takes from a registry or from git, and under no such name from the disk. */
function thirdParties(lock: string): Set<string> {
  const packages = lock.split('[[package]]').slice(1);
  const byName = groupBy(packages, (entry) => /^name = "(.*)"/m.exec(entry)?.[1] ?? '');
  return new Set([...byName].flatMap(([name, all]) => (all.every((entry) => /^source = /m.test(entry)) ? name : [])));
}

function copyBuilt(from: string, to: string, crates: ReadonlySet<string>): void {
  const timeOf = (name: string): number => statSync(join(from, '.fingerprint', name)).mtimeMs;
  const variants = groupBy(readdirSync(join(from, '.fingerprint')), (name) => name.replace(HASH, ''));
  const hashes = new Set(
    [...crates]
      .flatMap((name) => (variants.get(name) ?? []).sort((a, b) => timeOf(b) - timeOf(a)).slice(0, MOST_VARIANTS))
      .map((name) => HASH.exec(name)?.[1]),
  );
  // Cargo compares the times of what it built.
  const options = { recursive: true, preserveTimestamps: true, mode: constants.COPYFILE_FICLONE };
  for (const folder of ['.fingerprint', 'build', 'deps'])
    for (const name of readdirSync(join(from, folder)))
      if (hashes.has(HASH.exec(name)?.[1] ?? '')) cpSync(join(from, folder, name), join(to, folder, name), options);
}

/**
 * Starts an empty target folder with a copy of the person's compiled dependencies. Their own crates stay out, since
 * Cargo goes by file times and would take those for the copy's.
 */
export function seedTarget({ origin, folder, env }: Stage, target: string): void {
  const root = origin && foldersAbove(folder).find((above) => existsSync(join(origin, above, 'Cargo.lock')));
  if (!origin || root === undefined || existsSync(target) || existsSync(join(origin, root, 'vendor'))) return;
  const built = join(env.CARGO_TARGET_DIR ?? join(origin, root, 'target'), 'debug');
  if (!existsSync(join(built, '.fingerprint'))) return;
  const draft = `${target}.draft`;
  rmSync(draft, { recursive: true, force: true });
  try {
    copyBuilt(built, join(draft, 'debug'), thirdParties(readFileSync(join(origin, root, 'Cargo.lock'), 'utf8')));
    renameSync(draft, target);
  } catch {
    // There was nothing to take, or Cargo is at work there. It then builds them itself.
    rmSync(draft, { recursive: true, force: true });
  }
}
