import { basename, dirname, join } from 'node:path';
import { isLocked, namesIn } from '../../transcripts/files.ts';
import type { Session } from '../../transcripts/format.ts';
import { asString, asTime } from '../../transcripts/json.ts';
import { filesIn, firstRecord, isInAny } from '../../transcripts/session-files.ts';

/** Longer folder names are cut, and get a hash. */
const NAME_LENGTH = 200;

/** A folder's name only narrows the search, since it is the same for `shop/2` and `shop-2`. */
export function findSessions(home: string, roots: string[]): Session[] {
  const projects = join(home, 'projects');
  const prefixes = roots.map((root) => root.replace(/[^a-zA-Z0-9]/g, '-').slice(0, NAME_LENGTH));
  return namesIn(projects)
    .filter((name) => prefixes.some((prefix) => name.replace(/[^a-zA-Z0-9]/g, '-').startsWith(prefix)))
    .flatMap((name) => filesIn(join(projects, name), /^(?!agent-).*\.jsonl$/))
    .flatMap((file) => {
      // Its folder's name says that it is ours, and whoever reads it reports the fault.
      if (isLocked(file) && prefixes.includes(basename(dirname(file)))) return [{ file }];
      const first = firstRecord(file, (record) => typeof record.cwd === 'string');
      const isOurs = first && !first.isSidechain && isInAny(asString(first.cwd), roots);
      return isOurs ? [{ file, startedAt: asTime(first.timestamp) }] : [];
    });
}
