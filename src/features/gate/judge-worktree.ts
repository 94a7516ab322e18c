import { withWorkingTree } from '../../engine/open-change.ts';
import { isAlive } from '../../platform/process/tree.ts';
import type { OpenTurn, ToolUse } from '../../services/conversations/conversation.ts';
import type { TurnRecord } from '../../services/conversations/turn-record.ts';
import { withProject } from '../../services/project.ts';
import { agentWork, withEarlier } from './agent-work.ts';
import { checkWork, type Occasion } from './check-work.ts';
import { openWork } from './judge-work.ts';
import type { Judged, Work } from './work.ts';

export interface TurnEvidence extends Occasion {
  turn: OpenTurn;
  record: TurnRecord;
  tools: readonly ToolUse[];
  /** What other conversations' tools did meanwhile, one list for each. */
  othersTools(): ToolUse[][];
}

/** Undefined when the agent changed nothing there and claimed nothing, and no earlier turn waits for its check. */
export function judgeWorktree(root: string, home: string, evidence: TurnEvidence): Promise<Judged | undefined> {
  const { checks, said } = evidence;
  return withProject({ cwd: root, home }, (project) =>
    withWorkingTree(project, async (objects, working) => {
      const snapshot = await working.snapshot();
      let work: Work = { ...(await agentWork(objects, snapshot.tree, evidence)), turn: evidence.record };
      let isBeingChecked = false;
      for (const check of checks.all().filter(({ isInherited }) => !isInherited)) {
        const { work: earlier, pid, since } = check.started();
        if (earlier?.root !== root || earlier.kind !== 'turn') continue;
        if (earlier.change.tree === snapshot.tree && (isAlive(pid, since) || check.hasEnded)) isBeingChecked = true;
        else {
          work = await withEarlier(objects, work, earlier);
          checks.remove(check);
        }
      }
      if (work.change.files.length === 0 && !said?.claims) return undefined;
      return checkWork(await openWork(project, objects, working, snapshot, work), work, {
        ...evidence,
        isBeingChecked,
      });
    }),
  );
}
