import { existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import { askGit, git, tryGit } from '../../platform/git/git.ts';
import { openRepository } from '../../platform/git/repository.ts';
import type { Event } from './event.ts';

export interface Remote {
  server: string;
  /** OWNER/NAME. */
  repository: string;
  token: string;
}

/** How far the base may have moved on before another fetch is needed. The last is git's word for everything. */
const FURTHER = [50, 2000, 2 ** 31 - 1];

const GIVE_UP_WHEN_STALLED = { GIT_HTTP_LOW_SPEED_LIMIT: '1', GIT_HTTP_LOW_SPEED_TIME: '300' };

/** In the environment of one git process, so that the token is in no file and on no command line. */
function credentials({ server, token }: Remote): Record<string, string> {
  const key = `http.${new URL(server).origin}/.extraheader`;
  return {
    GIT_CONFIG_COUNT: '2',
    // An empty value drops the header that a checkout left behind. GitHub refuses a request with two.
    GIT_CONFIG_KEY_0: key,
    GIT_CONFIG_VALUE_0: '',
    GIT_CONFIG_KEY_1: key,
    GIT_CONFIG_VALUE_1: `Authorization: basic ${Buffer.from(`x-access-token:${token}`).toString('base64')}`,
  };
}

/** Where a shallow clone ends, a commit looks as if it had no parent. */
async function hasWholeChange(folder: string, { commit, base = `${commit}^1` }: Event): Promise<boolean> {
  const { ok, stdout } = await tryGit(folder, ['rev-list', '--max-parents=0', commit, `^${base}`, '--']);
  return ok && (stdout.length === 0 || !(await openRepository(folder)).shallow);
}

/** Makes the folder a repository that holds the event's commit, its base and all between them. No file or ref moves. */
export async function fetchChange(folder: string, event: Event, remote: Remote): Promise<void> {
  const isNew = !existsSync(join(folder, '.git'));
  if (isNew) {
    mkdirSync(folder, { recursive: true });
    await git(folder, ['init', '--quiet']);
  }
  for (const further of FURTHER) {
    if (await hasWholeChange(folder, event)) return;
    const depth = Math.min(further + (event.pullRequest?.commits ?? 0), 2 ** 31 - 1);
    const limit = isNew || (await openRepository(folder)).shallow ? [`--depth=${depth}`] : [];
    const from = [`${remote.server}/${remote.repository}`, event.commit];
    const { ok, stderr } = await tryGit(
      folder,
      ['fetch', '--quiet', '--no-tags', '--no-recurse-submodules', '--no-auto-gc', ...limit, '--', ...from],
      { env: { ...credentials(remote), ...GIVE_UP_WHEN_STALLED } },
    );
    if (!ok)
      throw new ReadbackError(
        `Cannot fetch the change (${stderr}). Give the job \`permissions: { contents: read }\`, or run it again.`,
      );
  }
}

export async function parentsOf(folder: string, commit: string): Promise<string[]> {
  return (await askGit(folder, ['rev-parse', `${commit}^@`]))?.split('\n') ?? [];
}

/** Where a line of one commit stands in another. Undefined if the other does not have it. */
export async function lineMap(
  folder: string,
  [from, to]: [string, string],
  file: string,
): Promise<(line: number) => number | undefined> {
  const patch = await git(folder, ['diff-tree', '-r', '-U0', from, to, '--', `:(literal)${file}`]);
  const hunks = [...patch.matchAll(/^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@/gm)].map(
    ([, start, removed = 1, added = 1]) => ({ start: Number(start), removed: Number(removed), added: Number(added) }),
  );
  return (line) => {
    if (hunks.some(({ start, removed }) => start <= line && line < start + removed)) return undefined;
    return hunks.reduce((at, { start, removed, added }) => (start < line ? at + added - removed : at), line);
  };
}
