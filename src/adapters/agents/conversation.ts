import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { ClaimKind } from '../../core/claim.ts';
import { readJsonFile, writeJsonFile } from '../json-file.ts';
import type { HookEvent } from './payload.ts';

export interface ToolUse
  extends Pick<HookEvent, 'moment' | 'cwd' | 'toolId' | 'paths' | 'folders' | 'movesWork' | 'goesOn'> {
  time: number;
}

/** From a person's prompt to the stop that Readback lets through. */
export interface OpenTurn {
  startedAt: number;
  /** The worktree as it was when the turn began. Git logs moves of HEAD by the second, and `oldMoves` share that second. */
  baseline?: { root: string; tree: string; oldMoves: number; stashes: string[] };
  refusals: number;
  /** The ids of the findings that were refused. */
  refused: string[];
  /** Refused claims, which stand until they are borne out or taken back. */
  claims: { kind: ClaimKind; quote: string }[];
  /** The length of what the agent had said at its last stop. */
  saidSoFar: number;
}

export interface Memory {
  version: 1;
  turn?: OpenTurn;
  /** The person asked for no test runs. */
  skipsTests: boolean;
  /** A tool hook has fired in this conversation, so a turn without one used no tool. */
  seesTools: boolean;
  /** The ids of findings that the agent, and the person, have been told of. */
  toldAgent: string[];
  toldPerson: string[];
}

const IDLE_MS = 30 * 24 * 3600 * 1000;

/** What Readback remembers of one conversation with an agent. */
export class Conversation {
  readonly #memoryFile: string;
  readonly #toolsFile: string;

  constructor(home: string, { agent, session }: Pick<HookEvent, 'agent' | 'session'>) {
    const stem = join(home, 'conversations', `${agent}-${session.replace(/[^\w-]/g, '_').slice(0, 100)}`);
    this.#memoryFile = `${stem}.json`;
    this.#toolsFile = `${stem}.tools.v1.jsonl`;
  }

  /** One append, since tools run side by side and this is on the path of every one. */
  recordTool({ moment, cwd, toolId, paths, folders, movesWork, goesOn }: HookEvent): void {
    const use: ToolUse = { moment, cwd, toolId, paths, folders, movesWork, goesOn, time: Date.now() };
    mkdirSync(dirname(this.#toolsFile), { recursive: true, mode: 0o700 });
    appendFileSync(this.#toolsFile, `${JSON.stringify(use)}\n`);
  }

  tools(): ToolUse[] {
    const lines = existsSync(this.#toolsFile) ? readFileSync(this.#toolsFile, 'utf8').split('\n') : [];
    return lines.slice(0, -1).map((line) => JSON.parse(line));
  }

  recall(): Memory {
    return readJsonFile<Memory>(this.#memoryFile, {
      version: 1,
      skipsTests: false,
      seesTools: false,
      toldAgent: [],
      toldPerson: [],
    });
  }

  remember(memory: Memory): void {
    writeJsonFile(this.#memoryFile, memory);
  }

  endTurn(memory: Memory): void {
    this.remember({ ...memory, turn: undefined });
    rmSync(this.#toolsFile, { force: true });
  }

  /** Removes other conversations that have long been idle, when this one is new. */
  sweep(): void {
    const folder = dirname(this.#memoryFile);
    if (existsSync(this.#memoryFile) || !existsSync(folder)) return;
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const lastUse = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - lastUse > IDLE_MS) rmSync(path, { force: true });
    }
  }
}
