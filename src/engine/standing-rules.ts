import { settingsCheck } from '../checks/settings/index.ts';
import type { ChangedFile } from '../core/change.ts';
import type { Finding } from '../core/finding.ts';
import type { Project } from '../services/project.ts';
import type { Settings } from '../services/settings/settings.ts';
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

/** The settings in force. Without `mayBeEmpty`, those that `verify` would go by when it judges the last commit. */
export function standingRules(
  project: Project,
  mayBeEmpty: boolean = true,
): Promise<{ settings: Settings; edit?: SettingsEdit }> {
  return withOpenChange(
    project,
    async ({ taken, reader, rules, settings }) => {
      const outcome = await settingsCheck.run({ change: taken.change, reader, ...rules });
      const [edit] = rules.rulesEdits;
      const finding = outcome && 'findings' in outcome ? outcome.findings[0] : undefined;
      if (!edit || !finding) return { settings };
      const { file } = edit;
      const [textBefore, textAfter] = await Promise.all(
        [file.before, file.after].map((version) => reader.text(version)),
      );
      return { settings, edit: { file, textBefore, textAfter, finding, isApproved: edit.isApproved === true } };
    },
    { mayBeEmpty },
  );
}
