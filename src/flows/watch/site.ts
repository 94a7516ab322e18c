import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { toContent } from '../../adapters/git/tree.ts';
import { Journal } from '../../adapters/journal/journal.ts';
import { repositoryState, stateHome } from '../../adapters/state.ts';
import { ReadbackError } from '../../core/errors.ts';
import { defaultSettings, SETTINGS_FILE, type Settings } from '../../core/settings.ts';
import { withJournal } from '../place.ts';
import type { ProjectOptions } from '../project.ts';

export interface Site {
  journal: Journal;
  settings: Settings;
  cwd: string;
  /** Where the settings are. Their paths and commands start from there. */
  folder: string;
}

/** Cron's PATH may have no git. A job must keep its journal all the same, or its runs would seem to be missing. */
function repositoryAbove(folder: string): { root: string; commonFolder: string } | undefined {
  const mark = join(folder, '.git');
  const isLink = statSync(mark, { throwIfNoEntry: false })?.isFile();
  const gitFolder = isLink ? resolve(folder, readFileSync(mark, 'utf8').replace('gitdir:', '').trim()) : mark;
  if (!existsSync(join(gitFolder, 'HEAD')))
    return folder === dirname(folder) ? undefined : repositoryAbove(dirname(folder));
  const pointer = join(gitFolder, 'commondir');
  const common = existsSync(pointer) ? readFileSync(pointer, 'utf8').trim() : '.';
  return { root: folder, commonFolder: realpathSync(resolve(gitFolder, common)) };
}

/** From the disk, since a job's folder need not have a base commit. The journal records what an edit loosens. */
async function readSettings(folders: string[]): Promise<Pick<Site, 'settings' | 'folder'> | undefined> {
  const folder = folders.find((each) => existsSync(join(each, SETTINGS_FILE)));
  if (folder === undefined) return undefined;
  const { text, unread } = toContent(readFileSync(join(folder, SETTINGS_FILE)));
  if (text === undefined)
    throw new ReadbackError(`${SETTINGS_FILE} cannot be read: it is ${unread}. Save it as a plain UTF-8 file.`);
  return { folder, settings: (await import('../../core/settings-schema.ts')).parseSettings(text, SETTINGS_FILE) };
}

export async function withSite<T>(options: ProjectOptions, work: (site: Site) => Promise<T>): Promise<T> {
  if (!statSync(options.cwd ?? '.', { throwIfNoEntry: false })?.isDirectory())
    throw new ReadbackError(`${options.cwd} is not a folder. Give -C the folder that the job runs in.`);
  const cwd = realpathSync(options.cwd ?? '.');
  const repository = repositoryAbove(cwd);
  const found = await readSettings([cwd, repository?.root ?? cwd]);
  const site = { cwd, folder: cwd, settings: defaultSettings, ...found };
  if (!repository) return withJournal(options, (journal) => work({ ...site, journal: journal() }));
  const journal = new Journal(repositoryState(stateHome(options.home), repository.commonFolder));
  try {
    return await work({ ...site, journal });
  } finally {
    journal.close();
  }
}
