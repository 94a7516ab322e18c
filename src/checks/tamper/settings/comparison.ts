import type { Tree } from '../../../core/tree.ts';
import { git, splitRecords } from '../../../platform/git/git.ts';
import { formatOf } from '../../../tools/manifests/formats.ts';
import { readSettings } from '../../../tools/manifests/read-settings.ts';
import type { ToolSettings } from '../../../tools/manifests/tool-settings.ts';
import type { Evidence } from '../../check.ts';

export interface SettingsFile extends ToolSettings {
  path: string;
  /** Undefined for a file that is absent on this side. */
  text?: string;
}

export interface Edit {
  path: string;
  before: SettingsFile;
  after: SettingsFile;
}

export interface Comparison {
  before: Side;
  after: Side;
  edits: Edit[];
  /** The files in a folder that both sides have. Only these can drop out of a check. */
  keptFiles(folder: string): Promise<string[]>;
}

const WORKFLOWS = '.github/workflows';

export function isWorkflow(path: string): boolean {
  return /^(workflow|gitlab)$/.test(formatOf(path)?.tool ?? '');
}

/** The settings files of one tree, each parsed at most once. */
export class Side {
  readonly #tree: Tree;
  readonly #files = new Map<string, Promise<SettingsFile>>();

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  /** Rejects when the file is there and cannot be parsed. */
  read(path = ''): Promise<SettingsFile> {
    const file = this.#files.get(path) ?? this.#read(path);
    this.#files.set(path, file);
    return file;
  }

  /** For a file that the change only refers to. */
  consult(path: string): Promise<SettingsFile> {
    return this.read(path).catch(() => ({ path, settings: [], scripts: [] }));
  }

  async workflows(): Promise<SettingsFile[]> {
    const names = await this.#tree.list(WORKFLOWS);
    return Promise.all(
      [...names.map((name) => `${WORKFLOWS}/${name}`), '.gitlab-ci.yml'].map((path) => this.consult(path)),
    );
  }

  async #read(path: string): Promise<SettingsFile> {
    const format = formatOf(path);
    const text = format && (await this.#tree.read(path));
    if (format && text !== undefined) return { path, text, ...(await readSettings(path, format, text)) };
    const slash = path.lastIndexOf('/');
    if (format && (await this.#tree.list(path.slice(0, Math.max(0, slash)))).includes(path.slice(slash + 1)))
      throw new Error('too large, or not text');
    return { path, settings: [], scripts: [] };
  }
}

export function keptFiles({ change, reader }: Evidence): Comparison['keptFiles'] {
  let byFolder: Promise<Map<string, string[]>> | undefined;
  const list = async (): Promise<Map<string, string[]>> => {
    const added = new Set(change.files.filter(({ path, before }) => before?.path !== path).map(({ path }) => path));
    const all = await git(reader.repository.root, ['ls-tree', '-r', '-z', '--name-only', '--full-tree', change.tree]);
    const folders = new Map<string, string[]>();
    for (const path of splitRecords(all).filter((each) => !added.has(each)))
      for (const folder of ['.', ...Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index))])
        if (!folders.get(folder)?.push(path)) folders.set(folder, [path]);
    return folders;
  };
  return async (folder) => {
    byFolder ??= list();
    return (await byFolder).get(folder.replace(/\/$/, '')) ?? [];
  };
}
