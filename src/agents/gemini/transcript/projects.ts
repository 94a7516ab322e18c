import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import { foldersIn } from '../../../platform/paths.ts';
import { namesIn, readPart, sizeOf } from '../../transcripts/files.ts';
import type { Session } from '../../transcripts/format.ts';
import { asObject, asTime, parseObject } from '../../transcripts/json.ts';
import { filesIn, HEAD_BYTES, isInAny } from '../../transcripts/session-files.ts';

const PATH_BYTES = 4096;
const HASHED_DEPTH = 3;

/** A transcript does not name its working folder, but the folder of `.gemini/tmp` that holds it does. */
export function projectRootOf(projectFolder: string): string | undefined {
  const marked = readPart(join(projectFolder, '.project_root'), 0, PATH_BYTES).trim();
  if (marked !== '') return marked;
  const registry = join(dirname(dirname(projectFolder)), 'projects.json');
  const projects = asObject(parseObject(readPart(registry, 0, sizeOf(registry) ?? 0))?.projects);
  return Object.keys(projects).find((root) => projects[root] === basename(projectFolder));
}

function withFoldersBelow(folder: string, depth: number): string[] {
  const names = depth === 0 ? [] : foldersIn(folder).filter((name) => !/^(?:\.|node_modules$)/.test(name));
  return [folder, ...names.flatMap((name) => withFoldersBelow(join(folder, name), depth - 1))];
}

export function findSessions(home: string, roots: string[]): Session[] {
  const projects = join(home, 'tmp');
  let hashes: Set<unknown> | undefined;
  // Older versions keep only a hash of the working folder, so the likely folders are hashed too.
  const isOurHash = (hash: unknown): boolean => {
    hashes ??= new Set(
      roots
        .flatMap((root) => withFoldersBelow(root, HASHED_DEPTH))
        .map((folder) => createHash('sha256').update(folder).digest('hex')),
    );
    return hashes.has(hash);
  };
  const sessions = new Map<string, Session>();
  for (const name of namesIn(projects).sort()) {
    const root = projectRootOf(join(projects, name));
    if (root !== undefined && !isInAny(root, roots)) continue;
    for (const file of filesIn(join(projects, name, 'chats'), /^session-.*\.jsonl?$/).sort()) {
      const head = readPart(file, 0, HEAD_BYTES);
      const field = (key: string): string | undefined => new RegExp(`"${key}": ?"([^"]*)"`).exec(head)?.[1];
      if (head === '' || field('kind') === 'subagent') continue;
      if (root === undefined && !isOurHash(field('projectHash'))) continue;
      // An upgrade copies a session to a new folder or format, and goes on in the copy.
      const key = `${basename(file).replace(/\.jsonl?$/, '')} ${field('sessionId')}`;
      if (root !== undefined || !sessions.has(key)) sessions.set(key, { file, startedAt: asTime(field('startTime')) });
    }
  }
  return [...sessions.values()];
}
