import { join, relative } from 'node:path';
import { agentIn, HOOKED_AGENTS } from '../../agents/list.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { findClaims } from '../../checks/claims/find.ts';
import { retracts } from '../../checks/claims/retraction.ts';
import type { Finding } from '../../core/finding.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import type { Unknown } from '../../core/verdict.ts';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import { Conversation, type Memory, type OpenTurn, type ToolUse } from '../../services/conversations/conversation.ts';
import { type Judged, judgeWorktree } from './judge-worktree.ts';
import { toolsInTranscript } from './recorded-tools.ts';

export type StopDecision =
  | { is: 'refused'; findings: Finding[] }
  /** With nothing in either list, the agent stops in silence. */
  | { is: 'released'; findings: Finding[]; unknown: Unknown[] };

const MOST_REFUSALS = 3;
const MOST_WORKTREES = 5;

/** The worktrees that the agent was in or wrote to. The first is where it worked last. */
function worktreesOf(event: HookEvent, tools: readonly ToolUse[]): string[] {
  const latestFirst = tools.toReversed();
  const edited = latestFirst.flatMap(({ paths }) => paths ?? []);
  const visited = latestFirst.flatMap(({ folders, cwd }) => [...folders, cwd]);
  const roots = [...new Set([...edited, event.cwd, ...visited])].flatMap((path) => worktreeAround(path) ?? []);
  return [...new Set(roots)].slice(0, MOST_WORKTREES);
}

/** What the agent says now, with the refused claims that it has not taken back. */
function standingMessage(event: HookEvent, turn: OpenTurn): string {
  const latest = agentIn(HOOKED_AGENTS, event.agent).repeatsTurnAtStop ? event.text.slice(turn.saidSoFar) : event.text;
  const restated = new Set(findClaims(latest).map(({ kind }) => kind));
  const standing = turn.claims.filter(({ kind }) => !restated.has(kind) && !retracts(latest, kind));
  return [...standing.map(({ quote }) => quote), latest].join('\n\n');
}

/** Findings in another worktree, or a submodule, are named from where the agent stands. */
function seenFrom(cwd: string, { root, report, refusable, ...rest }: Judged): Judged {
  const prefix = relative(worktreeAround(cwd) ?? cwd, root);
  const moved = (finding: Finding): Finding =>
    finding.file ? { ...finding, file: join(prefix, finding.file) } : finding;
  return {
    ...rest,
    root,
    report: { ...report, findings: report.findings.map(moved) },
    refusable: refusable.map(moved),
  };
}

function decide(judged: readonly Judged[], memory: Memory, turn: OpenTurn): StopDecision {
  const findings = judged.flatMap(({ report }) => report.findings);
  // What was fixed and then comes back is news again.
  const fixed = turn.refused.filter((refused) => !findings.some(({ id }) => id === refused));
  memory.toldAgent = memory.toldAgent.filter((id) => !fixed.includes(id));
  const untold = judged.flatMap(({ refusable }) => refusable).filter(({ id }) => !memory.toldAgent.includes(id));
  if (untold.length > 0 && turn.refusals < MOST_REFUSALS) {
    for (const told of [memory.toldAgent, turn.refused]) told.push(...untold.map(({ id }) => id));
    return { is: 'refused', findings: untold };
  }
  const isNews = (id: string): boolean => !memory.toldPerson.includes(id) && memory.toldPerson.push(id) > 0;
  const unknown = judged.flatMap(({ report }) => report.checks.flatMap((check) => check.unknown));
  return {
    is: 'released',
    findings: findings.filter(({ id, severity }) => severity !== 'note' && isNews(id)),
    unknown: unknown.filter(({ reason }) => isNews(fingerprint(reason))),
  };
}

/** Decides whether the agent may end its turn. */
export async function judgeStop(event: HookEvent, home: string, signal: AbortSignal): Promise<StopDecision> {
  // The agent only waits for a subagent, and will stop again.
  if (event.goesOn) return { is: 'released', findings: [], unknown: [] };
  const conversation = new Conversation(home, event);
  const memory = conversation.recall();
  try {
    const seen = conversation.tools();
    memory.seesTools ||= seen.length > 0;
    const tools = memory.seesTools ? seen : await toolsInTranscript(event);
    // Hooks that were installed in the middle of a turn have seen no prompt.
    const turn = memory.turn ?? {
      startedAt: tools[0]?.time ?? Date.now(),
      refusals: 0,
      refused: [],
      claims: [],
      saidSoFar: 0,
    };
    const message = standingMessage(event, turn);
    const claiming = findClaims(message).length > 0 ? message : '';
    const said = { message: claiming, transcript: event.transcript, skipsTests: memory.skipsTests };
    const judged: Judged[] = [];
    for (const [index, root] of (claiming || tools.length > 0 ? worktreesOf(event, tools) : []).entries()) {
      const result = await judgeWorktree(root, home, { turn, tools, signal, said: index === 0 ? said : undefined });
      if (result) judged.push(seenFrom(event.cwd, result));
    }
    const decision = decide(judged, memory, turn);
    const claims = judged.flatMap(({ contradicted }) => contradicted.map(({ kind, quote }) => ({ kind, quote })));
    if (decision.is === 'released') conversation.endTurn(memory);
    else
      conversation.remember({
        ...memory,
        turn: { ...turn, refusals: turn.refusals + 1, claims, saidSoFar: event.text.length },
      });
    return decision;
  } catch (error) {
    // Whatever went wrong must not come back with every later stop.
    conversation.endTurn(memory);
    throw error;
  }
}
