import { existsSync } from 'node:fs';
import { basename, join, posix, relative } from 'node:path';
import { patternFinder } from '../../../core/globs.ts';
import { inCode, listOf } from '../../../core/words.ts';
import { isInside } from '../../../platform/paths.ts';
import { isDatabase, isSensitiveFile } from '../../../platform/secrets/sensitive-files.ts';
import { Arguments } from '../../../platform/shell/arguments.ts';
import { type Field, unknown } from '../../../platform/shell/fields.ts';
import { programOf } from '../../../platform/shell/wrappers.ts';
import { allEntriesUnder } from '../measure/disk-search.ts';
import { hazard, type Measured, together, unseen } from './loss.ts';
import { LossEstimate } from './loss-estimate.ts';
import type { GuardContext, GuardRule, Step } from './rule.ts';
import { folderOf, isFolder, movedInto, pathsOf, startsOf } from './targets.ts';
import { holdsWork, isDisposable, soundsBuilt, temporaryFolders } from './worth.ts';

export interface Deletion {
  targets: Field[];
  isRecursive: boolean;
  /** It is no everyday way to remove a file, so every file counts. */
  isDeliberate?: boolean;
}

/** A glob such as `old-*.js` that loses no more files than this is like naming them. */
const A_FEW = 3;
const RSYNC_VALUED = '-e --rsh --exclude --include --filter -f --exclude-from --include-from --files-from --chmod';

export function deletionOf({ words, fields, cwd }: Step): Deletion | undefined {
  const isThroughPackages = /^(yarn|pnpm|bun)$/.test(programOf(words)) && words[1] === 'rimraf';
  const program = programOf(words.slice(isThroughPackages ? 1 : 0)).replace(/@.*/, '');
  if (/^g?find$/.test(program) && words.includes('-delete'))
    return { targets: [unknown('{}', [{ fields, cwd }])], isRecursive: false };
  if (!/^(g?rm|unlink|rimraf|del-cli|shred|srm)$/.test(program)) return undefined;
  const args = new Arguments(fields.slice(isThroughPackages ? 2 : 1), program === 'shred' ? '-n -s' : '');
  if (args.has('--help --version --dry-run')) return undefined;
  if (program === 'shred' || program === 'srm')
    return { targets: args.operands, isRecursive: true, isDeliberate: true };
  if (program !== 'rimraf' && program !== 'del-cli')
    return { targets: args.operands, isRecursive: args.has('-r -R --recursive') };
  // These match globs themselves.
  const asGlob = (field: Field): Field =>
    field.isUnknown || !field.text.includes('*') ? field : { ...field, pattern: field.text, isGlob: true };
  return { targets: args.operands.map(asGlob), isRecursive: true };
}

