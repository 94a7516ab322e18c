import { existsSync, readdirSync, rmSync, statSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import type { HookEvent } from '../../agents/payload.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { stemOf } from '../../services/conversations/conversation.ts';
import type { Judged, Work } from './work.ts';

// The hook's fast path loads this file, so it starts nothing and imports little.

const KEPT_MS = 14 * 24 * 3600 * 1000;

export interface Ending {
  version: 1;
  judged?: Judged;
  fault?: string;
  /** A later conversation has told the person. */
  isPassedOn?: boolean;
}

/** Holds a worktree's checks, and the lock that lets one run at a time. */
export const checksFolder = (home: string, root: string): string =>
  join(home, 'checks', root.replace(/\W/g, '-').slice(-200));

/** A check in a process of its own, from its start until its result has been told or a later check covers it. */
export class OpenCheck {
  readonly path: string;
  /** It was started by another conversation. */
  readonly isInherited: boolean;

  constructor(path: string, isInherited: boolean = false) {
    this.path = path;
    this.isInherited = isInherited;
  }

  get isOpen(): boolean {
    return existsSync(`${this.path}.work.json`);
  }

  get hasEnded(): boolean {
    return existsSync(`${this.path}.end.json`);
  }

  started(): { work?: Work; pid: number; since: number } {
    return readJsonFile(`${this.path}.work.json`, { version: 1, pid: 0, since: 0 });
  }

  start(work: Work, pid: number, since: number): void {
    writeJsonFile(`${this.path}.work.json`, { version: 1, work, pid, since });
  }

  ending(): Ending {
    return readJsonFile<Ending>(`${this.path}.end.json`, { version: 1 });
  }

  end(ending: Ending): void {
    if (this.isOpen) writeJsonFile(`${this.path}.end.json`, ending);
  }

  /** Of hooks that fire side by side, one gets it. */
  takeEnding(): Ending | undefined {
    const ending = this.ending();
    try {
      unlinkSync(`${this.path}.end.json`);
      return ending;
    } catch {
      return undefined;
    }
  }

  close(): void {
    for (const part of ['work', 'end']) rmSync(`${this.path}.${part}.json`, { force: true });
  }
}

/** The checks whose results a conversation waits for. */
export class OpenChecks {
  readonly #home: string;
  readonly #file: string;

  constructor(home: string, speaker: Pick<HookEvent, 'agent' | 'session'>) {
    this.#home = home;
    this.#file = `${stemOf(home, speaker)}.checks.json`;
  }

  all(): OpenCheck[] {
    if (!existsSync(this.#file)) return [];
    const { checks } = readJsonFile(this.#file, { version: 1, checks: [] as OpenCheck[] });
    return checks.map(({ path, isInherited }) => new OpenCheck(path, isInherited)).filter(({ isOpen }) => isOpen);
  }

  add(check: OpenCheck): void {
    this.#store([...this.all(), check]);
  }

  remove(check: OpenCheck): void {
    if (!check.isInherited) check.close();
    this.#store(this.all().filter(({ path }) => path !== check.path));
  }

  /** A new conversation hears what earlier ones left open in its worktree. */
  inherit(root: string): void {
    const folder = checksFolder(this.#home, root);
    const known = new Set(this.all().map(({ path }) => path));
    for (const name of existsSync(folder) ? readdirSync(folder) : []) {
      const check = new OpenCheck(join(folder, name.replace(/\.work\.json$/, '')), true);
      const age = Date.now() - (statSync(join(folder, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (!check.isOpen || known.has(check.path)) continue;
      if (age > KEPT_MS) check.close();
      else if (check.started().work?.root === root && !check.ending().isPassedOn) this.add(check);
    }
  }

  #store(checks: OpenCheck[]): void {
    if (checks.length > 0) writeJsonFile(this.#file, { version: 1, checks });
    else rmSync(this.#file, { force: true });
  }
}
