import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { type HookFacts, userFolderOf } from '../hook-events.ts';
import type { FileEdit } from './text-file.ts';

/** A project's hooks apply in that working tree, and a user's everywhere. */
export type Scope = 'project' | 'user';

/** One of Readback's entries, as found in an agent's settings. */
export interface InstalledHook {
  file: string;
  event: string;
  groupIndex: number;
  index: number;
  matcher?: string;
  command: string;
  timeout?: number;
}

export interface Obstacle {
  what: string;
  next: string;
}

export interface Permission {
  trust: 'trusted' | 'untrusted' | 'not-needed' | 'unknown';
  /** Why, unless it is trusted or needs no trust. */
  doubt?: Obstacle;
  switchedOff?: Obstacle;
}

/** A file that holds hooks, as text. */
export interface Hooks {
  readonly text: string;
  readonly isEmpty: boolean;
  ownHooks(): InstalledHook[];
  install(command: string): void;
  uninstall(): void;
}

export interface OwnFileFormat {
  textFor(command: string): string;
  /** Undefined if the file is not Readback's. */
  commandIn(text: string): string | undefined;
}

/** How one agent is set up. `root` is the top of the working tree, and is absent outside a repository. */
export interface AgentSetup extends HookFacts {
  title: string;
  program: string;
  allowsComments: boolean;
  allowsByteOrderMark: boolean;
  /** Matches the tools that can change files or run commands. */
  toolMatcher: string;
  /** What an earlier release installed: it lacks these events, and has this matcher. Such hooks still work. */
  formerly?: { lacks: string[]; toolMatcher: string };
  /** How many of its units of time make a second. */
  unitsPerSecond: number;
  /** What its own screens call the hook, in place of the command. */
  hookName?: string;
  trustStep?: string;
  userFile(): string;
  /** Relative to the root. New hooks go into the first. An agent with none has its hooks in the home folder. */
  projectFiles: readonly string[];
  /** Set where the hooks are a file of their own, and no entries in the agent's settings. */
  ownFile?: OwnFileFormat;
  /** What else must change when that file comes or goes, such as a manifest. Empty if all is as it should be. */
  companionEdits?(file: string, isRemoval: boolean): FileEdit[];
  /** The project file that it reads from the main checkout too, when it works in a linked worktree. */
  sharedWithWorktrees?: string;
  /** Whether Readback's plugin is switched on here, which brings the hooks along. */
  hasPlugin?(root: string | undefined): boolean;
  /** The event and the further keys of a hook that waits in the background, and wakes the agent when it ends. */
  waker?: { event: string; keys: object };
  /** Among the arguments of a process that runs the hooks of all its terminals. */
  sharedServerWord?: string;
  /** Where it looks for skills, from the root and in the home folder. */
  skillFolders?: { project?: string; user(): string };
  /** Whether the agent would lose track of this file's other hooks if they moved. */
  goesByPosition?(file: string): boolean;
  /** Whether the agent will run these hooks. Throws if its settings cannot be read. */
  permission(hooks: readonly InstalledHook[], root: string | undefined): Permission;
}

export function inUserFolder(agent: HookFacts, name: string): string {
  return resolve(userFolderOf(agent, process.env, homedir()), name);
}
