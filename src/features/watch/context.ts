import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import { machineState, repositoryState, stateHome } from '../../platform/state.ts';
import { secretsOf } from '../../services/alerts/senders/index.ts';
import { Journal } from '../../services/journal/journal.ts';
import type { ProjectOptions } from '../../services/project.ts';
import { defaultSettings } from '../../services/settings/settings.ts';
import { type JobSettings, readJobSettings } from './settings.ts';

export interface JobContext {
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
export async function withJobContext<T>(
  options: ProjectOptions,
  work: (context: JobContext) => Promise<T>,
): Promise<T> {
  if (!statSync(options.cwd ?? '.', { throwIfNoEntry: false })?.isDirectory())
    throw new ReadbackError(`${options.cwd} is not a folder. Give -C the folder that the job runs in.`);
  const cwd = realpathSync(options.cwd ?? '.');
  const home = stateHome(options.home);
  const repository = repositoryAbove(cwd);
  const found = await readJobSettings([cwd, repository?.root ?? cwd], home);
  const context = { cwd, folder: cwd, settings: defaultSettings, ...found };
  const masker = new Masker(process.env, cwd, context.folder);
  for (const secret of secretsOf(context.settings.notify)) masker.remember(secret);
  const journal = new Journal(repository ? repositoryState(home, repository.commonFolder) : machineState(home));
  try {
    return await work({ ...context, journal, masker });
  } finally {
    journal.close();
  }
}
