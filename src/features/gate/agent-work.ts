import { join } from 'node:path';
import { type Change, type ChangedFile, pathsOf } from '../../core/change.ts';
import { withoutSignatures } from '../../engine/take-change.ts';
import { findCommit } from '../../platform/git/base.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { editTree, type TreeEdit } from '../../platform/git/edit-tree.ts';
import { type HeadMove, headMovesSince } from '../../platform/git/head-moves.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import type { Repository } from '../../platform/git/repository.ts';
import type { OpenTurn, ToolUse } from '../../services/conversations/conversation.ts';
import { authorshipOf } from './authorship.ts';

function toEdits({ before, after, path }: ChangedFile): TreeEdit[] {
  return [...(before && before.path !== path ? [{ path: before.path }] : []), { path, version: after }];
}

/** What pulls, switches and resets brought in. A file that the agent has committed stays its own, wherever that travels. */
async function broughtIn(repository: Repository, moves: readonly HeadMove[]): Promise<TreeEdit[]> {
  if (moves.every(({ isCommit }) => isCommit)) return [];
  const own = new Set<string>();
  const edits = new Map<string, TreeEdit>();
  for (const { from, to, isCommit } of moves) {
    for (const edit of from ? (await changedFiles(repository, from, to)).flatMap(toEdits) : []) {
      if (isCommit) own.add(edit.path);
      else if (!own.has(edit.path)) edits.set(edit.path, edit);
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

export interface AgentWork {
  change: Change;
  /** The paths in the change that someone else may have written too. */
  unsure: Set<string>;
  moves: HeadMove[];
}

/** The part of `tree` that the agent wrote in this turn. Everything else counts as the base. */
export async function agentWork(
  objects: ObjectStore,
  tree: string,
  turn: OpenTurn,
  tools: readonly ToolUse[],
): Promise<AgentWork> {
  const { repository } = objects;
  const oldMoves = turn.baseline?.root === repository.root ? turn.baseline.oldMoves : 0;
  const moves = headMovesSince(repository, turn.startedAt).slice(oldMoves);
  const start = await startingTree(objects, turn, moves);
  const foreign = start === tree ? start : await editTree(repository, start, await broughtIn(repository, moves));
  const changed = await changedFiles(repository, foreign, tree);
  const authorOf = authorshipOf(tools);
  const authors = new Map(
    changed.map((file) => [file, pathsOf(file).map((path) => authorOf(join(repository.root, path)))]),
  );
  const isOthers = (file: ChangedFile): boolean => authors.get(file)?.every((author) => author === 'other') ?? true;
  const files = changed.filter((file) => !isOthers(file));
  const baseTree =
    files.length === 0 ? tree : await editTree(repository, foreign, changed.filter(isOthers).flatMap(toEdits));
  const head = (await findCommit(objects, 'HEAD'))?.id ?? null;
  const baseReason = 'the working tree without what the agent changed in this turn';
  return {
    change: {
      base: head,
      baseReason,
      baseTree,
      head,
      hasHistory: false,
      tree,
      contentTree: await withoutSignatures(repository, tree, files),
      files,
    },
    unsure: new Set(files.filter((file) => !authors.get(file)?.includes('agent')).flatMap(pathsOf)),
    moves,
  };
}
