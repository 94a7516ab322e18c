export interface FileVersion {
  path: string;
  kind: 'file' | 'symlink' | 'submodule';
  mode: string;
  /** The blob, or the commit of a submodule. */
  id: string;
}

/** Added files have no `before` and deleted ones no `after`. A rename has two paths. */
export interface ChangedFile {
  /** The path after the change, or before it for a deleted file. */
  path: string;
  before?: FileVersion;
  after?: FileVersion;
}

export interface Change {
  base: string | null;
  baseReason: string;
  baseTree: string;
  /** The commit that was judged, or the one beneath the working tree. */
  head: string | null;
  /** Commits lie between the base and the tree, whose files may differ from both. */
  hasHistory: boolean;
  /** The commit's message, when the change is exactly one commit. */
  message?: string;
  tree: string;
  /** The tree without the signed approvals that the change brings, for a fingerprint that signing leaves alone. */
  contentTree: string;
  files: ChangedFile[];
}

export function pathsOf(file: ChangedFile): string[] {
  return file.before && file.before.path !== file.path ? [file.before.path, file.path] : [file.path];
}

export function whatHappenedTo(file: ChangedFile): string {
  if (!file.before) return 'added';
  if (!file.after) return 'deleted';
  return file.before.path === file.path ? 'changed' : `moved from ${file.before.path}`;
}

/** Both ends of an edit, for binding an approval to exactly that edit. */
export function editOf(file: ChangedFile): (string | null)[] {
  return [file.before, file.after].map((version) => (version ? `${version.mode} ${version.id} ${version.path}` : null));
}
