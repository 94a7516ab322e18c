import { existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import type { Repository } from '../../../platform/git/repository.ts';
import type { Stage } from '../../../tools/results/runner.ts';
import type { Settings } from '../../settings/settings.ts';
import type { Carried } from '../ignored-files.ts';
import type { Slot } from '../slot.ts';

export interface PlaceOptions {
  repository: Repository;
  head: string | null;
  stateHome: string;
  settings: Pick<Settings, 'sandbox' | 'install' | 'timeoutSeconds'>;
  fresh: boolean;
  /** For code that a model wrote. */
  isSealed?: boolean;
  carried: Carried[];
  readable?: readonly string[];
  env: Record<string, string>;
}

/** Where commands run: a plain copy, or a copy in one kind of sandbox. */
export interface Place {
  /** As the report calls it. */
  readonly name: string;
  readonly whyNoSandbox?: string;
  /** The copy as commands see it. */
  readonly root: string;
  /** With the network closed, `localhost` is not this machine. */
  readonly hasOwnLoopback?: boolean;
  /** Gives a new checkout its git folder and ignored files, less `without`, and forgets what the last run wrote. */
  furnish(without: readonly string[]): void;
  /** Adds what this place needs to a command's environment. */
  fit?(stage: Stage): void;
  /** Saves later runs from downloading again what this install command does. */
  keepDownloadsOf?(command: string): void;
  enclose(argv: string[], stage: Stage): string[];
}

/** The folders beside the copy in which a sandbox lets writes last. Missing ones are made. */
export function writableFolders({ settings, repository }: PlaceOptions, { scratch, cache }: Slot): string[] {
  const listed = (settings.sandbox ? settings.sandbox.writable : []).map((path) =>
    resolve(repository.root, path.replace(/^~(?=\/|$)/, homedir())),
  );
  const folders = [scratch, cache, ...listed];
  for (const path of folders) if (!existsSync(path)) mkdirSync(path, { recursive: true });
  return folders;
}
