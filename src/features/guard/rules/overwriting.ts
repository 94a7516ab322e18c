import { dirname, relative } from 'node:path';
import { realPlaceOf } from '../../../agents/setup/text-file.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import { listOf } from '../../../core/words.ts';
import { stateOfFiles, statsOf } from '../../../platform/disk.ts';
import { askGit } from '../../../platform/git/git.ts';
import { worktreeAround } from '../../../platform/git/head-moves.ts';
import { asStored } from '../../../platform/letter-case.ts';
import { isSecretSetting } from '../../../platform/secrets/scanner.ts';
import { isEnvFile, isSensitiveFile } from '../../../platform/secrets/sensitive-files.ts';
import { workFolders } from '../../../platform/work-folders.ts';
import { readText } from '../measure/files.ts';
import { looksDisposable } from './deletion.ts';
import { aboutPaths, hazard, type Measured, shown } from './loss.ts';
import { type Kind, LossEstimate, type Place, phrasesFor } from './loss-estimate.ts';
import { overwritesOf, type Replacement } from './replacements.ts';
import type { GuardContext, GuardRule, Hazard, ToolCall } from './rule.ts';

const TERMS = { rule: 'guard/overwrites-work', may: 'overwrite work that cannot be restored' } as const;

const linesOf = (text = ''): Set<string> => new Set(text.split('\n').flatMap((line) => line.trim() || []));
const without = (lines: Set<string>, others: Set<string>): string[] => [...lines].filter((line) => !others.has(line));

/** Whether less than half is left. Of a file with credentials, a changed plain setting counts as left. */
function guts(path: string, before: string, after: string): boolean {
  if (after.trim().length * 2 < before.trim().length) return true;
  if (!isSensitiveFile(path)) return false;
  const [lines, left] = [linesOf(before), linesOf(after)];
  const lost = without(lines, left).filter((line) => {
    const [, name = '', value = ''] = /^(?:export )?(\w+)=["']?(.*?)["']?$/.exec(line) ?? [];
    return !isEnvFile(path) || !after.includes(`${name}=`) || isSecretSetting(name, value) || value.includes('@');
  });
  return lost.length * 2 >= lines.size;
}

/** The lines that only the file has, and for an edit that only removes, those that it lacks. */
async function workIn(path: string, kind: Kind, now: string, { agent }: GuardContext): Promise<[string[], string[]]> {
  const root = kind === 'edited' ? worktreeAround(path) : undefined;
  const saved = linesOf(root && (await askGit(root, ['cat-file', 'blob', `:0:${relative(root, path)}`])));
  const [lines, theirs] = [linesOf(now), linesOf((await agent?.textBeforeOwnEdits(path)) ?? now)];
  const added = without(lines, saved).filter((line) => theirs.has(line));
  return [added, added.length > 0 ? [] : without(saved, theirs).filter((line) => !lines.has(line))];
}

async function isLost({ path, text, isWritten }: Replacement, kind: Kind, context: GuardContext): Promise<boolean> {
  const { agent, env } = context;
  // Elsewhere, programs and their settings are replaced all the time.
  const isPersonal = isSensitiveFile(path) || dirname(path) === realPlaceOf(env.HOME ?? '/');
  if ((kind === 'outside' && !isPersonal) || (kind !== 'edited' && agent?.hasMade(path))) return false;
  const [now, after] = [readText(path), text()];
  if (now === undefined || now.includes('\0')) return now === undefined || now !== after;
  const [added, removed] = await workIn(path, kind, now, context);
  if (after === undefined) return added.length + removed.length > 0 && !(isWritten && agent?.hasRead(path));
  const left = linesOf(after);
  const lost = added.filter((line) => !left.has(line)).length + removed.filter((line) => left.has(line)).length;
  if (lost === 0) return false;
  const isRewrite = left.size > 0 && (isWritten || lost * 2 < added.length) && agent?.hasRead(path);
  return !isRewrite || (kind !== 'edited' && kind !== 'untracked' && guts(path, now, after));
}

function lossOf(verb: string, files: [string, Kind][], { root }: GuardContext): Measured | undefined {
  if (files.length === 0) return undefined;
  const paths = files.map(([path]) => path);
  return {
    says: `${verb} ${listOf(phrasesFor(files.map(([, kind]) => kind)))}`,
    details: paths.map((path) => shown(path, root)),
    state: fingerprint(stateOfFiles(paths)),
    about: aboutPaths(paths),
  };
}

/** Those of the paths that hold something which nothing would bring back. A run's worktree holds only its worker's work. */
async function unsavedAmong(paths: string[], place: Place, context: GuardContext): Promise<Map<string, Kind>> {
  const estimate = new LossEstimate(place, context);
  const isWorkers = new RegExp(`^${workFolders(realPlaceOf(context.stateHome), context.env.READBACK_RUN)}/`);
  for (const path of paths) if (statsOf(path)?.isFile() && !isWorkers.test(path)) await estimate.add(path);
  return estimate.files;
}

async function measure(
  replacements: Replacement[],
  place: Place,
  context: GuardContext,
): Promise<Measured | undefined> {
  const kinds = await unsavedAmong(
    replacements.map(({ path }) => path),
    place,
    context,
  );
  const lost = new Map<string, Kind>();
  for (const replacement of replacements) {
    const kind = kinds.get(replacement.path);
    if (kind && (await isLost(replacement, kind, context))) lost.set(replacement.path, kind);
  }
  return lossOf('overwrites', [...lost], context);
}

export const overwritesWork: GuardRule = (step, context) => {
  const overwrites = overwritesOf(step);
  if (overwrites.length === 0) return [];
  const isRoutine = overwrites.every(
    ({ target }) =>
      looksDisposable(target, step.cwd, context) || (!isSensitiveFile(target.text) && step.words[1] !== 'show'),
  );
  return [
    hazard({ ...TERMS, isRoutine }, () =>
      measure(
        overwrites.flatMap(({ find }) => find()),
        step,
        context,
      ),
    ),
  ];
};

/** What an editing tool would overwrite, or take out of a file that git has never seen. */
export function editHazards({ cwd, paths = [], edit }: ToolCall, context: GuardContext): Hazard[] {
  if (!edit) return [];
  const place = { cwd, earlier: [] };
  const rewrites = Object.entries(edit.rewrites).map(([path, text]) => ({
    path: asStored(realPlaceOf(path)),
    text: () => text,
    isWritten: true,
  }));
  const gutted = async (): Promise<Measured | undefined> => {
    const halved = paths
      .map((path) => asStored(realPlaceOf(path)))
      .filter((path) => edit.shrinksBy * 2 > (statsOf(path)?.size ?? Infinity));
    // A patch does not say which of its files it shortens, and deleting a file by name is free, except for credentials.
    const likely = halved.filter(
      (path) => isSensitiveFile(path) || (paths.length === 1 && edit.shrinksBy < Number.MAX_SAFE_INTEGER),
    );
    const files = [...(await unsavedAmong(likely, place, context))];
    return lossOf(
      'takes most of the text out of',
      files.filter(([path, kind]) => kind === 'ignored' && !context.agent?.hasMade(path)),
      context,
    );
  };
  return [
    ...(rewrites.length > 0 ? [hazard({ ...TERMS, isRoutine: true }, () => measure(rewrites, place, context))] : []),
    ...(edit.shrinksBy > 0 ? [hazard({ ...TERMS, isRoutine: true }, gutted)] : []),
  ];
}
