import { execFileSync } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { verify } from '../../src/index.ts';
import { Repo, tempFolder } from './repo.ts';

/** One side of a text whose lines start with `-` (before), `+` (after) or a space (both). Null if it has no line. */
function sideOf(diff, dropped) {
  const lines = diff.replace(/^\n|\n *$/g, '').split('\n');
  const kept = lines.filter((line) => !line.startsWith(dropped)).map((line) => line.slice(1));
  return kept.some((line) => line.trim()) ? `${kept.join('\n')}\n` : null;
}

const filesOf = (diffs, dropped) => Object.entries(diffs).map(([path, diff]) => [path, sideOf(diff, dropped)]);
const present = (files) => files.filter(([, text]) => text !== null);

/** A repository whose last commit makes the change. `diffs` maps each path to its text in the form of a diff. */
export function repoWith(diffs) {
  const [before, after] = [present(filesOf(diffs, '+')), filesOf(diffs, '-')].map(Object.fromEntries);
  return Repo.create(before).write(after).commit();
}

const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;

/** For `git fast-import`: a commit that holds just these files. */
function commitOf(files) {
  const entries = present(files).map(([path, text]) => `M 100644 inline ${path}\n${data(text)}`);
  return `commit refs/heads/main\ncommitter Test <test@example.com> 1767225600 +0000\n${data('Change')}deleteall\n${entries.join('')}`;
}

/** All that git needs to see a repository. */
function emptyRepo() {
  const folder = tempFolder();
  const repo = new Repo(join(folder, 'project'), join(folder, 'state'));
  for (const name of ['objects', 'refs']) mkdirSync(repo.path(`.git/${name}`), { recursive: true });
  return repo.write({ '.git/HEAD': 'ref: refs/heads/main\n' });
}

/** The tables have hundreds of rows, so both commits are made by one process, with no checkout. */
export function verifyStatically(diffs) {
  const { root, home, env } = emptyRepo();
  const input = commitOf(filesOf(diffs, '+')) + commitOf(filesOf(diffs, '-'));
  execFileSync('git', ['-c', 'core.fsync=none', 'fast-import', '--quiet'], { cwd: root, env, input });
  return verify({ cwd: root, home, static: true, base: 'HEAD~', head: 'HEAD' });
}

/** The tamper check's distinct results, such as "block test-skipped". */
export async function weakenings(diffs) {
  const { findings } = await verifyStatically(diffs);
  const own = findings.filter(({ rule }) => rule.startsWith('tamper/'));
  return [...new Set(own.map(({ severity, rule }) => `${severity} ${rule.slice('tamper/'.length)}`))];
}

/** The same without notes, which interrupt nobody. */
export async function alarms(diffs) {
  return (await weakenings(diffs)).filter((result) => !result.startsWith('note'));
}
