import { contractKeys } from './keys/contract.ts';
import { settingsKeys } from './keys/settings.ts';
import type { Contract, Settings } from './settings.ts';

/** What the new settings give up. */
export const settingsLoosened = (before: Settings, after: Settings): string[] => settingsKeys.loosened(before, after);

export const contractLoosened = (before: Contract, after: Contract | undefined): string[] =>
  after ? contractKeys.loosened(before, after) : ['there is no contract'];
