import {
  appendFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { HookEvent } from '../../agents/payload.ts';
import type { ClaimKind } from '../../core/claim.ts';
import { readJsonFile, unlessUnwritable, writeJsonFile } from '../../platform/json-file.ts';
import { namedFiles } from './named-files.ts';

export interface ToolUse
  extends Pick<HookEvent, 'moment' | 'cwd' | 'toolId' | 'paths' | 'folders' | 'movesWork' | 'goesOn'> {
  time: number;
  /** The paths that a person's approval of this call was about. */
  approvedPaths?: string[];
  unpacksWork?: boolean;
  /** The files that it names, each with the time of its last change before the call. */
  named?: Record<string, number>;
}

/** A file that held work which no commit has when a turn began. */
export interface KeptFile {
  path: string;
  /** Times in milliseconds. */
  born: number;
  changed: number;
  /** The id of its committed content, if it has any. */
  committed?: string;
  /** The name of its copy. Credentials and ignored databases get none. */
  copy?: string;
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
  baseline?: { root: string; tree: string; oldMoves: number; stashes: string[]; kept?: KeptFile[] };
  refusals: number;
  /** The ids of the findings that were refused. */
  refused: string[];
  /** Refused claims, which stand until they are borne out or taken back. */
  claims: { kind: ClaimKind; quote: string }[];
  /** The length of what the agent had said at its last stop. */
  saidSoFar: number;
  /** Fingerprints of the words in each of the person's prompts. */
  prompted?: string[];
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
const [TOOLS, PAST_TOOLS] = ['.tools.v1.jsonl', '.past-tools.v1.jsonl'];
const MOST_PAST_TOOLS = 1000;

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
  return lines.slice(0, -1).flatMap((line) => {
    try {
      return JSON.parse(line);
    } catch {
      // A full disk cuts a record short.
      return [];
    }
  });
}

/** What Readback remembers of one conversation with an agent. */
export class Conversation {
  readonly #memoryFile: string;
  readonly #stem: string;
  readonly #toolsFile: string;
  readonly #offersFile: string;
  readonly #breakFile: string;

  constructor(home: string, speaker: Pick<HookEvent, 'agent' | 'session'>) {
    const stem = stemOf(home, speaker);
    this.#memoryFile = `${stem}.json`;
    this.#stem = stem;
    this.#toolsFile = stem + TOOLS;
    this.#offersFile = `${stem}.offers.v1.jsonl`;
    this.#breakFile = `${stem}.break.json`;
  }

  recordTool(event: HookEvent, approvedPaths?: string[]): void {
    const { moment, cwd, toolId, paths, folders, movesWork, unpacksWork, goesOn } = event;
    const named = moment === 'before-tool' ? namedFiles(event) : undefined;
    const use = { moment, cwd, toolId, paths, folders, movesWork, unpacksWork, goesOn, approvedPaths, named };
    unlessUnwritable(() => appendRecord<ToolUse>(this.#toolsFile, { ...use, time: Date.now() }));
  }

  /** Those of earlier turns. */
  pastTools(): ToolUse[] {
    return readRecords(this.#stem + PAST_TOOLS);
  }

  tools(): ToolUse[] {
    return readRecords(this.#toolsFile);
  }

  /** What the tools of each other conversation have done since a time. */
  othersToolsSince(time: number): ToolUse[][] {
    const folder = dirname(this.#stem);
    return (existsSync(folder) ? readdirSync(folder) : [])
      .map((name) => join(folder, name))
      .filter((path) => [TOOLS, PAST_TOOLS].some((end) => path.endsWith(end) && path !== this.#stem + end))
      .filter((path) => (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0) >= time)
      .map((path) => {
        const uses = readRecords<ToolUse>(path);
        // The one before may be the start of a call that was under way.
        const first = uses.findIndex((use) => use.time >= time);
        return first < 0 ? [] : uses.slice(uses[first]?.moment === 'after-tool' ? Math.max(0, first - 1) : first);
      });
  }

  offer(offer: Offer): void {
    appendRecord(this.#offersFile, offer);
  }

  /** What was offered since they were last taken. */
  offers(): Offer[] {
    return readRecords(this.#offersFile);
  }

  takeOffers(): Offer[] {
    const offers = this.offers();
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
    const tools = this.tools();
    if (tools.length === 0) return;
    // Another conversation's turn may have begun before these, and must not take them for its own.
    const past = [...this.pastTools(), ...tools].slice(-MOST_PAST_TOOLS);
    writeFileSync(this.#stem + PAST_TOOLS, past.map((use) => `${JSON.stringify(use)}\n`).join(''));
    rmSync(this.#toolsFile, { force: true });
  }

  get isNew(): boolean {
    return !existsSync(this.#memoryFile);
  }

  /** Removes the conversations that have long been idle. */
  sweep(): void {
    const folder = dirname(this.#memoryFile);
    if (!existsSync(folder)) return;
    for (const path of readdirSync(folder).map((name) => join(folder, name))) {
      const lastUse = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - lastUse > IDLE_MS) rmSync(path, { force: true });
    }
  }
}
