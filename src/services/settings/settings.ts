import type { contractKeys, criterion } from './keys/contract.ts';
import type { commands, pattern } from './keys/guard.ts';
import { GATE_WAIT_SECONDS, settingsKeys } from './keys/settings.ts';

export const SETTINGS_FILE = 'readback.yaml';

export type Settings = typeof settingsKeys.default;
export type ApprovalSettings = Settings['approvals'];
export type GuardSettings = typeof commands.default;
export type GuardPattern = typeof pattern.default;

export const defaultSettings: Settings = settingsKeys.default;

/** `text` is as written, but for its line ends. */
export type Contract = typeof contractKeys.default & { text: string };
export type Criterion = typeof criterion.default;
export type Initiative = Contract['initiative'];

export function gateWait({ gate }: Pick<Settings, 'gate'>): number {
  return gate.waitSeconds ?? (gate.witness ? gate.budgetSeconds : GATE_WAIT_SECONDS);
}

/** The settings that an older Readback stored with a run have none. */
export function openPorts({ sandbox }: Pick<Settings, 'sandbox'>): number[] {
  return sandbox === false ? [] : (sandbox.ports ?? []);
}
