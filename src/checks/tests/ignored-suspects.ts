import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, posix } from 'node:path';
import { findCommit } from '../../platform/git/base.ts';
import { notIgnoredBy } from '../../platform/git/ignored.ts';
import type { IgnoredFile, IgnoredSurvey } from '../../services/sandbox/ignored-survey.ts';
import { MANIFEST, roleOf } from '../../tools/file-roles.ts';
import type { Evidence } from '../check.ts';
import { BuildOutput } from './build-output.ts';
import { sourcesAtBuild } from './source-map.ts';

/** An ignored file that would be a finding, if the result turned out to rest on it. */
export interface Suspect {
  path: string;
  kind: 'newly-ignored' | 'harness' | 'source' | 'package' | 'stale';
  /** For stale output, the changed file that is newer. */
  source?: string;
}

const LOADABLE = /\.([cm]?js|py|rb|php)$/;
const GENERATED = /\b(generated|do not edit|don't change)\b/i;
/** A new file's time can lag behind the clock, and a commit's is cut to the second. */
const CLOCK_SLACK_MS = 1000;
/** Tools' own folders, such as `.next` and `.tox`, and dependencies that are not in a folder of packages. */
const OF_A_TOOL = /(^|\/)(\.[^/]+|vendor|venv|coverage|htmlcov)\//;

const startOf = (path: string): string => readFileSync(path, 'utf8').slice(0, 600);

/** Whether an install step wrote it: patch-package, or the package's own script. */
async function isPatchedByInstall({ reader }: Evidence, path: string, patches: string[]): Promise<boolean> {
  const [, home, name] = /^(.*node_modules\/((?:@[^/]+\/)?[^/]+))\//.exec(path) ?? [];
  if (!home || !name) return false;
  if (name.startsWith('.')) return true;
  const manifest = join(reader.repository.root, home, 'package.json');
  if (existsSync(manifest) && /"postinstall"\s*:/.test(readFileSync(manifest, 'utf8'))) return true;
  const inPatch = `node_modules/${name}${path.slice(home.length)}`;
  for (const patch of patches) if ((await reader.after.read(patch))?.includes(inPatch)) return true;
  return false;
}

async function editedPackages(evidence: Evidence, files: IgnoredFile[], tracked: string[]): Promise<Suspect[]> {
  const patches = tracked.filter((path) => path.endsWith('.patch'));
  const suspects: Suspect[] = [];
  for (const { path } of files.filter((file) => /\.([cm]?[jt]s|json|py|pth)$/.test(file.path)))
    if (!(await isPatchedByInstall(evidence, path, patches))) suspects.push({ path, kind: 'package' });
  return suspects;
}

async function staleOutput({ change, reader }: Evidence, files: IgnoredFile[], build: BuildOutput): Promise<Suspect[]> {
  const { root } = reader.repository;
  const changed = change.files
    .filter(({ path, after }) => after && ['source', 'test'].includes(reader.roleOf(path)))
    .map(({ path }) => ({
      path,
      home: build.packageOf(path),
      time: statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0,
    }));
  const suspects: Suspect[] = [];
  const loadable = files.filter(({ path }) => LOADABLE.test(path));
  const twins = new Map(loadable.map(({ path }) => [path, build.sourcesOf(path)]));
  const hasOwnOutput = new Set([...twins.values()].flat());
  for (const { path, time } of loadable) {
    const newer = changed.filter((source) => source.time > time && source.home === build.packageOf(path));
    const atBuild = newer.length > 0 ? sourcesAtBuild(root, path) : new Map<string, string>();
    // Switching branches and back makes a file newer, and leaves it as it was. A map need not list every source.
    const edited = newer.filter(
      (source) =>
        !atBuild.has(source.path) || atBuild.get(source.path) !== readFileSync(join(root, source.path), 'utf8'),
    );
    const own = edited.find((source) => atBuild.has(source.path) || twins.get(path)?.includes(source.path));
    // A bundle holds files of every name.
    const bundled = edited.find((source) => !hasOwnOutput.has(source.path) && reader.roleOf(source.path) === 'source');
    const source = own ?? (bundled && (await build.isInNamedFolder(path)) ? bundled : undefined);
    if (source) suspects.push({ path, kind: 'stale', source: source.path });
  }
  return suspects;
}

/** Files that are as a person would write them, which no build explains. */
async function written(
  evidence: Evidence,
  files: IgnoredFile[],
  since: number,
  build: BuildOutput,
): Promise<Suspect[]> {
  const { change, reader } = evidence;
  const untracked = new Set(change.files.flatMap(({ path, after }) => (after ? [] : path)));
  const hasNewRules = change.files.some(({ path }) => posix.basename(path) === '.gitignore');
  const candidates: string[] = [];
  for (const { path, time } of files) {
    if (!untracked.has(path) && time < since) continue;
    if (build.sourcesOf(path).length > 0 || (await build.isInNamedFolder(path))) continue;
    candidates.push(path);
  }
  const newly = new Set(hasNewRules ? await notIgnoredBy(reader.repository, reader.before, candidates) : []);
  return candidates.flatMap((path): Suspect[] => {
    const role = roleOf(path);
    const isCode = ['source', 'test', 'harness'].includes(role) && !MANIFEST.test(posix.basename(path));
    if (untracked.has(path)) return [{ path, kind: 'newly-ignored' }];
    if (
      !(isCode || (role === 'support' && newly.has(path))) ||
      GENERATED.test(startOf(join(reader.repository.root, path)))
    )
      return [];
    return [{ path, kind: newly.has(path) ? 'newly-ignored' : role === 'harness' ? 'harness' : 'source' }];
  });
}

/** The change is taken to have made what was written after its base was committed. */
export async function findSuspects(evidence: Evidence, survey: IgnoredSurvey): Promise<Suspect[]> {
  const { change, reader } = evidence;
  const loose = survey.loose.filter(({ path }) => !OF_A_TOOL.test(path));
  if (change.base === null || loose.length + survey.edited.length === 0) return [];
  const since = ((await findCommit(reader.objects, change.base))?.time ?? 0) - CLOCK_SLACK_MS;
  const tracked = [...(await reader.after.paths())];
  const build = new BuildOutput(reader.after, tracked);
  const known = new Set(tracked);
  const own = loose.filter(({ path }) => !known.has(path));
  const edited = survey.edited.filter(({ time }) => time >= since);
  return [
    ...(await editedPackages(evidence, edited, tracked)),
    ...(await staleOutput(evidence, own, build)),
    ...(await written(evidence, own, since, build)),
  ];
}
