import { join } from 'node:path';
import type { OpenTurn, ToolUse } from '../../adapters/agents/conversation.ts';
import { findCommit } from '../../adapters/git/base.ts';
import { changedFiles } from '../../adapters/git/diff.ts';
import { editTree, type TreeEdit } from '../../adapters/git/edit-tree.ts';
import { type HeadMove, headMovesSince } from '../../adapters/git/head-moves.ts';
import type { ObjectStore } from '../../adapters/git/objects.ts';
import type { Repository } from '../../adapters/git/repository.ts';
import { type Change, type ChangedFile, pathsOf } from '../../core/change.ts';
import { writtenBy } from './authorship.ts';

function toEdits({ before, after, path }: ChangedFile): TreeEdit[] {
  return [...(before && before.path !== path ? [{ path: before.path }] : []), { path, version: after }];
}

/** What pulls, switches and resets brought in. The agent's own commits stay its own, wherever they travel. */
async function broughtIn(repository: Repository, moves: readonly HeadMove[]): Promise<TreeEdit[]> {
  if (moves.every(({ isCommit }) => isCommit)) return [];
  const own = new Set<string>();
  const edits = new Map<string, TreeEdit>();
  for (const { from, to, isCommit } of moves) {
    for (const edit of from ? (await changedFiles(repository, from, to)).flatMap(toEdits) : []) {
      const key = `${edit.version?.id} ${edit.path}`;
      if (isCommit) own.add(key);
      else if (!own.has(key)) edits.set(edit.path, edit);
    }
  }
  return [...edits.values()];
}

/** The tree at the start of the turn. For a worktree that the agent entered later, that is its commit of the time. */
async function startingTree(objects: ObjectStore, turn: OpenTurn, moves: readonly HeadMove[]): Promise<string> {
  const { root, emptyTree } = objects.repository;
  if (turn.baseline?.root === root) return turn.baseline.tree;
  const [first] = moves;
  const start = first ? (first.from ?? (first.isCommit ? undefined : first.to)) : 'HEAD';
  return (start && (await findCommit(objects, start))?.tree) || emptyTree;
}

/** The part of `tree` that the agent wrote in this turn. Everything else counts as the base. */
export async function agentChange(
  objects: ObjectStore,
  tree: string,
  turn: OpenTurn,
  tools: readonly ToolUse[],
): Promise<Change> {
  const { repository } = objects;
  const oldMoves = turn.baseline?.root === repository.root ? turn.baseline.oldMoves : 0;
  const moves = headMovesSince(repository, turn.startedAt).slice(oldMoves);
  const start = await startingTree(objects, turn, moves);
  const foreign = start === tree ? start : await editTree(repository, start, await broughtIn(repository, moves));
  const changed = await changedFiles(repository, foreign, tree);
  const isAgents = writtenBy(tools);
  const files = changed.filter((file) => pathsOf(file).some((path) => isAgents(join(repository.root, path))));
  const others = changed.filter((file) => !files.includes(file));
  const baseTree = files.length === 0 ? tree : await editTree(repository, foreign, others.flatMap(toEdits));
  const head = (await findCommit(objects, 'HEAD'))?.id ?? null;
  return {
    base: head,
    baseReason: "with all but the agent's work of this turn",
    baseTree,
    head,
    hasHistory: false,
    tree,
    files,
  };
}
