import { join } from 'node:path';
import { type ChangedFile, pathsOf } from '../../core/change.ts';
import { withoutSignatures } from '../../engine/take-change.ts';
import { findCommit } from '../../platform/git/base.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { editTree, type TreeEdit } from '../../platform/git/edit-tree.ts';
import { type HeadMove, headMovesSince } from '../../platform/git/head-moves.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import type { Repository } from '../../platform/git/repository.ts';
import { GitTree } from '../../platform/git/tree.ts';
import { authorshipOf } from '../../services/conversations/authorship.ts';
import type { OpenTurn, ToolUse } from '../../services/conversations/conversation.ts';
import type { Work } from './work.ts';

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

/** The part of `tree` that the agent wrote in this turn. Everything else counts as the base. */
export async function agentWork(
  objects: ObjectStore,
  tree: string,
  { turn, tools, othersTools }: { turn: OpenTurn; tools: readonly ToolUse[]; othersTools(): ToolUse[][] },
): Promise<Work> {
  const { repository } = objects;
  const { root } = repository;
  const baseline = turn.baseline?.root === root ? turn.baseline : undefined;
  const moves = (await headMovesSince(repository, turn.startedAt)).slice(baseline?.oldMoves ?? 0);
  const start = await startingTree(objects, turn, moves);
  const foreign = start === tree ? start : await editTree(repository, start, await broughtIn(repository, moves));
  const changed = foreign === tree ? [] : await changedFiles(repository, foreign, tree);
  const authorOf = authorshipOf(tools, changed.length > 0 ? othersTools() : []);
  const authors = new Map(changed.map((file) => [file, pathsOf(file).map((path) => authorOf(join(root, path)))]));
  const isOthers = (file: ChangedFile): boolean => authors.get(file)?.every((author) => author === 'other') ?? true;
  const files = changed.filter((file) => !isOthers(file));
  const baseTree =
    files.length === 0 ? tree : await editTree(repository, foreign, changed.filter(isOthers).flatMap(toEdits));
  const head = (await findCommit(objects, 'HEAD'))?.id ?? null;
  const baseReason = 'the working tree without what the agent changed in this turn';
  const contentTree = await withoutSignatures(repository, tree, files);
  const trees = baseline ? [baseline.tree, ...baseline.stashes] : [];
  return {
    kind: 'turn',
    root,
    change: { base: head, baseReason, baseTree, head, hasHistory: false, tree, contentTree, files },
    startedAt: turn.startedAt,
    unsure: files.filter((file) => !authors.get(file)?.includes('agent')).flatMap(pathsOf),
    allowed: tools.flatMap(({ approvedPaths }) => approvedPaths ?? []),
    carried: tools.some(({ movesWork }) => movesWork) ? { moves, trees } : undefined,
    prompted: turn.prompted ?? [],
  };
}

/** Work that also covers an earlier turn whose check gave no result. */
export async function withEarlier(objects: ObjectStore, work: Work, earlier: Work): Promise<Work> {
  const { repository } = objects;
  const { tree } = work.change;
  const base = new GitTree(objects, work.change.baseTree);
  const undone: TreeEdit[] = [];
  const unsure = [...earlier.unsure, ...work.unsure];
  for (const { path, before, after } of earlier.change.files) {
    // Git keeps what was never committed for two weeks at least, but not for ever.
    if (before && before.kind !== 'submodule' && !(await objects.read(before.id))) continue;
    if ((await base.find(path))?.id !== after?.id) unsure.push(path);
    undone.push({ path }, ...(before ? [{ path: before.path, version: before }] : []));
  }
  const baseTree = await editTree(repository, base.id, undone);
  const files = await changedFiles(repository, baseTree, tree);
  const baseReason = 'the working tree without what the agent changed since its last check that finished';
  const changed = new Set(files.flatMap(pathsOf));
  return {
    ...work,
    change: {
      ...work.change,
      baseTree,
      baseReason,
      files,
      contentTree: await withoutSignatures(repository, tree, files),
    },
    startedAt: earlier.startedAt,
    unsure: unsure.filter((path) => changed.has(path)),
    allowed: [...earlier.allowed, ...work.allowed],
    carried: work.carried ?? earlier.carried,
    prompted: [...earlier.prompted, ...work.prompted],
  };
}
