import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { HookEvent } from '../../agents/payload.ts';
import type { ClaimKind } from '../../core/claim.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';

export interface ToolUse
  extends Pick<HookEvent, 'moment' | 'cwd' | 'toolId' | 'paths' | 'folders' | 'movesWork' | 'goesOn'> {
  time: number;
  /** The paths that a person's approval of this call was about. */
  approvedPaths?: string[];
}

/** A code that the person has been asked to read back, and a folder whose journal holds its request. */
export interface Offer {
  code: string;
  folder: string;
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

/** What the names of a conversation's files start with. */
export function stemOf(home: string, { agent, session }: Pick<HookEvent, 'agent' | 'session'>): string {
  return join(home, 'conversations', `${agent}-${session.replace(/[^\w-]/g, '_').slice(0, 100)}`);
}

/** One write, since tools run side by side and this is on the path of every one. */
function appendRecord<T>(file: string, record: T): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  appendFileSync(file, `${JSON.stringify(record)}\n`);
}

function readRecords<T>(file: string): T[] {
  const lines = existsSync(file) ? readFileSync(file, 'utf8').split('\n') : [];
  return lines.slice(0, -1).map((line) => JSON.parse(line));
}

/** What Readback remembers of one conversation with an agent. */
export class Conversation {
  readonly #memoryFile: string;
  readonly #toolsFile: string;
  readonly #offersFile: string;
  readonly #breakFile: string;

  constructor(home: string, speaker: Pick<HookEvent, 'agent' | 'session'>) {
    const stem = stemOf(home, speaker);
    this.#memoryFile = `${stem}.json`;
    this.#toolsFile = `${stem}.tools.v1.jsonl`;
    this.#offersFile = `${stem}.offers.v1.jsonl`;
    this.#breakFile = `${stem}.break.json`;
  }

  recordTool({ moment, cwd, toolId, paths, folders, movesWork, goesOn }: HookEvent, approvedPaths?: string[]): void {
    const use = { moment, cwd, toolId, paths, folders, movesWork, goesOn, approvedPaths, time: Date.now() };
    appendRecord<ToolUse>(this.#toolsFile, use);
  }

  tools(): ToolUse[] {
    return readRecords(this.#toolsFile);
  }

  offer(offer: Offer): void {
    appendRecord(this.#offersFile, offer);
  }

  /** What was offered since the last call. */
  takeOffers(): Offer[] {
    const offers = readRecords<Offer>(this.#offersFile);
    rmSync(this.#offersFile, { force: true });
    return offers;
  }

  /** The agent has lost what was said so far. */
  markBreak(): void {
    writeJsonFile(this.#breakFile, { version: 1, time: Date.now() });
    this.takeOffers();
  }

  hasBrokenSince(time: number): boolean {
    return readJsonFile(this.#breakFile, { version: 1, time: 0 }).time >= time;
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
