import { posix } from 'node:path';
import type { Tree } from '../../core/tree.ts';
import type { ShellCommand } from '../../platform/shell/command.ts';
import { type Environment, findProgram } from '../results/programs.ts';
import type { Suite } from '../results/test-run.ts';

/** How one kind of project is recognised, tested and installed. */
export interface Ecosystem {
  /** Files in its own languages, and its own manifests and lock files. */
  owns: RegExp;
  /** The suite that covers a folder, looking there and above. */
  suiteFor(projectFiles: ProjectFiles, folder: string): Promise<Suite | undefined>;
  /** What installs the dependencies of the project in this very folder, if there is one. */
  install(projectFiles: ProjectFiles, folder: string): Promise<string | undefined>;
}

/** How the modules of one kind of project say that they depend on others in the repository. */
export interface Links {
  /** The names of the files that say so. */
  manifests: RegExp;
  /** The folders that one such file depends on, relative to its own. */
  usedBy(projectFiles: ProjectFiles, folder: string, name: string): Promise<string[]>;
}

/** A package, crate or project that is built and tested as one. */
export interface Module {
  folder: string;
  /** The folders of the modules that it depends on. */
  uses: string[];
  /** The same for its tests alone, where the two can be told apart. */
  testsUse?: string[];
  hasTests: boolean;
  /** Which part of it starts processes, and so may run code that it does not depend on. */
  opaque?: 'code' | 'tests';
}

/** How a tool's tests are selected by module. */
export interface Modules {
  /** A test command in which the tool can leave modules out. */
  command: RegExp;
  /** Files that only their own module compiles. */
  code: RegExp;
  /** A module cannot be built without testing those that it uses. */
  buildsWhatItTests?: boolean;
  /** Empty when it cannot be told who uses whom. `folder` is where the command runs. */
  list(projectFiles: ProjectFiles, folder: string): Promise<Module[]>;
}

/** A command that the project has written down, with the variables that are set around it. */
export interface Step extends Pick<ShellCommand, 'words' | 'folder'> {
  variables: Record<string, string>;
}

interface Surroundings extends Pick<ProjectFiles, 'env' | 'onDisk'> {
  fresh?: boolean;
  root?: string;
  /** Handed in, since reading a workflow takes the list of all tools, and the tools import this file. */
  readWorkflows(projectFiles: ProjectFiles): Promise<Step[]>;
}

const NOT_A_PROJECT = /^(__fixtures__|fixtures?|test[-_]?data|examples?|vendor|third_party|node_modules)$/;

/** A folder and those above it, nearest first, leaving out those whose manifests are only sample or foreign code. */
export function foldersAbove(folder: string): string[] {
  const folders = [''];
  for (const name of folder.split('/').filter(Boolean)) {
    if (NOT_A_PROJECT.test(name)) break;
    folders.unshift(posix.join(folders[0] ?? '', name));
  }
  return folders;
}

export const folderOf = (path: string): string => posix.dirname(path).replace(/^\.$/, '');
export const pathBetween = (from: string, to: string): string => posix.relative(`/${from}`, `/${to}`);

/** The value at a path of keys in a parsed manifest, whatever shape the manifest turns out to have. */
export function valueAt(data: unknown, ...keys: string[]): unknown {
  return keys.reduce((value, key) => (value as Record<string, unknown> | null | undefined)?.[key], data);
}

export function stringsIn(value: unknown): string[] {
  return Array.isArray(value) ? value.filter((item) => typeof item === 'string') : [];
}

export function entriesIn(table: unknown): [string, unknown][] {
  return typeof table === 'object' && table !== null ? Object.entries(table) : [];
}

/** Reads a tree for detection. Thousands of changed files share a few folders, so every answer is kept. */
export class ProjectFiles {
  private readonly answers = new Map<string, unknown>();
  private readonly tree: Tree;
  readonly env: Environment;
  /** Whether a root-relative path exists in the person's checkout. */
  readonly onDisk: (path: string) => boolean;
  /** Whether the install command runs before the tests. */
  readonly fresh: boolean;
  /** Where the person's checkout is, if there is one. */
  readonly root: string | undefined;
  /** What the tree's GitHub workflows run on a push or a pull request. */
  readonly workflowSteps: () => Promise<Step[]>;

  constructor(tree: Tree, { env, onDisk, fresh = false, root, readWorkflows }: Surroundings) {
    this.workflowSteps = () => this.once('workflow steps', () => readWorkflows(this));
    this.root = root;
    this.fresh = fresh;
    this.tree = tree;
    this.env = env;
    this.onDisk = onDisk;
  }

  once<Answer>(question: string, find: () => Answer): Answer {
    if (!this.answers.has(question)) this.answers.set(question, find());
    return this.answers.get(question) as Answer;
  }

  program(name: string): string | undefined {
    return this.once(`program ${name}`, () => findProgram(name, this.env));
  }

  list(folder: string): Promise<string[]> {
    return this.once(`list ${folder}`, () => this.tree.list(folder));
  }

  paths(): Promise<string[]> {
    return this.once('paths', () => this.tree.paths());
  }

  /** The files with such a name anywhere in the tree, but for those of sample or foreign code. */
  manifests(name: RegExp): Promise<string[]> {
    return this.once(`manifests ${name.source}`, async () =>
      (await this.paths()).filter(
        (path) => name.test(posix.basename(path)) && foldersAbove(folderOf(path))[0] === folderOf(path),
      ),
    );
  }

  async has(folder: string, ...names: string[]): Promise<boolean> {
    const present = await this.list(folder);
    return names.some((name) => present.includes(name));
  }

  /** The folders at or above one that hold any of the names, nearest first. */
  async holding(folder: string, ...names: string[]): Promise<string[]> {
    const found: string[] = [];
    for (const candidate of foldersAbove(folder)) if (await this.has(candidate, ...names)) found.push(candidate);
    return found;
  }

  /** Empty when the file is absent. */
  text(folder: string, name: string): Promise<string> {
    const path = posix.join(folder, name);
    return this.once(`text ${path}`, async () => {
      const text = (await this.has(folder, name)) ? await this.tree.read(path) : undefined;
      return text?.replace(/^\uFEFF/, '') ?? '';
    });
  }

  /** Undefined when the file is absent or its syntax is broken. */
  data(folder: string, name: string): Promise<unknown> {
    return this.once(`data ${posix.join(folder, name)}`, async () => {
      const text = await this.text(folder, name);
      if (!text) return undefined;
      let parse: (text: string) => unknown = JSON.parse;
      if (name.endsWith('.toml') || name === 'Pipfile') parse = (await import('smol-toml')).parse;
      if (/\.ya?ml$/.test(name)) parse = (await import('yaml')).parse;
      try {
        return parse(text);
      } catch {
        return undefined;
      }
    });
  }

  /** Files in a folder and, a few levels deep, in those of its subfolders that `enter` accepts. */
  async files(folder: string, enter: RegExp, depth = 4): Promise<string[]> {
    const found: string[] = [];
    for (const name of await this.list(folder)) {
      const path = posix.join(folder, name.replace(/\/$/, ''));
      if (!name.endsWith('/')) found.push(path);
      else if (depth > 0 && enter.test(name) && !NOT_A_PROJECT.test(posix.basename(path))) {
        for (const file of await this.files(path, /^[^.]/, depth - 1)) found.push(file);
      }
    }
    return found;
  }
}
