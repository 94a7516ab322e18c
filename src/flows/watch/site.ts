import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { Journal } from '../../adapters/journal/journal.ts';
import { secretsOf } from '../../adapters/notify/index.ts';
import { Masker } from '../../adapters/secrets/masker.ts';
import { machineState, repositoryState, stateHome } from '../../adapters/state.ts';
import { ReadbackError } from '../../core/errors.ts';
import { defaultSettings } from '../../core/settings.ts';
import type { ProjectOptions } from '../project.ts';
import { type JobSettings, readJobSettings } from './settings.ts';

export interface Site {
  journal: Journal;
  settings: JobSettings;
  /** It knows the targets' secrets too, whatever their variables are called. */
  masker: Masker;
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

/** Opens the same journal as `withJournal` does, without starting git. */
export async function withSite<T>(options: ProjectOptions, work: (site: Site) => Promise<T>): Promise<T> {
  if (!statSync(options.cwd ?? '.', { throwIfNoEntry: false })?.isDirectory())
    throw new ReadbackError(`${options.cwd} is not a folder. Give -C the folder that the job runs in.`);
  const cwd = realpathSync(options.cwd ?? '.');
  const home = stateHome(options.home);
  const repository = repositoryAbove(cwd);
  const found = await readJobSettings([cwd, repository?.root ?? cwd], home);
  const site = { cwd, folder: cwd, settings: defaultSettings, ...found };
  const masker = new Masker(process.env);
  for (const secret of secretsOf(site.settings.notify)) masker.remember(secret);
  const journal = new Journal(repository ? repositoryState(home, repository.commonFolder) : machineState(home));
  try {
    return await work({ ...site, journal, masker });
  } finally {
    journal.close();
  }
}
