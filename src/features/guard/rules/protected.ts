import { existsSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { userFolderOf } from '../../../agents/hook-events.ts';
import { AGENT_HOOK_FILES, HOOK_FACTS } from '../../../agents/list.ts';
import { realPlaceOf } from '../../../agents/setup/text-file.ts';
import { fingerprint } from '../../../core/fingerprint.ts';
import { patternFinder } from '../../../core/globs.ts';
import { count } from '../../../core/words.ts';
import { stateOfPath } from '../../../platform/disk.ts';
import { worktreeAround } from '../../../platform/git/head-moves.ts';
import { ignoresCase } from '../../../platform/letter-case.ts';
import { isInside } from '../../../platform/paths.ts';
import { workFolders } from '../../../platform/work-folders.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';
import { entriesUnder } from '../measure/disk-search.ts';
import type { GuardRuleId } from '../rules.ts';
import { looksDisposable } from './deletion.ts';
import { aboutPaths, hazard, shown } from './loss.ts';
import { isScratch } from './loss-estimate.ts';
import type { GuardContext, Hazard } from './rule.ts';
import { isFolder, pathsOf } from './targets.ts';
import { holdsWork } from './worth.ts';
import { landingOf, landingsOf, type Write } from './writes.ts';

/** Files that an agent may read and not change. */
interface Protection {
  rule: GuardRuleId;
  what: string;
  /** From the top of a working tree. A folder covers what is in it. */
  inProject: string[];
  elsewhere?: (context: GuardContext) => string[];
  /** Paths in those places that it does not cover. */
  except?: (context: GuardContext) => RegExp;
}

export const OWN_SETTINGS = 'guard/own-settings';

function userHookFiles({ env }: GuardContext): string[] {
  return HOOK_FACTS.flatMap((agent) =>
    agent.hookFiles.user.map((name) => resolve(userFolderOf(agent, env, env.HOME ?? '/'), name)),
  );
}

const PROTECTIONS: Protection[] = [
  { rule: OWN_SETTINGS, what: "Readback's settings", inProject: [SETTINGS_FILE] },
  {
    rule: OWN_SETTINGS,
    what: "Readback's records",
    inProject: [],
    elsewhere: ({ stateHome }) => [stateHome],
    except: ({ stateHome, env }) => new RegExp(`^${workFolders(stateHome, env.READBACK_RUN)}(/|$)`),
  },
  {
    rule: OWN_SETTINGS,
    what: "an agent's hook settings",
    inProject: AGENT_HOOK_FILES,
    elsewhere: userHookFiles,
  },
  { rule: 'guard/git-hooks', what: "git's hooks", inProject: ['.git/hooks', '.husky', '.githooks'] },
];

/** The paths that a write's words name. */
function spelled({ target, sources = [], cwd = '/' }: Write): string[] {
  return [target, ...sources.map((source) => landingOf(source, target))].map(({ text }) => resolve(cwd, text));
}

/** The paths that it would really change, both as named and with links followed. */
function reached(write: Write): string[] {
  const { target, cwd, removes } = write;
  const isVague = target.isUnknown && !target.listedBy && !target.pattern.startsWith('*');
  const paths = [...(pathsOf(target, cwd) ?? []), ...(isVague && !removes ? spelled(write).slice(0, 1) : [])];
  if (removes) return paths.filter(existsSync);
  const landed = landingsOf(write, paths).map(({ place }) => place);
  return [...landed, ...landed.map(realPlaceOf)];
}

function writeHazard(
  terms: Omit<Hazard, 'measure'>,
  says: (paths: string[]) => string,
  context: GuardContext,
  find: () => string[],
): Hazard {
  return hazard(terms, async () => {
    const paths = [...new Set(find())].sort();
    if (paths.length === 0) return undefined;
    const states = [];
    for (const path of paths) states.push(await stateOfPath(path));
    const isRead = !states.includes(null);
    return {
      says: says(paths),
      details: paths.map((path) => shown(path, context.root)),
      state: isRead ? fingerprint(paths, states) : null,
      unmeasured: isRead ? undefined : 'Readback cannot read what is there now, or it is too large.',
      about: aboutPaths(paths),
    };
  });
}

function protect(
  { rule, what, inProject, elsewhere, except }: Protection,
  writes: Write[],
  context: GuardContext,
): Hazard[] {
  const fixed = [
    ...(elsewhere?.(context) ?? []),
    ...inProject.flatMap((name) => (context.root ? join(context.root, name) : [])),
  ];
  const free = except?.(context);
  const isNamed = (path: string): boolean =>
    fixed.some((place) => isInside(path.toLowerCase(), place.toLowerCase())) ||
    inProject.some((name) => `${path.toLowerCase()}/`.includes(`/${name}/`));
  const mayReach = (write: Write): boolean => {
    if (write.target.listedBy && looksDisposable(write.target, write.cwd, context)) return false;
    const [path = ''] = spelled(write);
    const above = write.target.listedBy ? (write.cwd ?? '/') : path.replace(/\/[^/]*[*?[$].*/, '');
    const spreads = write.removes || write.target.isGlob || write.target.listedBy || write.sources;
    const isHolder = inProject.some((name) => dirname(name) !== '.' && above.endsWith(`/${dirname(name)}`));
    return !!spreads && (isHolder || fixed.some((place) => isInside(place, above || '/')));
  };
  const isRoutine = !writes.some((write) => spelled(write).some((path) => isNamed(path) && !free?.test(path)));
  const near = writes.filter((write) => spelled(write).some(isNamed) || mayReach(write));
  if (near.length === 0) return [];
  const kept = (): string[] =>
    [context.root, context.env.HOME].flatMap((folder) => (folder ? realPlaceOf(folder) : []));
  const touched = (path: string, removes?: boolean): string[] => {
    const root = worktreeAround(path.replace(/\/\.git(\/.*)?$/, ''));
    const isOther = root && root !== path && !isScratch(root, kept(), context);
    const named = [...fixed, ...(isOther ? inProject.map((name) => join(root, name)) : [])];
    const places = [...new Set([...named, ...named.map(realPlaceOf)])];
    const inside = removes ? places.filter((place) => isInside(place, path) && existsSync(place)) : [];
    // A file that is yet to be made has no stored name to go by.
    const fold = (text: string): string => (ignoresCase(path) ? text.toLowerCase() : text);
    const found = inside.length === 0 && places.some((place) => isInside(fold(path), fold(place))) ? [path] : inside;
    // Git puts samples in every repository.
    const files = found.flatMap((each) => (each.endsWith('.git/hooks') ? entriesUnder(each, holdsWork) : each));
    return files.filter((file) => !file.endsWith('.sample') && !free?.test(file));
  };
  const find = (): string[] => near.flatMap((write) => reached(write).flatMap((path) => touched(path, write.removes)));
  return [writeHazard({ rule, may: `change ${what}`, isRoutine }, () => `changes ${what}`, context, find)];
}

/** Every write is measured, since a link or a folder can lead into a zone. */
function protectRedZones(writes: Write[], context: GuardContext): Hazard[] {
  const { root, redZones } = context;
  if (!root || redZones.length === 0) return [];
  const zoneOf = patternFinder(redZones);
  const isRed = (path: string, top: string): boolean => isInside(path, top) && !!zoneOf(relative(top, path));
  const isRoutine = !writes.some((write) => spelled(write).some((path) => isRed(path, root)));
  const find = (): string[] => {
    const top = realPlaceOf(root);
    const contents = (path: string): string[] => {
      const folder = isInside(top, path) ? top : path;
      return isInside(folder, top) && (folder === top || holdsWork(folder)) ? entriesUnder(folder, holdsWork) : [];
    };
    return writes
      .flatMap((write) => reached(write).flatMap((path) => (write.removes ? [path, ...contents(path)] : path)))
      .filter((path) => isRed(path, top) && !isFolder(path));
  };
  const says = (paths: string[]): string => `changes ${count(paths.length, 'file')} in a red zone`;
  return [writeHazard({ rule: 'guard/red-zone', may: 'change a file in a red zone', isRoutine }, says, context, find)];
}

export function writeHazards(writes: Write[], context: GuardContext): Hazard[] {
  if (writes.length === 0) return [];
  return [
    ...PROTECTIONS.flatMap((protection) => protect(protection, writes, context)),
    ...protectRedZones(writes, context),
  ];
}
