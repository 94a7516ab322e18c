import { askGit } from '../../platform/git/git.ts';
import { type ObjectStore, withObjects } from '../../platform/git/objects.ts';
import { toContent } from '../../platform/git/tree.ts';
import type { Journal } from '../../services/journal/journal.ts';
import type { Project } from '../../services/project.ts';
import { settingsLoosened } from '../../services/settings/loosening.ts';
import { parseSettings } from '../../services/settings/schema.ts';
import { defaultSettings, SETTINGS_FILE, type Settings } from '../../services/settings/settings.ts';
import { dayOf } from './series.ts';
import type { Loosening } from './signs.ts';

const MOST_STEPS = 500;

/** Undefined for a version that is not valid, which was never in force. */
async function settingsAt(objects: ObjectStore, commit: string): Promise<Settings | undefined> {
  const object = await objects.read(`${commit}:${SETTINGS_FILE}`);
  if (!object) return defaultSettings;
  try {
    return parseSettings(toContent(object.bytes).text ?? '\0', SETTINGS_FILE);
  } catch {
    return undefined;
  }
}

async function committed({ repository }: Project, since: string): Promise<Loosening[]> {
  const flags = [
    '--first-parent',
    '--no-show-signature',
    `--since=${since}T00:00Z`,
    `--max-count=${MOST_STEPS}`,
    '--reverse',
  ];
  const log = await askGit(repository.root, ['log', ...flags, '--format=%H %ct %P', 'HEAD', '--', SETTINGS_FILE]);
  if (!log) return [];
  const steps: Loosening[] = [];
  return withObjects(repository, async (objects) => {
    let before: Settings | undefined;
    for (const [index, [commit = '', seconds, parent]] of log
      .split('\n')
      .map((line) => line.split(' '))
      .entries()) {
      // The first settings of a project loosen nothing: they are where it starts.
      if (index === 0 && parent && (await objects.read(`${parent}:${SETTINGS_FILE}`)))
        before = await settingsAt(objects, parent);
      const after = await settingsAt(objects, commit);
      // A new seat needs a person's eye when it is added, but it is no lower bar.
      const said =
        before && after ? settingsLoosened({ ...before, seats: { ...after.seats, ...before.seats } }, after) : [];
      steps.push(...said.map((says) => ({ day: dayOf(Number(seconds) * 1000), says, commit })));
      before = after ?? before;
    }
    return steps;
  });
}

/** From the history of the settings, and from the journal for jobs that git does not see. Oldest first. */
export async function looseningsSince(
  journal: Journal,
  project: Project | undefined,
  since: string,
): Promise<Loosening[]> {
  const inGit = project ? await committed(project, since) : [];
  const recorded = journal
    .find({ kind: 'job', limit: MOST_STEPS })
    .filter(({ time }) => time >= since)
    .reverse()
    .flatMap(({ time, body }) => body.loosened.map((says) => ({ day: time.slice(0, 10), says })))
    .filter(({ says }) => !inGit.some((step) => step.says === says));
  return [...inGit, ...recorded].sort((a, b) => a.day.localeCompare(b.day));
}
