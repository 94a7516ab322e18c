import { askGit, tryGit } from './git.ts';

/** The remote cannot be reached just now. Trying again may fix it. */
export class RemoteError extends Error {
  override name = 'RemoteError';
}

const QUIET = ['--quiet', '--no-verify', '--no-follow-tags', '--recurse-submodules=no'];

/** A step heartbeats while git waits, so a transfer that stalls would hold it, and the turn to merge, for days. */
const GIVES_UP = { env: { GIT_HTTP_LOW_SPEED_LIMIT: '1', GIT_HTTP_LOW_SPEED_TIME: '300' } };

/** A git remote, used without moving any of the clone's own refs, so that many steps can use one clone at once. */
export class Remote {
  readonly #root: string;
  readonly name: string;

  constructor(root: string, name: string) {
    this.#root = root;
    this.name = name;
  }

  /** The commit that a ref has there, which is then at hand here too. */
  async tipOf(ref: string): Promise<string | undefined> {
    const [tip] = (await this.#refs(ref)).find(([, name]) => name === ref) ?? [];
    if (tip) await this.fetch(tip, ref);
    return tip;
  }

  async fetch(commit: string, ref: string): Promise<void> {
    if (await askGit(this.#root, ['rev-parse', '--verify', '--quiet', `${commit}^{commit}`])) return;
    await this.#git([
      'fetch',
      '--quiet',
      '--no-tags',
      '--no-write-fetch-head',
      '--no-auto-gc',
      '--refmap=',
      '--',
      this.name,
      ref,
    ]);
  }

  async push(commit: string, ref: string): Promise<void> {
    await this.#git(['push', ...QUIET, '--', this.name, `${commit}:${ref}`]);
  }

  /** Moves a ref only if it still is at `from`. Gives the remote's reason if it would not. */
  async advance(ref: string, from: string, to: string): Promise<string | undefined> {
    const args = [
      'push',
      ...QUIET,
      '--porcelain',
      `--force-with-lease=${ref}:${from}`,
      '--',
      this.name,
      `${to}:${ref}`,
    ];
    const { ok, stdout, stderr } = await tryGit(this.#root, args, GIVES_UP);
    if (ok) return undefined;
    if (/^!/m.test(stdout.toString())) return `${/^!.*\t(.*)$/m.exec(stdout.toString())?.[1]}\n${this.#tidy(stderr)}`;
    throw new RemoteError(this.#tidy(stderr));
  }

  async deleteUnder(prefix: string): Promise<void> {
    const refs = (await this.#refs(`${prefix}/*`)).map(([, name]) => `:${name}`);
    if (refs.length > 0) await this.#git(['push', ...QUIET, '--', this.name, ...refs]);
  }

  async #refs(pattern: string): Promise<string[][]> {
    return (await this.#git(['ls-remote', '--', this.name, pattern]))
      .split('\n')
      .filter(Boolean)
      .map((line) => line.split('\t'));
  }

  /** An address may hold a token. */
  #tidy(stderr: string): string {
    return stderr.replace(/\/\/[^/\s]+@/g, '//').slice(0, 2000);
  }

  async #git(args: string[]): Promise<string> {
    const { ok, stdout, stderr } = await tryGit(this.#root, args, GIVES_UP);
    if (!ok) throw new RemoteError(`git ${args[0]} ${this.name} failed: ${this.#tidy(stderr)}`);
    return stdout.toString();
  }
}
