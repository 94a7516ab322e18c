import { REFUSAL_PREFIX } from '../../agents/hook-events.ts';
import type { HookEvent } from '../../agents/payload.ts';
import { headMovesSince, listStashes, worktreeAround } from '../../platform/git/head-moves.ts';
import { openRepository } from '../../platform/git/repository.ts';
import { WorkingTree } from '../../platform/git/snapshot.ts';
import { repositoryState } from '../../platform/state.ts';
import { Conversation, type OpenTurn } from '../../services/conversations/conversation.ts';
import { ScheduledPrompts } from '../../services/conversations/scheduled-prompts.ts';
import { keepWork } from './kept-work.ts';
import { wordPrints } from './named-tests.ts';
import { OpenChecks } from './open-checks.ts';
import { skipsTestsAfter } from './test-wishes.ts';

async function takeBaseline(root: string, home: string, now: number): Promise<OpenTurn['baseline']> {
  const repository = await openRepository(root);
  const working = new WorkingTree(repository, home);
  try {
    const [snapshot, stashes, moves] = await Promise.all([
      working.snapshot(),
      listStashes(repository),
      headMovesSince(repository, now - (now % 1000)),
    ]);
    const kept = keepWork(root, repositoryState(home, repository.commonFolder), snapshot);
    return { root, tree: snapshot.tree, stashes, oldMoves: moves.length, kept };
  } finally {
    working.close();
  }
}

/** Notes how the worktree stands, so that the stop can tell the agent's work from what was there. */
export async function startTurn(event: HookEvent, home: string): Promise<void> {
  const conversation = new Conversation(home, event);
  if (event.text.startsWith(REFUSAL_PREFIX)) return;
  const root = worktreeAround(event.cwd);
  if (conversation.isNew) {
    conversation.sweep();
    if (root) new OpenChecks(home, event).inherit(root);
  }
  const memory = conversation.recall();
  const isPerson = new ScheduledPrompts(home, event).mayBeTyped(event);
  if (isPerson) memory.skipsTests = skipsTestsAfter(event.text, memory.skipsTests);
  // Work that has not been judged, after an interruption or with words typed mid-turn, stays in the turn.
  if (!memory.turn || conversation.tools().length === 0) {
    const startedAt = Date.now();
    const baseline = root === undefined ? undefined : await takeBaseline(root, home, startedAt);
    memory.turn = { startedAt, baseline, refusals: 0, refused: [], claims: [], saidSoFar: 0 };
  }
  memory.turn.saidSoFar = 0;
  if (isPerson) memory.turn.prompted = [...(memory.turn.prompted ?? []), wordPrints(event.text)];
  conversation.remember(memory);
}
