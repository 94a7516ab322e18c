import { ChangeReader } from '../adapters/change-reader.ts';
import { ObjectStore } from '../adapters/git/objects.ts';
import { WorkingTree } from '../adapters/git/snapshot.ts';
import { settingsCheck } from '../checks/settings.ts';
import type { ChangedFile } from '../core/change.ts';
import type { Finding } from '../core/finding.ts';
import type { Settings } from '../core/settings.ts';

import type { Project } from './project.ts';
import { readRules } from './rules.ts';
import { takeChange } from './take-change.ts';

/** How the settings file differs from the base's. */
export interface SettingsEdit {
  file: ChangedFile;
  textBefore?: string;
  textAfter?: string;
  /** Its approval puts the edit into force. */
  finding: Finding;
  isApproved: boolean;
}

/** The settings that `verify` would go by now. */
export async function standingRules(project: Project): Promise<{ settings: Settings; edit?: SettingsEdit }> {
  const objects = new ObjectStore(project.repository);
  const working = new WorkingTree(project.repository, project.stateHome);
  try {
    const { change } = await takeChange(objects, working, {});
    const reader = new ChangeReader(objects, change);
    const rules = await readRules({ project, change, reader }, '.', undefined);
    const outcome = await settingsCheck.run({ change, reader, ...rules });
    const [edit] = rules.rulesEdits;
    const finding = outcome && 'findings' in outcome ? outcome.findings[0] : undefined;
    if (!edit || !finding) return { settings: rules.settings };
    const { file } = edit;
    const [textBefore, textAfter] = await Promise.all(
      [file.before, file.after].map(async (version) => version && (await reader.content(version)).text),
    );
    return {
      settings: rules.settings,
      edit: { file, textBefore, textAfter, finding, isApproved: edit.isApproved === true },
    };
  } finally {
    working.close();
    objects.close();
  }
}
