import { ReadbackError } from '../../../core/errors.ts';
import { isAncestor } from '../../../platform/git/commits.ts';
import { askGit, git } from '../../../platform/git/git.ts';
import { Remote } from '../../../platform/git/remote.ts';
import type { Project } from '../../../services/project.ts';
import { SETTINGS_FILE } from '../../../services/settings/settings.ts';
import type { Branch } from '../pinned.ts';
import type { RunSpec } from '../protocol/run.ts';

/** What the machines of one repository share. A commit travels under a ref of its own name, so a push can be repeated. */
export class SharedGit {
  readonly #root: string;
  readonly #remote: Remote;

  private constructor(root: string, remote: string) {
    this.#root = root;
    this.#remote = new Remote(root, remote);
  }

  static async open({ repository: { root, shallow } }: Project, remote: string): Promise<SharedGit> {
    if (shallow) throw new ReadbackError('--temporal needs the whole history. Run `git fetch --unshallow`.');
    if (!(await askGit(root, ['remote', 'get-url', '--', remote])))
      throw new ReadbackError(
        `The machines share a git remote, and there is none called "${remote}". Name it with --remote NAME.`,
      );
    return new SharedGit(root, remote);
  }

  /** By the first commit, which every clone agrees on and no other repository has. */
  async queue(): Promise<string> {
    const first = await askGit(this.#root, ['rev-list', '--first-parent', '--max-parents=0', 'HEAD']);
    if (!first) throw new ReadbackError('This clone has no commit. Check out the branch that runs merge into.');
    return `readback-${first.slice(0, 12)}`;
  }

  branch(name: string): Branch {
    const ref = `refs/heads/${name}`;
    return {
      tip: () => this.#remote.tipOf(ref),
      advance: async (tip, commit) => {
        const output = await this.#remote.advance(ref, tip, commit);
        return output === undefined ? undefined : { output };
      },
      whenRefused: `Let the judge's clone push to ${name}.`,
    };
  }

  /** Empty only if the commit has none. Settings that cannot be read must not turn into the defaults. */
  async settingsAt(commit: string): Promise<string> {
    const isThere = (await git(this.#root, ['ls-tree', commit, '--', SETTINGS_FILE])) !== '';
    return isThere ? git(this.#root, ['cat-file', 'blob', `${commit}:${SETTINGS_FILE}`]) : '';
  }

  /** With the settings of its base, which must be on the shared branch: whoever submits a run cannot choose its judge. */
  async withSettings(spec: RunSpec): Promise<RunSpec> {
    const tip = await this.branch(spec.branch).tip();
    if (!tip || !/^[\da-f]+$/.test(spec.base) || !(await isAncestor(this.#root, spec.base, tip)))
      throw new ReadbackError(
        `The base is not on ${this.#remote.name}'s ${spec.branch}, where the other machines look for it. Push it first.`,
      );
    return { ...spec, settings: await this.settingsAt(spec.base) };
  }

  send(id: string, commit: string): Promise<void> {
    return this.#remote.push(commit, `refs/readback/commits/${id}/${commit}`);
  }

  receive(id: string, commit: string): Promise<void> {
    return this.#remote.fetch(commit, `refs/readback/commits/${id}/${commit}`);
  }

  drop(id: string): Promise<void> {
    return this.#remote.deleteUnder(`refs/readback/commits/${id}`);
  }
}
