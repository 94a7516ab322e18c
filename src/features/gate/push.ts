import type { HookEvent } from '../../agents/payload.ts';
import { type Change, pathsOf } from '../../core/change.ts';
import type { Finding } from '../../core/finding.ts';
import type { OpenChange } from '../../engine/open-change.ts';
import { withWorkingTree } from '../../engine/open-change.ts';
import { takeChange, withoutSignatures } from '../../engine/take-change.ts';
import { findCommit } from '../../platform/git/base.ts';
import { mergedEdges } from '../../platform/git/commits.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import type { WorkingTree } from '../../platform/git/snapshot.ts';
import { Conversation } from '../../services/conversations/conversation.ts';
import type { Project } from '../../services/project.ts';
import { withProject } from '../../services/project.ts';
import { checkWork } from './check-work.ts';
import { openWork } from './judge-work.ts';
import { OpenChecks } from './open-checks.ts';
import { eachOnce, untold } from './tell.ts';
import { formatTold } from './text.ts';
import type { Work } from './work.ts';

/** An agent runs the command when its hook has not answered after 30 s. */
const MOST_WAIT_MS = 20_000;
const WENT_UNCHECKED =
  'Readback: the push goes ahead before its tests have finished. `readback log` will have their verdict.';

/** What is about to leave a repository. */
export interface Outgoing {
  root: string;
  /** The commit that is sent, or the one beneath `tree`. */
  head: string;
  /** Where the command line has yet to commit it. */
  tree?: string;
  /** The newest commit beneath it that a remote has. The default is the base that `verify` would take. */
  base?: string;
}

export interface PushVerdict {
  /** What nobody has approved, and holds the push. */
  blocks: Finding[];
  forPerson?: string;
}

/** The paths that are just as another branch of a remote has them. No one base leaves all such branches out. */
async function mergedIn(objects: ObjectStore, root: string, { head, baseTree, tree }: Change): Promise<string[]> {
  const pathsBetween = async (from: string, to: string): Promise<string[]> =>
    (await changedFiles(objects.repository, from, to)).flatMap(pathsOf);
  const theirs: string[] = [];
  for (const edge of head ? await mergedEdges(root, head) : []) {
    const own = (await findCommit(objects, edge))?.tree ?? baseTree;
    const edited = new Set(await pathsBetween(own, tree));
    theirs.push(...(await pathsBetween(baseTree, own)).filter((path) => !edited.has(path)));
  }
  return theirs;
}

/** Undefined if nothing would change. */
export async function openPush(
  project: Project,
  objects: ObjectStore,
  working: WorkingTree,
  outgoing: Outgoing,
): Promise<{ opened: OpenChange; work: Work } | undefined> {
  const { root, head } = outgoing;
  const { repository } = project;
  const snapshot = await working.snapshot();
  const baseReason = 'the last commit that the remote has';
  const refs = outgoing.base ? { head, base: outgoing.base, baseReason } : { head, mayBeEmpty: Boolean(outgoing.tree) };
  const { change: committed } = await takeChange(objects, undefined, refs);
  const tree = outgoing.tree ?? (await findCommit(objects, head))?.tree ?? committed.tree;
  const files = await changedFiles(repository, committed.baseTree, tree);
  const change = { ...committed, tree, files, contentTree: await withoutSignatures(repository, tree, files) };
  if (files.length === 0 && !change.hasHistory) return undefined;
  const unsure = outgoing.base ? [] : await mergedIn(objects, root, change);
  const work: Work = { kind: 'push', root, change, unsure, allowed: [], prompted: [] };
  return { opened: await openWork(project, objects, working, snapshot, work), work };
}

/** Judges commits before they leave, as `verify --affected` would. `since` is when the hook began. */
export function judgePush(event: HookEvent, home: string, outgoing: Outgoing, since: number): Promise<PushVerdict> {
  return withProject({ cwd: outgoing.root, home }, (project) =>
    withWorkingTree(project, async (objects, working): Promise<PushVerdict> => {
      const push = await openPush(project, objects, working, outgoing);
      if (!push) return { blocks: [] };
      const conversation = new Conversation(home, event);
      const judged = await checkWork(push.opened, push.work, {
        checks: new OpenChecks(home, event),
        skipsTests: conversation.recall().skipsTests,
        since,
        mostWait: MOST_WAIT_MS,
        signal: new AbortController().signal,
      });
      const blocks = eachOnce(judged.report.findings.filter(({ id }) => judged.refusable.includes(id)));
      if (blocks.length > 0) return { blocks };
      // Warnings were told turn by turn. What is left here are the blocks of a gate that only advises.
      const findings = judged.report.findings.filter(({ severity }) => severity === 'block');
      const memory = conversation.recall();
      const told = formatTold(
        untold([{ ...judged, report: { ...judged.report, findings } }], memory),
        'in what is pushed',
      );
      conversation.remember(memory);
      return {
        blocks,
        forPerson: [told, judged.isUnfinished && WENT_UNCHECKED].filter(Boolean).join('\n') || undefined,
      };
    }),
  );
}
