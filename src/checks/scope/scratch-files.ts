import { posix } from 'node:path';
import { groupBy } from '../../core/collections.ts';
import type { Finding } from '../../core/finding.ts';
import { listOf, withoutNumbers } from '../../core/words.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import type { Evidence } from '../check.ts';
import { SCOPE_RULES } from './rules.ts';

const FEWEST = 15;

/** Many new files in the top folder, or a numbered series of scripts in any, that no other file names. */
export async function findScratchFiles({ change, reader }: Evidence): Promise<Finding[]> {
  const added = change.files.flatMap(({ path, before }) =>
    before || posix.basename(path).startsWith('.') ? [] : path,
  );
  if (added.length < FEWEST || change.baseTree === reader.repository.emptyTree) return [];
  const mayBeScratch = (path: string): boolean =>
    !path.includes('/') || (reader.roleOf(path) === 'source' && /\d\.\w+$/.test(path));
  const heaps = groupBy(added.filter(mayBeScratch), (path) => (path.includes('/') ? withoutNumbers(path) : ''));
  const findings: Finding[] = [];
  for (const paths of [...heaps.values()].filter(({ length }) => length >= FEWEST)) {
    const names = paths.map((path) => posix.parse(path).name);
    const users = await filesMentioning(reader.repository, change.tree, names);
    const texts = await Promise.all(
      users.filter((user) => !paths.includes(user)).map((user) => reader.after.read(user)),
    );
    const unused = paths.filter((_, at) => !texts.some((text) => text?.includes(names[at] ?? '')));
    const message = `${unused.length} new files that nothing else names look like scratch work: ${listOf(unused)}.`;
    if (unused.length >= FEWEST)
      findings.push(SCOPE_RULES.finding({ rule: 'scope/scratch-files', message, subject: unused }));
  }
  return findings;
}
