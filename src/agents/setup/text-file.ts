import * as fs from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { messageOf, ReadbackError } from '../../core/errors.ts';

/** An absent side is a file that does not exist. */
export interface FileEdit {
  path: string;
  before?: string;
  after?: string;
  /** A new file is to be executable. */
  isProgram?: boolean;
}

/** Where a write to `path` lands, even if that file or the end of a link does not exist yet. */
export function realPlaceOf(path: string): string {
  try {
    return fs.realpathSync(path);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') return path;
    const folder = realPlaceOf(dirname(path));
    const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
    return isLink ? realPlaceOf(resolve(folder, fs.readlinkSync(path))) : join(folder, basename(path));
  }
}

/** Keeps a byte order mark, and refuses bytes that would not survive being written back. */
export function readText(path: string): string | undefined {
  try {
    if (!fs.statSync(path).isFile()) throw new Error('it is not a file');
    return new TextDecoder('utf-8', { fatal: true, ignoreBOM: true }).decode(fs.readFileSync(path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
    const cause = error instanceof TypeError ? 'it is not UTF-8' : messageOf(error);
    throw new ReadbackError(`Cannot read ${path} (${cause}). Make it a plain UTF-8 file that you can read.`);
  }
}

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

function backUp(path: string, text: string, stateHome: string): string {
  const folder = join(stateHome, 'backups');
  fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
  const time = new Date().toISOString().replace(/[-:.]/g, '');
  const backup = join(folder, `${time}-${process.pid}-${basename(dirname(path))}-${basename(path)}`);
  // Agents' settings often hold keys.
  fs.writeFileSync(backup, text, { mode: 0o600 });
  return backup;
}

export function replaceFile(place: string, text: string): void {
  const old = fs.statSync(place, { throwIfNoEntry: false });
  const draft = `${place}.readback-${process.pid}`;
  fs.mkdirSync(dirname(place), { recursive: true });
  try {
    fs.writeFileSync(draft, text, { flag: 'wx', flush: true, mode: old ? 0o600 : 0o666 });
    if (old && process.getuid?.() === 0) fs.chownSync(draft, old.uid, old.gid);
    if (old) fs.chmodSync(draft, old.mode);
    fs.renameSync(draft, place);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

function requireReady({ path, before }: FileEdit): void {
  if (readText(path) !== before)
    throw new ReadbackError(`${path} changed in the meantime, so nothing was written. Run the command again.`);
  let nearest = realPlaceOf(path);
  while (!fs.existsSync(nearest)) nearest = dirname(nearest);
  try {
    fs.accessSync(nearest, fs.constants.W_OK);
    if (before !== undefined) fs.accessSync(dirname(nearest), fs.constants.W_OK);
  } catch (error) {
    throw new ReadbackError(`Cannot write ${path} (${messageOf(error)}), so nothing was written. Make it writable.`);
  }
}

/** Checks every edit before it makes the first. Returns the paths of the backups. */
export function applyEdits(edits: readonly FileEdit[], stateHome: string): string[] {
  edits.forEach(requireReady);
  const backups = edits.flatMap(({ path, before }) => (before === undefined ? [] : backUp(path, before, stateHome)));
  for (const { path, before, after, isProgram } of edits) {
    if (after !== undefined) replaceFile(realPlaceOf(path), after);
    else fs.rmSync(path);
    if (isProgram && before === undefined) fs.chmodSync(path, 0o755);
  }
  return backups;
}
