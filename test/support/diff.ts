import { verify } from '../../src/index.ts';
import { Repo } from './repo.ts';

/** One side of a text whose lines start with `-` (before), `+` (after) or a space (both). Null if it has no line. */
function sideOf(diff, dropped) {
  const lines = diff.replace(/^\n|\n *$/g, '').split('\n');
  const kept = lines.filter((line) => !line.startsWith(dropped)).map((line) => line.slice(1));
  return kept.some((line) => line.trim()) ? `${kept.join('\n')}\n` : null;
}

/** A repository whose last commit makes the change. `diffs` maps each path to its text in the form of a diff. */
export function repoWith(diffs) {
  const sides = Object.entries(diffs).map(([path, diff]) => [path, sideOf(diff, '+'), sideOf(diff, '-')]);
  const before = sides.filter(([, old]) => old !== null).map(([path, old]) => [path, old]);
  const after = sides.map(([path, , now]) => [path, now]);
  return Repo.create(Object.fromEntries(before)).write(Object.fromEntries(after)).commit();
}

export function verifyStatically(diffs) {
  const repo = repoWith(diffs);
  return verify({ cwd: repo.root, home: repo.home, static: true, base: 'HEAD~', head: 'HEAD' });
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
