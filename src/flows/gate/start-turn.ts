import { Conversation, type OpenTurn } from '../../adapters/agents/conversation.ts';
import { REFUSAL_PREFIX } from '../../adapters/agents/hook-events.ts';
import type { HookEvent } from '../../adapters/agents/payload.ts';
import { headMovesSince, worktreeAround } from '../../adapters/git/head-moves.ts';
import { openRepository } from '../../adapters/git/repository.ts';
import { WorkingTree } from '../../adapters/git/snapshot.ts';

const NO_TESTS =
  /\b(skip(ping)?|without|no need to run|(do not|don['’]?t|never) (re-?)?run) (running )?(the |any |all )?(tests|test suite)\b(?! (that|which|in|for)\b)|테스트.{0,6}(생략|하지 ?마|돌리지 ?마|실행하지 ?마)|テスト.{0,6}(不要|しないで|スキップ|省略)|(不要|不用|无需|别|跳过)(运行|跑|执行)?测试/i;
const RUN_TESTS =
  /\brun (the |all )*(tests|test suite)\b|테스트.{0,4}(돌려|실행해)|テストを?(実行して|走らせて)|(运行|跑)(一下)?测试/i;

async function takeBaseline(root: string, home: string, now: number): Promise<OpenTurn['baseline']> {
  const repository = await openRepository(root);
  const working = new WorkingTree(repository, home);
  try {
    return { root, tree: (await working.snapshot()).tree, oldMoves: headMovesSince(repository, now).length };
  } finally {
    working.close();
  }
}

/** Notes how the worktree stands, so that the stop can tell the agent's work from what was there. */
export async function startTurn(event: HookEvent, home: string): Promise<void> {
  const conversation = new Conversation(home, event);
  if (event.text.startsWith(REFUSAL_PREFIX)) return;
  conversation.sweep();
  const memory = conversation.recall();
  const isPerson = !event.text.startsWith('<task-notification>');
  if (isPerson) memory.skipsTests = NO_TESTS.test(event.text) || (memory.skipsTests && !RUN_TESTS.test(event.text));
  // Work that has not been judged, after an interruption or with words typed mid-turn, stays in the turn.
  if (!memory.turn || conversation.tools().length === 0) {
    const [startedAt, root] = [Date.now(), worktreeAround(event.cwd)];
    const baseline = root === undefined ? undefined : await takeBaseline(root, home, startedAt);
    memory.turn = { startedAt, baseline, refusals: 0, claims: [], saidSoFar: 0 };
  }
  memory.turn.saidSoFar = 0;
  conversation.remember(memory);
}
