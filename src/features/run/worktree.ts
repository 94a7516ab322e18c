import { existsSync, lstatSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import type { LeftOut } from '../../core/verdict.ts';
import { editTree } from '../../platform/git/edit-tree.ts';
import { ignoredPaths } from '../../platform/git/ignored.ts';
import { openRepository } from '../../platform/git/repository.ts';
import { WorkingTree } from '../../platform/git/snapshot.ts';
import { addWorktree } from '../../platform/git/worktrees.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { isInside, removeTree } from '../../platform/paths.ts';
import { isSensitiveFile } from '../../platform/secrets/sensitive-files.ts';
import type { Project } from '../../services/project.ts';
import { carryInto } from '../../services/sandbox/carry.ts';
import { fitEnvironment } from '../../services/sandbox/environment.ts';
import { planCarry } from '../../services/sandbox/ignored-files.ts';
import { redirectPythonImports } from '../../services/sandbox/python-imports.ts';
import { runFolder, worktreeOf } from './pinned.ts';
import type { RunSpec } from './protocol/run.ts';

/** Written once the worktree is whole. */
interface Readiness {
  version: 1;
  /** The commit whose files the worktree had when it was last made or recorded. */
  at?: string;
  /** What was brought from the person's checkout. */
  carried: string[];
}

/** A run's own checkout, with the person's installed dependencies. */
export class RunWorktree {
  readonly folder: string;
  readonly #project: Project;
  readonly #spec: RunSpec;
  readonly #file: string;
  #readiness: Readiness;

  constructor(project: Project, spec: RunSpec) {
    this.folder = worktreeOf(project, spec.id);
    this.#project = project;
    this.#spec = spec;
    this.#file = join(runFolder(project, spec.id), 'ready.json');
    this.#readiness = readJsonFile<Readiness>(this.#file, { version: 1, carried: [] });
  }

  get carried(): readonly string[] {
    return this.#readiness.carried;
  }

  /** Leaves it as it is if it already stands on `from`, so that the work of an attempt that was cut off is kept. */
  async prepare(from: string): Promise<void> {
    if (this.#readiness.at === from && existsSync(this.folder)) return;
    const { repository, stateHome } = this.#project;
    if (repository.hasWorkingTree && isInside(this.folder, repository.root))
      throw new ReadbackError(
        `A run's worktree must lie outside the checkout, and ${stateHome} does not. Set READBACK_HOME to another folder.`,
      );
    removeTree(this.#file);
    const [ignored] = await Promise.all([
      ignoredPaths(repository),
      addWorktree(repository.root, this.folder, this.#spec.base, from),
    ]);
    const carried = planCarry(
      repository.root,
      ignored.filter((path) => !isSensitiveFile(path)),
    );
    carryInto(carried, { copy: this.folder, root: this.folder, linksOnlyPackages: true });
    this.#readiness.carried = carried.map(({ path }) => path);
    this.standsOn(from);
  }

  standsOn(commit: string): void {
    this.#readiness = { ...this.#readiness, at: commit };
    writeJsonFile(this.#file, this.#readiness);
  }

  /** What makes the project's tools, and Python's editable installs, lead to the worktree's code. */
  environment(scratch: string): Record<string, string> {
    const { root } = this.#project.repository;
    const env = { ...process.env } as Record<string, string>;
    const stage = {
      copy: this.folder,
      root: this.folder,
      folder: '',
      scratch,
      cache: scratch,
      env,
      sandboxed: false,
      offline: false,
    };
    removeTree(join(scratch, 'python-imports'));
    mkdirSync(scratch, { recursive: true, mode: 0o700 });
    fitEnvironment(stage, root, new Set(this.carried));
    redirectPythonImports(stage, [root]);
    return Object.fromEntries(Object.entries(env).filter(([name, value]) => process.env[name] !== value));
  }

  async snapshot(): Promise<{ tree: string; leftOut: LeftOut[] }> {
    const { commonFolder } = this.#project.repository;
    const repository = await openRepository(this.folder).catch(() => undefined);
    if (repository?.commonFolder !== commonFolder)
      throw new ReadbackError(
        `${this.folder} is no longer a worktree of this repository. Restore its .git file, or cancel the run.`,
      );
    const working = new WorkingTree(repository, this.#project.stateHome);
    try {
      const { tree, missed, leftOut } = await working.snapshot();
      const [lost] = missed;
      if (lost) throw new ReadbackError(`${join(this.folder, lost.item)} could not be recorded: it is ${lost.reason}.`);
      // A pattern such as `venv/` does not ignore the link that stands in for the folder.
      const links = this.carried.filter((path) =>
        lstatSync(join(this.folder, path), { throwIfNoEntry: false })?.isSymbolicLink(),
      );
      const edits = links.map((path) => ({ path }));
      return { tree: await editTree(repository, tree, edits), leftOut };
    } finally {
      working.close();
    }
  }
}
