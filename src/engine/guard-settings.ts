import { lstatSync } from 'node:fs';
import { basename, join } from 'node:path';
import { ReadbackError } from '../core/errors.ts';
import { defaultBase, findCommit, listBranches } from '../platform/git/base.ts';
import { changedFiles } from '../platform/git/diff.ts';
import { editTree } from '../platform/git/edit-tree.ts';
import { git } from '../platform/git/git.ts';
import { type ObjectStore, withObjects } from '../platform/git/objects.ts';
import { fileVersion, GitTree } from '../platform/git/tree.ts';
import { ChangeReader } from '../services/change-reader.ts';
import type { Project } from '../services/project.ts';
import { writeHints } from '../services/settings/guard-hints.ts';
import { defaultSettings, SETTINGS_FILE, type Settings } from '../services/settings/settings.ts';
import { readSettings } from './rules-in-force.ts';

/** What cannot be read must not lock the agent out, nor open the chat that it may have closed. */
const UNREADABLE: Settings = { ...defaultSettings, approvals: { ...defaultSettings.approvals, chat: false } };

/** The settings in force and as the working tree has them. Only that one file is looked at, to be quick. */
async function bothVersions(project: Project, objects: ObjectStore): Promise<[Settings, Settings]> {
  const { repository } = project;
  const isFile = lstatSync(join(repository.root, SETTINGS_FILE), { throwIfNoEntry: false })?.isFile();
  const [head, branches, id] = await Promise.all([
    findCommit(objects, 'HEAD'),
    listBranches(objects),
    isFile ? git(repository.root, ['hash-object', '-w', SETTINGS_FILE]) : undefined,
  ]);
  // No tree is named, so that the base is the fork point even when there is no work.
  const { commit } = await defaultBase(objects, head, '', branches);
  const baseTree = commit?.tree ?? repository.emptyTree;
  const read = async (tree: string): Promise<[Settings, Settings]> => {
    const files = tree === baseTree ? [] : await changedFiles(repository, baseTree, tree);
    const change = {
      base: null,
      baseReason: '',
      baseTree,
      head: null,
      hasHistory: false,
      tree,
      contentTree: tree,
      files,
    };
    const { settings, proposed } = await readSettings({ project, change, reader: new ChangeReader(objects, change) });
    return [settings, proposed];
  };
  const onBase = await new GitTree(objects, baseTree).find(SETTINGS_FILE);
  const version = id === undefined ? undefined : fileVersion(SETTINGS_FILE, onBase?.mode ?? '100644', id);
  const tree = onBase?.id === id ? baseTree : await editTree(repository, baseTree, [{ path: SETTINGS_FILE, version }]);
  for (const candidate of [tree, baseTree]) {
    try {
      return await read(candidate);
    } catch (error) {
      if (!(error instanceof ReadbackError)) throw error;
    }
  }
  return [UNREADABLE, UNREADABLE];
}

/** An edit that guards more counts at once. One that guards less waits for its approval, as any edit does. */
function stricter(inForce: Settings, proposed: Settings): Settings {
  const [old, now] = [inForce.guard, proposed.guard];
  const ask = [...(old ? old.ask : []), ...(now ? now.ask : [])];
  return {
    ...inForce,
    guard: old ? { ...old, ask: [...new Map(ask.map((pattern) => [JSON.stringify(pattern), pattern])).values()] } : now,
    zones: {
      ...inForce.zones,
      red: [
        ...inForce.zones.red,
        ...proposed.zones.red.filter((zone) => inForce.zones.red.length === 0 || !zone.startsWith('!')),
      ],
    },
    approvals: {
      ...inForce.approvals,
      chat: inForce.approvals.chat && proposed.approvals.chat,
      expiresSeconds: Math.min(inForce.approvals.expiresSeconds, proposed.approvals.expiresSeconds),
    },
  };
}

/** The longest plain piece of a pattern's last word. Its first words may be spelt otherwise, as `bash x.sh` is. */
function telltaleOf(pattern: string): string {
  const pieces = pattern.split(/\s+/).map((word) => basename(word).match(/[\w-]+/g));
  return pieces.findLast(Boolean)?.sort((a, b) => b.length - a.length)[0] ?? '';
}

/** The settings that the guard and approvals go by, which also refreshes what the hook's fast path knows. */
export async function guardSettings(project: Project | undefined): Promise<Settings> {
  if (!project) return defaultSettings;
  return withObjects(project.repository, async (objects) => {
    const settings = stricter(...(await bothVersions(project, objects)));
    writeHints(project.stateHome, project.repository.root, {
      hasRedZones: settings.zones.red.length > 0,
      words: settings.guard ? settings.guard.ask.map(({ command }) => telltaleOf(command)) : [],
    });
    return settings;
  });
}
