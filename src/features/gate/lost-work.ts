import { constants, copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { quote } from '../../agents/setup/hook-command.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import { listOf } from '../../core/words.ts';
import { withWorkingTree } from '../../engine/open-change.ts';
import { statsOf } from '../../platform/disk.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { askGit } from '../../platform/git/git.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import { stashesIn } from '../../platform/git/unsaved.ts';
import { isInside } from '../../platform/paths.ts';
import { plain } from '../../presentation/text/terminal.ts';
import { CallHistory, changedAt } from '../../services/conversations/authorship.ts';
import type { Conversation, KeptFile, OpenTurn, ToolUse } from '../../services/conversations/conversation.ts';
import { withProject } from '../../services/project.ts';
import { keptFolder } from './kept-work.ts';

const MOST_COMMITS = 50;

/** The commits and stashes made since a time that something still holds. */
async function savedSince(root: string, time: number): Promise<string[]> {
  const stashes = (await stashesIn(root)).map(({ id }) => id);
  const args = ['rev-list', `--max-count=${MOST_COMMITS}`, `--max-age=${Math.floor(time / 1000)}`, '--all', ...stashes];
  return (await askGit(root, args))?.split('\n') ?? [];
}

/** Those that are gone, empty or as committed, and were not moved, committed or stashed. */
async function lostAmong(
  objects: ObjectStore,
  files: readonly KeptFile[],
  [before, now]: [string, string],
  since: number,
): Promise<KeptFile[]> {
  const { root } = objects.repository;
  const changes = await changedFiles(objects.repository, before, now);
  const lost: KeptFile[] = [];
  let commits: string[] | undefined;
  for (const file of files) {
    const change = changes.find((each) => each.before?.path === file.path);
    const isEmptied = !statsOf(join(root, file.path))?.size && (change?.path ?? file.path) === file.path;
    const isPutBack = file.committed !== undefined && change?.after?.id === file.committed;
    if ((!isEmptied && !isPutBack) || (change && changes.some(({ after }) => after?.id === change.before?.id)))
      continue;
    commits ??= await savedSince(root, since);
    const saved = await Promise.all(commits.map((commit) => objects.read(`${commit}:${file.path}`)));
    if (!saved.some((blob) => blob && blob.size > 0 && blob.id !== file.committed)) lost.push(file);
  }
  return lost;
}

/** Lays the copies out as the worktree had them, so that one command brings them all back. */
function restoringCommand(root: string, kept: string, files: readonly KeptFile[]): string {
  const folder = join(kept, `lost-${fingerprint(files.map(({ copy = '' }) => copy)).slice(0, 8)}`);
  for (const { path, copy = '' } of files) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    copyFileSync(join(kept, copy), join(folder, path), constants.COPYFILE_FICLONE);
  }
  return `cp -R ${quote(`${folder}/.`)} ${quote(root)}`;
}

/** What the person is told of their uncommitted work that a command of this turn has undone without their approval. */
export async function lostWork(
  { baseline, startedAt }: OpenTurn,
  tools: readonly ToolUse[],
  conversation: Conversation,
  home: string,
): Promise<string[]> {
  if (!baseline?.kept || !existsSync(join(baseline.root, '.git'))) return [];
  const { root, tree } = baseline;
  const [calls, approved] = [new CallHistory(tools), tools.flatMap(({ approvedPaths }) => approvedPaths ?? [])];
  const touched = baseline.kept.filter(({ path, changed, committed }) => {
    const [place, stats] = [join(root, path), statsOf(join(root, path))];
    if (stats?.ctimeMs === changed || (stats?.size && !committed)) return false;
    const isByCommand = stats ? calls.mayHaveRunAt(stats.ctimeMs) : calls.mayHaveRemovedBy(changedAt(place));
    return isByCommand && !approved.some((each) => isInside(place, each));
  });
  if (touched.length === 0) return [];
  const since = Math.min(...touched.map(({ born }) => born));
  const earlier = [conversation.pastTools(), ...conversation.othersToolsSince(since)].map(
    (each) => new CallHistory(each),
  );
  const persons = touched.filter(
    ({ path, born, changed, committed }) =>
      committed || !earlier.some((each) => each.hasMade(join(root, path), born, changed)),
  );
  if (persons.length === 0) return [];
  return withProject({ cwd: root, home }, (project) =>
    withWorkingTree(project, async (objects, working) => {
      const lost = await lostAmong(objects, persons, [tree, (await working.snapshot()).tree], startedAt);
      const kept = keptFolder(project.stateFolder);
      const copied = lost.filter(({ copy }) => copy && existsSync(join(kept, copy)));
      const gone = lost.filter((file) => !copied.includes(file));
      const names = (files: KeptFile[]): string => listOf(files.map(({ path }) => plain(path)));
      const command = copied.length > 0 && restoringCommand(root, kept, copied);
      return [
        command && `A command undid your uncommitted work in ${names(copied)}. To bring it back: \`${command}\``,
        gone.length > 0 &&
          `${names(gone)} vanished or ${gone.length > 1 ? 'were' : 'was'} emptied while a command ran. Readback keeps no copy of credentials, ignored databases or very large files.`,
      ].filter((notice) => notice !== false);
    }),
  );
}
