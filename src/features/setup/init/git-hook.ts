import { existsSync, lstatSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { isMap, parseDocument } from 'yaml';
import { isTracked } from '../../../agents/setup/git-exposure.ts';
import { machineProgram } from '../../../agents/setup/hook-command.ts';
import type { FileEdit } from '../../../agents/setup/text-file.ts';
import { readText } from '../../../agents/setup/text-file.ts';
import { ReadbackError } from '../../../core/errors.ts';
import { BLOCKED_PUSH, hookFileOf } from '../../../platform/git/hooks.ts';
import type { Repository } from '../../../platform/git/repository.ts';
import { findOnPath, isInside } from '../../../platform/paths.ts';

export interface GitHookPlan {
  action: 'add' | 'keep' | 'remove';
  file: string;
  edits: FileEdit[];
  /** What is left for the person to do. */
  next?: string;
}

const [BEGIN, END] = ['# readback: begin', '# readback: end'];
const BLOCK = new RegExp(`${BEGIN}\\r?\\n[\\s\\S]*?${END}\\r?\\n`);
const SHEBANG = '#!/bin/sh\n';
const MADE = "# Readback's `init --git` made this file.\n";
/** With no dot, since Node refuses a module whose ending it does not know. */
const SET_ASIDE = 'pre-push-before-readback';
const CHAINED = `exec "$(dirname "$0")/${SET_ASIDE}" "$@"\n`;
const LEFTHOOK_FILES = ['', '.', '.config/'].flatMap((start) =>
  ['yml', 'yaml', 'toml', 'json'].map((end) => `${start}lefthook.${end}`),
);
const LEFTHOOK_KEY = ['pre-push', 'commands', 'readback'];

/** A file that other machines read names no path of this one. */
const commandFor = (isShared: boolean): string =>
  `${isShared ? 'readback' : machineProgram()} hook git || [ $? -ne ${BLOCKED_PUSH} ]`;

/** It goes first, since a hook may end in `exec`, and hands git's lines on to whatever follows. */
const blockFor = (isShared: boolean, isHusky: boolean): string => `${BEGIN}
readback_refs=$(cat)
${isHusky ? '[ "$HUSKY" = 0 ] || ' : ''}printf '%s\\n' "$readback_refs" | ${commandFor(isShared)} || exit 1
[ -z "$readback_refs" ] || exec <<READBACK
$readback_refs
READBACK
${END}
`;

const isHuskys = (file: string): boolean => file.includes('/.husky/');
const isForOthers = async (file: string): Promise<boolean> => isHuskys(file) || (await isTracked(file));

async function planScript(file: string): Promise<FileEdit[]> {
  const before = readText(file);
  const block = blockFor(await isForOthers(file), isHuskys(file));
  const edit = (after: string): FileEdit[] =>
    after === before ? [] : [{ path: file, before, after, isProgram: true }];
  if (before === undefined) return edit(`${SHEBANG}${MADE}${block}`);
  if (BLOCK.test(before)) return edit(before.replace(BLOCK, () => block));
  const [shebang = ''] = /^#!.*\n/.exec(before) ?? [];
  // One that git does not run is as the person left it, and must not come alive.
  if (!isHuskys(file) && !(statSync(file).mode & 0o111))
    throw new ReadbackError(
      `${file} exists and is not executable. Remove it or make it executable, and run this again.`,
    );
  if (shebang === '' || /\b(ba|da|k|z)?sh\b/.test(shebang))
    return edit(`${shebang}${block}${before.slice(shebang.length)}`);
  const aside = join(dirname(file), SET_ASIDE);
  if (lstatSync(file).isSymbolicLink() || existsSync(aside))
    throw new ReadbackError(
      `${file} is no shell script, and cannot be set aside. Have it run \`readback hook git\`, and fail if that exits with ${BLOCKED_PUSH}.`,
    );
  return [{ path: aside, after: before, isProgram: true }, ...edit(`${SHEBANG}${MADE}${block}${CHAINED}`)];
}

function unplanScript(file: string): FileEdit[] {
  const isOurs = existsSync(file) && readFileSync(file).includes(BEGIN);
  const before = isOurs ? readText(file) : undefined;
  if (before === undefined) return [];
  const rest = before.replace(BLOCK, '');
  const aside = join(dirname(file), SET_ASIDE);
  const original = rest === `${SHEBANG}${MADE}${CHAINED}` ? readText(aside) : undefined;
  if (original !== undefined)
    return [
      { path: file, before, after: original },
      { path: aside, before: original },
    ];
  return [{ path: file, before, after: rest === `${SHEBANG}${MADE}` ? undefined : rest.replace(MADE, '') }];
}

/** Lefthook writes its hooks anew whenever its settings change, so Readback goes into the person's local settings. */
function planLefthook(root: string, file: string, isRemoval: boolean): FileEdit[] {
  // Unless a command takes files of its own, Lefthook skips it when the checked-out branch has nothing to push.
  const [run, files] = [`${commandFor(false)} # {files}`, `echo ${relative(root, file)}`];
  const before = readText(file);
  const document = parseDocument(before ?? '');
  if (document.errors[0]) throw new ReadbackError(`${file} is not valid YAML. Fix it, and run this again.`);
  if (isRemoval && !document.hasIn(LEFTHOOK_KEY)) return [];
  if (!isRemoval && document.getIn([...LEFTHOOK_KEY, 'run']) === run) return [];
  if (!isRemoval) document.setIn(LEFTHOOK_KEY, document.createNode({ run, files, use_stdin: true }));
  else
    for (const path of [3, 2, 1].map((length) => LEFTHOOK_KEY.slice(0, length))) {
      const node = document.getIn(path);
      if (path.length === 3 || (isMap(node) && node.items.length === 0)) document.deleteIn(path);
    }
  const after = document.toString({ lineWidth: 0 });
  return [{ path: file, before, after: after.trim() === '{}' ? undefined : after }];
}

/** Undefined if there is nothing to remove. */
export async function planGitHook(
  { root, commonFolder }: Repository,
  isRemoval: boolean,
): Promise<GitHookPlan | undefined> {
  const [live, plainHook] = [await hookFileOf(root, 'pre-push'), join(commonFolder, 'hooks', 'pre-push')];
  // Husky turns git's own folder off as soon as a new clone's packages are installed.
  const awaitsHusky =
    live === plainHook && existsSync(join(root, '.husky')) && readText(join(root, 'package.json'))?.includes('"husky"');
  const script = awaitsHusky ? join(root, '.husky', 'pre-push') : live;
  const lefthook = LEFTHOOK_FILES.find((name) => existsSync(join(root, name)));
  const local = join(root, (lefthook ?? 'lefthook.yml').replace(/lefthook\.\w+$/, 'lefthook-local.yml'));
  if (isRemoval) {
    // pre-commit renames the hook that it finds.
    const scripts = [...new Set([script, plainHook, `${plainHook}.legacy`])];
    const edits = [
      ...scripts.flatMap(unplanScript),
      ...(readText(local)?.includes('readback') ? planLefthook(root, local, true) : []),
    ];
    return edits[0] && { action: 'remove', file: edits[0].path, edits };
  }
  if (!lefthook && ![root, commonFolder].some((folder) => isInside(script, folder)))
    throw new ReadbackError(
      `core.hooksPath puts this repository's hooks in ${dirname(script)}, which others may share. Have its pre-push run \`readback hook git\`, and fail if that exits with ${BLOCKED_PUSH}.`,
    );
  const edits = lefthook ? planLefthook(root, local, false) : await planScript(script);
  const isOffPath = !lefthook && (await isForOthers(script)) && !findOnPath('readback', process.env.PATH);
  const steps = [
    lefthook && !existsSync(live) && 'Run `lefthook install`, so that git calls it before a push.',
    !lefthook && awaitsHusky && 'Husky is not installed in this clone. Run `npx husky`, so that git calls it.',
    isOffPath &&
      'That file is shared, so it calls `readback`, which is not on the PATH. Until it is, pushes go unchecked.',
  ];
  const next = steps.filter(Boolean).join(' ') || undefined;
  return { action: edits.length > 0 ? 'add' : 'keep', file: lefthook ? local : script, edits, next };
}
