import { join } from 'node:path';
import { AGENT_HOOK_FILES } from '../../agents/list.ts';
import type { WorkEvent } from '../../agents/worker/work.ts';
import type { Refusal } from '../../platform/git/commits.ts';
import type { Project } from '../../services/project.ts';
import { parseContract, parseSettings } from '../../services/settings/schema.ts';
import { type Contract, SETTINGS_FILE, type Settings } from '../../services/settings/settings.ts';
import { approvedPaths } from './protocol/protocol.ts';
import type { RunSpec, RunState } from './protocol/run.ts';

export type LiveEvent = WorkEvent | { kind: 'step' | 'outside'; text: string };

/** The branch that a run merges into. */
export interface Branch {
  tip(): Promise<string | undefined>;
  /** Moves it on to a child of `tip`. */
  advance(tip: string, commit: string): Promise<Refusal | undefined>;
  whenRefused: string;
}

/** Where a step runs. All else that it needs is in the run's spec and state, which are plain JSON. */
export interface StepContext {
  project: Project;
  signal?: AbortSignal;
  onLive(event: LiveEvent): void;
  /** In place of the local one. */
  branch?: Branch;
}

export const runFolder = ({ stateHome }: Pick<Project, 'stateHome'>, id: string): string => join(stateHome, 'work', id);
export const worktreeOf = (project: Project, id: string): string => join(runFolder(project, id), 'tree');
/** It keeps a run's work from git's garbage collection, and on no branch. */
export const runRef = (id: string): string => `refs/readback/runs/${id}`;

/** The pinned rules. What judges the work is red, and a proposal that was approved is green. */
export function rulesOf(spec: RunSpec, state?: RunState): { settings: Settings; contract: Contract } {
  const settings = parseSettings(spec.settings, SETTINGS_FILE);
  const given = parseContract(spec.contract.text, 'The contract');
  const agreed = (state ? approvedPaths(state) : []).filter((path) => !path.startsWith('!'));
  const yellow = [...settings.zones.yellow, ...given.zones.yellow];
  const own = [SETTINGS_FILE, spec.contract.path ?? [], AGENT_HOOK_FILES].flat();
  return {
    settings: { ...settings, zones: { yellow: [], red: [] } },
    contract: {
      ...given,
      allow: given.allow && [...given.allow, ...agreed],
      zones: {
        red: [...settings.zones.red, ...given.zones.red, ...own],
        yellow: yellow.length > 0 ? [...yellow, ...agreed.map((path) => `!${path}`)] : [],
      },
    },
  };
}

export const sandboxOptionsOf = ({ fresh, contract: { folder } }: RunSpec): { fresh: boolean; readable: string[] } => ({
  fresh,
  readable: folder ? [folder] : [],
});
