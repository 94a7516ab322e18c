import { existsSync } from 'node:fs';
import { agentIn, HOOKED_AGENTS } from '../../agents/list.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { findClaims } from '../../checks/claims/find.ts';
import { disclosesFailure, retracts } from '../../checks/claims/retraction.ts';
import type { Finding } from '../../core/finding.ts';
import { limits } from '../../core/limits.ts';
import { worktreeAround } from '../../platform/git/head-moves.ts';
import { Conversation, type Memory, type OpenTurn, type ToolUse } from '../../services/conversations/conversation.ts';
import type { TurnRecord } from '../../services/conversations/turn-record.ts';
import type { ProjectOptions } from '../../services/project.ts';
import { withProject } from '../../services/project.ts';
import { judgeWorktree } from './judge-worktree.ts';
import { lostWork } from './lost-work.ts';
import { collectNews } from './news.ts';
import { OpenChecks } from './open-checks.ts';
import { toolsInTranscript } from './recorded-tools.ts';
import { eachOnce, seenFrom, type Told, untold, untoldNotices } from './tell.ts';
import type { Judged, Said } from './work.ts';

/** The agent may stop unless there are `refusals`. */
export type StopDecision = Told & { refusals?: Finding[] };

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

function saidIn(message: string, { transcript }: HookEvent): Said {
  const claims = findClaims(message);
  const ownsUp = disclosesFailure(message, 'tests-pass') && !claims.some(({ kind }) => kind === 'already-failing');
  return { claims: claims.length > 0 ? message : '', transcript, ownsUp };
}

function decide(judged: readonly Judged[], memory: Memory, turn: OpenTurn): StopDecision {
  const findings = judged.flatMap(({ report }) => report.findings);
  // What was fixed and then comes back is news again.
  const fixed = turn.refused.filter((refused) => !findings.some(({ id }) => id === refused));
  memory.toldAgent = memory.toldAgent.filter((id) => !fixed.includes(id));
  const refusable = new Set(judged.flatMap((each) => each.refusable));
  const isUntold = ({ id, sameAs = id }: Finding): boolean =>
    !memory.toldAgent.some((told) => [id, sameAs].includes(told));
  const reasons = findings.filter((finding) => refusable.has(finding.id) && isUntold(finding));
  if (reasons.length === 0 || turn.refusals >= MOST_REFUSALS) return untold(judged, memory);
  for (const told of [memory.toldAgent, turn.refused]) told.push(...reasons.map(({ id }) => id));
  return { refusals: eachOnce(reasons), findings: [], unknown: [], notices: untoldNotices(judged, memory) };
}

async function recordRefusal(refused: readonly Finding[], turn: TurnRecord, place: ProjectOptions): Promise<void> {
  const findings = refused.map(({ id, rule, message, file, line }) => ({ id, rule, message, file, line }));
  await withProject(place, async ({ journal }) =>
    journal().append('refusal', turn.session, { version: 1, turn, findings }),
  ).catch(() => {
    // It only serves the digest and the browser view, and must not cost the refusal itself.
  });
}

/** Decides whether the agent may end its turn. */
export async function judgeStop(event: HookEvent, home: string, signal: AbortSignal): Promise<StopDecision> {
  // The agent only waits for others whom it set to work, and will stop again.
  if (event.goesOn) return { findings: [], unknown: [], notices: [] };
  const since = Date.now();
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
    const said = saidIn(standingMessage(event, turn), event);
    const judged = await collectNews(event, home);
    const checks = new OpenChecks(home, event);
    const waiting = checks.all().flatMap((check) => (!check.isInherited && check.started().work?.root) || []);
    const roots = new Set([
      ...(said.claims || tools.length > 0 ? worktreesOf(event, tools) : []),
      ...waiting.filter(existsSync),
    ]);
    const occasion = { checks, skipsTests: memory.skipsTests, since, mostWait: limits.gateSeconds * 1000, signal };
    const { agent, session, transcript } = event;
    const record = { agent, session, transcript, startedAt: turn.startedAt, stoppedAt: since };
    const othersTools = (): ToolUse[][] => conversation.othersToolsSince(turn.startedAt);
    for (const [index, root] of [...roots].entries()) {
      // The agent's words are about the worktree where it worked last.
      const own = index === 0 ? said : { ...said, claims: '', transcript: undefined, isElsewhere: true };
      const result = await judgeWorktree(root, home, { ...occasion, turn, record, tools, othersTools, said: own });
      if (result) judged.push(seenFrom(event.cwd, result));
    }
    const decision = decide(judged, memory, turn);
    if (decision.refusals) await recordRefusal(decision.refusals, record, { cwd: judged[0]?.root, home });
    const lost = await lostWork(turn, tools, conversation, home);
    decision.notices.push(...untoldNotices([{ notices: lost }], memory));
    const claims = judged.flatMap(({ contradicted }) => contradicted);
    if (!decision.refusals) conversation.endTurn(memory);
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
