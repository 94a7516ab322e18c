import { posix } from 'node:path';
import { listOf } from '../../../../core/words.ts';
import { stateOfPath } from '../../../../platform/disk.ts';
import { stateOfSources } from '../../measure/content.ts';
import { filesMatching } from '../../measure/files.ts';
import { ToolArguments } from './arguments.ts';
import { type Call, hazardOf, type OutsideRule, pathFrom } from './call.ts';
import { sshAccount } from './elsewhere.ts';

const VALUED = new Map([
  ['scp', '-c -D -F -i -J -l -o -P -S -X'],
  [
    'rsync',
    '-e --rsh -f --filter --exclude --include --exclude-from --include-from --files-from --rsync-path --port --chmod --chown --timeout --bwlimit --backup-dir --suffix --link-dest --log-file --password-file',
  ],
]);
const REMOTE = /^(?:(?:scp|rsync):\/\/([^/]+)|([^/:]+):)(.*)$/;
const REBUILT = /(^|\/)(node_modules|__pycache__|\.cache|\.next|\.venv)\/?\*?$/;

function isScratch(path: string): boolean {
  return /^(\/var)?\/tmp(\/|$)/.test(posix.normalize(path));
}

function copyOf({ words }: Call): { args: ToolArguments; host: string; path: string } | undefined {
  const start = words[0] === 'sshpass' ? words.findIndex((word) => VALUED.has(word)) : 0;
  const valued = VALUED.get(posix.basename(words[start] ?? ''));
  if (!valued) return undefined;
  const args = new ToolArguments(words.slice(start), valued);
  const [, url, host = url, path = ''] = REMOTE.exec(args.operands.at(-1) ?? '') ?? [];
  const keeps = args.has('-n --list-only -b --backup') || (args.has('--ignore-existing') && !deletes(args));
  if (!host || args.operands.length < 2 || args.isRehearsal || isScratch(path)) return undefined;
  return args.program === 'rsync' && keeps ? undefined : { args, host, path };
}

function deletes(args: ToolArguments): boolean {
  return args.has('--del --delete --delete-before --delete-during --delete-delay --delete-after --delete-excluded');
}

export const remoteCopyRule: OutsideRule = (call) => {
  const copy = copyOf(call);
  if (!copy) return [];
  return [
    hazardOf(call, { rule: 'guard/remote-files', may: `overwrite files on ${copy.host}` }, async (loaded) => {
      const { args, host, path } = copyOf(loaded) ?? copy;
      const sources = args.operands.slice(0, -1);
      const paths = sources.flatMap((word) => pathFrom(call, word) ?? []).flatMap(filesMatching);
      // A whole project with its installed packages is too large to read.
      const states = paths.map(async (each) => (await stateOfPath(each)) ?? stateOfSources(each).catch(() => null));
      return {
        says: `overwrites ${deletes(args) ? 'and deletes ' : ''}files at ${host}:${path || '~'} with ${listOf(sources)}`,
        account: sshAccount(host, call.env),
        states: await Promise.all(states),
        unmeasured: 'Readback cannot see the remote files, which may hold edits that exist nowhere else.',
        about: paths.map((name) => ({ kind: 'path', name })),
      };
    }),
  ];
};

export const remoteDeletionRule: OutsideRule = (call) => {
  if (call.place?.kind !== 'host') return [];
  const args = new ToolArguments(call.words, '');
  const isFind = args.program === 'find' && (call.words.includes('-delete') || call.words.includes('rm'));
  if (!isFind && !(args.program === 'rm' && args.has('-r -R --recursive'))) return [];
  const paths = (isFind ? args.operands.slice(0, 1) : args.operands)
    .map((path) => (/^[/~${]/.test(path) ? path : posix.join(call.folder, path)))
    .filter((path) => !isScratch(path) && !REBUILT.test(path));
  if (paths.length === 0) return [];
  const what = `${isFind ? 'files under ' : ''}${listOf(paths)}`;
  return [
    hazardOf(call, { rule: 'guard/remote-files', may: `delete ${what}` }, () => ({
      says: `deletes ${what}`,
      details: paths.length > 3 ? paths : [],
      unmeasured: 'Readback cannot see the remote files.',
    })),
  ];
};
