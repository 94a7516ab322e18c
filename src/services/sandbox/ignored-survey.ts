import { createHash } from 'node:crypto';
import { type Carried, walk } from './ignored-files.ts';

export interface IgnoredFile {
  /** Relative to the repository root. */
  path: string;
  /** When it was last written, in milliseconds. */
  time: number;
}

/** What one look at every carried file shows. */
export interface IgnoredSurvey {
  /** Changes with any edit. */
  fingerprint: string;
  /** Changes with installed packages and with `single` files, and not with folders of output such as coverage. */
  lasting: string;
  /** Those that are ignored one by one, such as `.env`, less logs. */
  single: string[];
  /** Those outside installed packages. */
  loose: IgnoredFile[];
  /** Those inside that were written after the last install had ended. */
  edited: IgnoredFile[];
}

const PACKAGES = /^(?:.*?\/)??(?:node_modules|site-packages)\//;
/** What each installer writes last. */
const INSTALL_END =
  /^(\.package-lock\.json|\.modules\.yaml|\.yarn-state\.yml|\.yarn-integrity|[^/]+\.dist-info\/RECORD)$/;
/** Bun leaves no such file, so the newest package stands in. */
const PACKAGE_START = /^(@[^/]+\/)?[^/]+\/package\.json$/;
/** A project's own `postinstall` follows the installer. */
const GRACE_MS = { afterEnd: 1000, afterStart: 30_000 };

function editedAfterInstall(files: readonly IgnoredFile[], folder: string): IgnoredFile[] {
  const newest = (pattern: RegExp): number =>
    files.reduce((most, { path, time }) => (time > most && pattern.test(path.slice(folder.length)) ? time : most), 0);
  const [end, start] = [newest(INSTALL_END), newest(PACKAGE_START)];
  if (end + start === 0) return [];
  const installed = end > 0 ? end + GRACE_MS.afterEnd : start + GRACE_MS.afterStart;
  return files.filter(({ time }) => time > installed);
}

export function surveyCarried(carried: readonly Carried[]): IgnoredSurvey {
  const hash = createHash('sha256');
  const lasting = createHash('sha256');
  const single: string[] = [];
  const byFolder = new Map<string, IgnoredFile[]>();
  for (const entry of carried)
    for (const { path: real, stats } of walk([entry.source])) {
      const state = stats.isDirectory() ? `${real}\0` : `${real} ${stats.size} ${stats.mtimeMs} ${stats.ino}\0`;
      hash.update(state);
      if (!stats.isFile()) continue;
      const path = entry.path + real.slice(entry.source.length);
      const folder = PACKAGES.exec(path)?.[0] ?? '';
      const isSingle = path === entry.path && !path.endsWith('.log');
      if (isSingle) single.push(path);
      if (isSingle || folder) lasting.update(state);
      const files = byFolder.get(folder) ?? [];
      if (files.push({ path, time: stats.mtimeMs }) === 1) byFolder.set(folder, files);
    }
  return {
    fingerprint: hash.digest('hex'),
    lasting: lasting.digest('hex'),
    single,
    loose: byFolder.get('') ?? [],
    edited: [...byFolder].flatMap(([folder, files]) => (folder ? editedAfterInstall(files, folder) : [])),
  };
}
