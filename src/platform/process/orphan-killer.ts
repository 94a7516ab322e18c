import { spawn } from 'node:child_process';
import { rmSync } from 'node:fs';
import { readJsonFile, writeJsonFile } from '../json-file.ts';
import { injectedPath } from '../package-files.ts';
import { endTree, type ProcessTree, startOf } from './tree.ts';

/** Its input ends without a line only when Readback dies. Until then it costs no more than a shell. */
const WAIT = 'read -r released || exec "$@"';

/** Sees to it that a tree does not outlive Readback. Returns what ends it. */
export function watchTree(pid: number, mark: string, recordFile: string): () => void {
  const tree: ProcessTree = { pid, started: startOf(pid), mark };
  const argv = ['-c', WAIT, 'sh', process.execPath, injectedPath('orphan-killer.cjs'), JSON.stringify(tree)];
  const killer = spawn('/bin/sh', argv, { cwd: '/', detached: true, stdio: ['pipe', 'ignore', 'ignore'] });
  for (const source of [killer, killer.stdin]) source.on('error', () => {});
  writeJsonFile(recordFile, { version: 1, ...tree });
  return () => {
    endTree(tree);
    rmSync(recordFile, { force: true });
    killer.stdin.end('\n');
  };
}

/** For a tree whose orphan killer was killed along with Readback. */
export function endRecordedTree(recordFile: string): void {
  const tree = readJsonFile(recordFile, { version: 1, pid: 0, started: 0, mark: '' });
  if (/^READBACK_TREE_\w{32}$/.test(tree.mark)) endTree(tree);
  rmSync(recordFile, { force: true });
}
