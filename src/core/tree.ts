/** Read access to one git tree. Paths are relative to the repository root and use `/`; the root is `''`. */
export interface Tree {
  readonly id: string;
  /** A file's text, or undefined when it is absent, binary or over the size limit. */
  read(path: string): Promise<string | undefined>;
  /** The names in a folder, with a trailing `/` on subfolders. Empty when the folder is absent. */
  list(folder: string): Promise<string[]>;
  /** Every file, at any depth. */
  paths(): Promise<string[]>;
}