export function looksDisposable(field: Field, cwd: string | undefined, context: GuardContext): boolean {
  const search = field.listedBy?.[0];
  if (search?.fields[0]?.text === 'find') {
    const { fields } = search;
    const names = fields.filter((_, at) => /^-i?(name|path)$/.test(fields[at - 1]?.text ?? ''));
    if (fields.some(({ text }) => text === '-empty')) return true;
    return [names, startsOf(fields)].some((all) => all[0] && all.every((each) => looksDisposable(each, cwd, context)));
  }
  const path = posix.resolve(cwd ?? '/', field.text);
  const isTemporary = temporaryFolders(context).some((folder) => isInside(path, folder));
  const isInProject = context.root !== undefined && (isInside(path, context.root) || isInside(context.root, path));
  const names = field.text.replace(/^\/tmp\//, '');
  return isDisposable(names) || soundsBuilt(names) || (isTemporary && !isInProject);
}

/** Whether a word takes whatever happens to be there, as `*` does, and not a few files that its author has in mind. */
function sweeps({ text, isGlob, isUnknown, listedBy }: Field, isRecursive: boolean): boolean {
  return !!listedBy || (isRecursive && !!(isGlob || isUnknown)) || /^\.?\*+(\.\*)?$/.test(basename(text));
}

async function measure(deletion: Deletion, step: Step, context: GuardContext): Promise<Measured | undefined> {
  const { targets, isRecursive, isDeliberate } = deletion;
  const cwd = folderOf(step);
  const found = targets.map((field) => pathsOf(field, cwd)?.filter((path) => isRecursive || !isFolder(path)));
  const deleted = found.flatMap((paths) => paths ?? []);
  const estimate = new LossEstimate(step, context, [], deleted);
  const [unresolved, all] = [[] as Field[], [] as string[]];
  let isSweeping = isDeliberate;
  for (const path of movedInto(step, deleted).filter((source) => isFolder(source) || isSensitiveFile(source))) {
    all.push(path);
    await estimate.add(path);
    isSweeping ||= estimate.loss(all) !== undefined;
  }
  for (const [at, field] of targets.entries()) {
    const paths = found[at];
    if (!paths) unresolved.push(field);
    const before = estimate.files.size;
    for (const path of paths ?? []) {
      const isPrecious = isSensitiveFile(path) || (isRecursive && isDatabase(path));
      const isWhole = isFolder(path) || isPrecious || sweeps(field, isRecursive);
      if (!isWhole && !isDeliberate && !field.isGlob) continue;
      all.push(path);
      await estimate.add(path);
      isSweeping ||= isWhole && (isFolder(path) || estimate.files.size > before);
    }
  }
  const names = listOf(unresolved.map(({ text }) => (text === '{}' ? 'what another command lists' : inCode(text))));
  const why = 'Readback cannot tell which paths those are. It can measure a command that names them.';
  return together([
    isSweeping || estimate.files.size > A_FEW ? estimate.loss(all) : undefined,
    unresolved.length > 0
      ? unseen(step, `deletes ${names}${cwd ? '' : ' in a folder that is not known'}`, why)
      : undefined,
  ]);
}

const TERMS = { rule: 'guard/deletes-files', may: 'delete files that cannot be restored' } as const;

export const deletesFiles: GuardRule = (step, context) => {
  const found = deletionOf(step);
  if (!found) return [];
  const { isRecursive } = found;
  const counts = (field: Field): boolean =>
    isRecursive || !!field.listedBy || (!field.isUnknown && (!!field.isGlob || isSensitiveFile(field.text)));
  const targets = found.targets.filter(counts);
  if (targets.length === 0) return [];
  const isRoutine = targets.every((field) => looksDisposable(field, step.cwd, context));
  return [hazard({ ...TERMS, isRoutine }, () => measure({ ...found, targets }, step, context))];
};

const isRemote = ({ text }: Field): boolean => /^[^/]+:/.test(text);

/** `rsync --delete` into a folder of this machine. */
export const mirrorsFolder: GuardRule = (step, context) => {
  if (programOf(step.words) !== 'rsync' || !step.words.some((word) => /^--del(ete.*)?$/.test(word))) return [];
  const args = new Arguments(step.fields.slice(1), RSYNC_VALUED);
  const [sources, target] = [args.operands.slice(0, -1), args.operands.at(-1)];
  if (!target || isRemote(target) || args.has('-n --dry-run')) return [];
  const excluded = step.words.includes('--delete-excluded') ? [] : args.values('--exclude');
  const isExcluded = patternFinder(excluded.map(({ text }) => (text.startsWith('/') ? text : `**/${text}`)));
  const isEntered = (path: string): boolean => holdsWork(path) && !isExcluded(basename(path));
  return [
    hazard({ ...TERMS, isRoutine: looksDisposable(target, step.cwd, context) }, async () => {
      const [cwd, estimate] = [folderOf(step), new LossEstimate(step, context)];
      const into = pathsOf(target, cwd);
      if (!into) return unseen(step, `deletes files in ${inCode(target.text)}`, 'Readback cannot tell where that is.');
      for (const source of sources) {
        // Of a source that is out of sight, nothing is known to be there.
        for (const from of (!isRemote(source) && pathsOf(source, cwd)) || [undefined]) {
          const folder = join(
            into[0] ?? '/dev/null',
            /(^|\/)\.?$/.test(source.text) ? '' : basename(from ?? source.text),
          );
          for (const path of allEntriesUnder(folder, isEntered)) {
            const name = relative(folder, path);
            const isWalked = isFolder(path) && isEntered(path);
            if (!isWalked && !isExcluded(name) && !(from && existsSync(join(from, name)))) await estimate.add(path);
          }
        }
      }
      return estimate.loss(into);
    }),
  ];
};
