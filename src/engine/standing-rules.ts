import { settingsCheck } from '../checks/settings/index.ts';
import type { ChangedFile } from '../core/change.ts';
import type { Finding } from '../core/finding.ts';
import type { Project } from '../services/project.ts';
import type { Settings } from '../services/settings/settings.ts';
import type { OpenChange } from './open-change.ts';
import { withOpenChange } from './open-change.ts';

/** How the settings file differs from the base's. */
export interface SettingsEdit {
  file: ChangedFile;
  textBefore?: string;
  textAfter?: string;
  /** Its approval puts the edit into force. */
  finding: Finding;
  isApproved: boolean;
}

export async function settingsEditIn({ taken, reader, rules }: OpenChange): Promise<SettingsEdit | undefined> {
  const edit = rules.rulesEdits.find(({ kind }) => kind === 'settings');
  const outcome = edit && (await settingsCheck.run({ change: taken.change, reader, ...rules, rulesEdits: [edit] }));
  const finding = outcome && 'findings' in outcome ? outcome.findings[0] : undefined;
  if (!edit || !finding) return undefined;
  const { file } = edit;
  const [textBefore, textAfter] = await Promise.all([file.before, file.after].map((version) => reader.text(version)));
  return { file, textBefore, textAfter, finding, isApproved: edit.isApproved === true };
}

/** The settings in force. Without `mayBeEmpty`, those that `verify` would go by when it judges the last commit. */
export function standingRules(
  project: Project,
  mayBeEmpty: boolean = true,
): Promise<{ settings: Settings; edit?: SettingsEdit }> {
  return withOpenChange(
    project,
    async (opened) => ({ settings: opened.settings, edit: await settingsEditIn(opened) }),
    { mayBeEmpty },
  );
}
