import { block, type RuleIn, RuleTable, warn } from '../../core/finding.ts';

const NOT_IN_FORCE =
  'An edit counts once a person has approved it or it is part of the base, so this run went without it.';

export const SETTINGS_RULES = new RuleTable({
  'settings/loosened': block(
    'An edit to the settings gives something up. A replaced command counts, since nothing shows that the new one is as strict.',
    NOT_IN_FORCE,
  ),
  'settings/contract-loosened': block('An edit to the contract gives something up.', NOT_IN_FORCE),
  'settings/edited': warn('Any other edit to the settings.', NOT_IN_FORCE),
  'settings/contract-edited': warn('Any other edit to the contract.', NOT_IN_FORCE),
});

export type SettingsRule = RuleIn<typeof SETTINGS_RULES>;
