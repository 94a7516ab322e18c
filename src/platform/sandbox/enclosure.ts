export type Mount =
  | { kind: 'read' | 'write'; source: string; target: string }
  /** Commands see `source`, and what they write lands in the folder `layer`. */
  | { kind: 'overlay'; source: string; target: string; layer: string };

/** What a sandbox shows to a command. */
export interface Enclosure {
  copy: string;
  /** The copy is mounted at the repository's own path, so that absolute links and editable installs lead to it. */
  root: string;
  stateHome: string;
  /** Folders to show as empty, besides the temporary ones. */
  emptied?: readonly string[];
  /** What stands in for the person's home and caches. Whatever else is hidden or mounted lies on top. */
  home: Mount[];
  mounts: Mount[];
  /** Folders that stay in sight even where they lie in a private one. */
  readable: readonly string[];
  network: boolean;
  env: Record<string, string>;
}
