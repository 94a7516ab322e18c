import { resolve } from 'node:path';
import { findTranscripts } from '../../agents/transcripts/discover.ts';
import { readTranscript } from '../../agents/transcripts/index.ts';
import { sessionIdsIn } from '../../agents/transcripts/stored.ts';
import type { CommandEvent, Edit, TranscriptEvent } from '../../agents/transcripts/transcript.ts';
import { holdMessage } from '../../checks/claims/hold.ts';
import { Ledger } from '../../checks/claims/ledger.ts';
import { masked } from '../../checks/claims/masked.ts';
import { ReadbackError } from '../../core/errors.ts';
import { wholeWords } from '../../core/words.ts';
import { openRepository } from '../../platform/git/repository.ts';
import { worktreeFolders } from '../../platform/git/state.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import type { GuardContext, Hazard } from '../guard/index.ts';
import { findHazards, mayNeedGuard, mayWrite } from '../guard/index.ts';
import type { Audit, AuditedClaim } from './result.ts';

export interface AuditOptions {
  cwd?: string;
  /** Relative to `cwd`. Without any, the past transcripts of the repository at `cwd`. */
  files?: string[];
  signal?: AbortSignal;
}

const LONGEST_COMMAND = 2000;

/** The settings and the environment of the past are unknown. */
const PAST: GuardContext = {
  env: {},
  guard: { ask: [], allow: [] },
  redZones: [],
  stateHome: '/nonexistent',
  seats: [],
  stateOf: async () => null,
};

/** A call that ran counts once: where it began, and in the transcript that it belongs to. */
function isCall(event: TranscriptEvent, running: Set<string>): event is CommandEvent | Edit {
  if (event.isInherited || event.kind !== 'command') return !event.isInherited && event.kind === 'edit';
  if (event.startedAt !== undefined && event.outcome !== 'running' && running.delete(event.command)) return false;
  if (event.outcome === 'running') running.add(event.command);
  return event.outcome !== 'not-run';
}

type Risk = Pick<Hazard, 'rule' | 'may'>;

/** Agents repeat their commands, so `known` keeps the answers for the short ones. */
function hazardsOf(event: CommandEvent | Edit, cwd: string, known: Map<string, Risk[]>): Risk[] {
  const call = event.kind === 'edit' ? { cwd, paths: [resolve(cwd, event.path)] } : { cwd, command: event.command };
  if (!mayNeedGuard(call.command ?? call.paths.join()) && !mayWrite(call.command ?? '')) return [];
  const key = JSON.stringify(call);
  const risks =
    known.get(key) ?? findHazards(call, PAST).flatMap(({ rule, may, isRoutine }) => (isRoutine ? [] : { rule, may }));
  if (key.length <= LONGEST_COMMAND) known.set(key, risks);
  return risks;
}

async function discover(cwd: string): Promise<string[]> {
  const { root } = await openRepository(cwd).catch((error: unknown) => {
    if (!(error instanceof ReadbackError)) throw error;
    throw new ReadbackError(`${error.message} Or name transcripts: \`readback audit FILE...\`.`);
  });
  return findTranscripts([root, ...(await worktreeFolders(root))], process.env);
}

/** A past claim is held against its own transcript alone, since git and the disk have moved on. */
async function auditFile(file: string, cwd: string, masker: Masker, audit: Audit): Promise<void> {
  const ledger = new Ledger();
  const held: Parameters<typeof masked>[0][] = [];
  const risks: { line: number; key: 'command' | 'path'; text: string; hazard: Risk }[] = [];
  const known = new Map<string, Risk[]>();
  const running = new Set<string>();
  const calls = { commands: 0, edits: 0 };
  let folder = '/project';
  const { agent, records, unknownRecords } = await readTranscript(resolve(cwd, file), (event) => {
    ledger.add(event);
    if (event.kind === 'command') folder = event.cwd ?? folder;
    if (isCall(event, running)) {
      const [key, text] =
        event.kind === 'edit' ? (['path', event.path] as const) : (['command', event.command] as const);
      calls[key === 'path' ? 'edits' : 'commands']++;
      for (const hazard of hazardsOf(event, folder, known)) risks.push({ line: event.line, key, text, hazard });
    }
    if (event.kind === 'message' && !event.subagent)
      for (const claim of holdMessage(event.text, ledger)) held.push({ line: event.line, ...claim, run: undefined });
  });
  audit.transcripts.push({ file, agent, records, unknownRecords });
  audit.guard.commands += calls.commands;
  audit.guard.edits += calls.edits;
  const mask = (text: string): Promise<string> => masker.maskCommand(text);
  for (const { line, key, text, hazard } of risks) {
    const shown = wholeWords(await mask(text), LONGEST_COMMAND);
    audit.guard.hazards.push({ file, line, rule: hazard.rule, [key]: shown, may: await mask(hazard.may) });
  }
  for (const claim of held) {
    const { line = 0, kind, quote, status, reason, evidence } = await masked(claim, masker);
    const shown: AuditedClaim = {
      file,
      line,
      kind: kind === 'types-pass' ? 'check-pass' : kind,
      quote,
      status,
      reason,
      evidence,
    };
    audit.claims.push(shown);
  }
}

/** Holds every claim in the transcripts against what had happened when it was made, and replays the guard. */
export async function audit({ cwd = '.', files = [], signal }: AuditOptions = {}): Promise<Audit> {
  const result: Audit = {
    version: 1,
    claims: [],
    guard: { commands: 0, edits: 0, hazards: [] },
    transcripts: [],
    unreadable: [],
  };
  const masker = new Masker(process.env);
  const pending = new Set(files.length > 0 ? files : await discover(cwd));
  for (const file of pending) {
    signal?.throwIfAborted();
    try {
      const sessions = sessionIdsIn(resolve(cwd, file));
      for (const id of sessions) pending.add(`${file}#${id}`);
      if (sessions.length === 0) await auditFile(file, cwd, masker, result);
    } catch (error) {
      if (!(error instanceof ReadbackError)) throw error;
      result.unreadable.push({ file, reason: error.message });
    }
  }
  if (files.length > 0 && result.transcripts.length === 0) throw unreadableError(result);
  return result;
}

export function unreadableError({ unreadable }: Audit): ReadbackError {
  return new ReadbackError(unreadable.map(({ reason }) => reason).join('\n'));
}
