import { join } from 'node:path';
import { foldersIn } from '../../../platform/paths.ts';
import type { Session } from '../../transcripts/format.ts';
import { asObject, asString, asTime } from '../../transcripts/json.ts';
import { firstRecord, isInAny } from '../../transcripts/session-files.ts';
import { SESSIONS, TRANSCRIPT } from '../places.ts';

export function findSessions(home: string, roots: string[]): Session[] {
  return foldersIn(join(home, SESSIONS)).flatMap((id) => {
    const file = join(home, SESSIONS, id, TRANSCRIPT);
    const start = firstRecord(file, ({ type }) => type === 'session.start');
    const cwd = asString(asObject(asObject(start?.data).context).cwd);
    return isInAny(cwd, roots) ? { file, startedAt: asTime(start?.timestamp) } : [];
  });
}
