import type { Change, ChangedFile } from '../core/change.ts';
import type { Unknown } from '../core/verdict.ts';
import {
  type Base,
  type Commit,
  defaultBase,
  findCommit,
  forkPoint,
  listBranches,
  namedBase,
  requireCommit,
} from '../platform/git/base.ts';
import { changedFiles } from '../platform/git/diff.ts';
import { editTree } from '../platform/git/edit-tree.ts';
import type { ObjectStore } from '../platform/git/objects.ts';
import type { Repository } from '../platform/git/repository.ts';
import type { Snapshot, WorkingTree } from '../platform/git/snapshot.ts';
import { isSignatureFile } from '../services/approvals/approval.ts';

export interface TakenChange {
  change: Change;
  /** Absent when a commit is judged. */
  snapshot?: Snapshot;
  doubt?: Unknown;
  /** No branch says where the work began. */
  followsHead?: boolean;
}

export interface Refs {
  base?: string;
  head?: string;
  /** The last commit does not stand in for work that is not there. */
  mayBeEmpty?: boolean;
  /** In place of the words that say how the base was chosen. */
  baseReason?: string;
  /** May name an earlier base, where the default one only follows HEAD. */
  heldBase?(objects: ObjectStore, usual: Commit): Promise<Base | undefined>;
}

export function withoutSignatures(repository: Repository, tree: string, files: ChangedFile[]): Promise<string> {
  const undone = files
    .filter(({ path }) => isSignatureFile(path))
    .flatMap(({ path, before }) => [{ path }, ...(before ? [{ path: before.path, version: before }] : [])]);
  return editTree(repository, tree, undone);
}

/** Takes the working tree if there is one, and otherwise the commit that `head` names. */
export async function takeChange(
  objects: ObjectStore,
  working: Pick<WorkingTree, 'snapshot'> | undefined,
  refs: Refs,
): Promise<TakenChange> {
  const { repository } = objects;
  const [head, snapshot, branches] = await Promise.all([
    working ? findCommit(objects, 'HEAD') : requireCommit(objects, refs.head ?? 'HEAD', '--head'),
    working?.snapshot(),
    refs.base === undefined ? listBranches(objects) : [],
  ]);
  const tree = snapshot?.tree ?? head?.tree ?? repository.emptyTree;
  const usual =
    refs.base === undefined
      ? await (refs.mayBeEmpty && head
          ? forkPoint(objects, head, branches)
          : defaultBase(objects, head, tree, branches))
      : await namedBase(objects, refs.base, head);
  const held = usual.followsHead && usual.commit && (await refs.heldBase?.(objects, usual.commit));
  const { commit, reason, doubt } = held || usual;
  const baseTree = commit?.tree ?? repository.emptyTree;
  const files = await changedFiles(repository, baseTree, tree);
  const isOneCommit = head?.tree === tree && head.parents[0] === commit?.id;
  return {
    change: {
      base: commit?.id ?? null,
      baseReason: refs.baseReason ?? reason,
      baseTree,
      head: head?.id ?? null,
      hasHistory: !isOneCommit && head?.id !== commit?.id,
      message: isOneCommit ? head.message : undefined,
      tree,
      contentTree: await withoutSignatures(repository, tree, files),
      files,
    },
    snapshot,
    doubt,
    followsHead: usual.followsHead,
  };
}
