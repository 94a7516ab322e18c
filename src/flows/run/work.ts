import { existsSync, mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { commitTree } from '../../adapters/git/commits.ts';
import { changedFiles } from '../../adapters/git/diff.ts';
import { git, joinRecords, splitRecords, tryGit } from '../../adapters/git/git.ts';
import { toContent } from '../../adapters/git/tree.ts';
import { readJsonFile, writeJsonFile } from '../../adapters/json-file.ts';
import { Masker } from '../../adapters/secrets/masker.ts';
import { endStrayWorker, work } from '../../adapters/workers/index.ts';
import { pathsOf } from '../../core/change.ts';
import { briefFor } from '../../core/run/brief.ts';
import type { HandIn, RunEvent, RunSpec, RunState } from '../../core/run/run.ts';
import { parseWorkerReport } from '../../core/run/worker-report.ts';
import { findSeat } from '../../core/seat-names.ts';
import type { Contract } from '../../core/settings.ts';
import type { WorkOutcome } from '../../core/work.ts';
import { Onlooker } from './onlooker.ts';
import { rulesOf, runFolder, runRef, type Site } from './pinned.ts';
import { RunWorktree } from './worktree.ts';

const LARGEST_REPORT = 1024 * 1024;

export const commitMessage = ({ title, id }: RunSpec): string => `${title}\n\nReadback-Run: ${id}\n`;
export const scratchOf = (site: Pick<Site, 'project'>, id: string): string =>
  join(runFolder(site.project, id), 'scratch');

/** Paths from the top of the worktree, without those that git ignores: no diff could show them. */
async function ownPaths(folder: string, given: string[]): Promise<string[]> {
  const paths = given
    .map((path) => relative(folder, resolve(folder, path)) || '.')
    .filter((path) => !/^\.\.(\/|$)/.test(path));
  const { stdout } = await tryGit(folder, ['check-ignore', '-z', '--stdin'], { input: joinRecords(paths) });
  const ignored = splitRecords(stdout.toString());
  return paths.filter((path) => !ignored.includes(path));
}

async function readReport(
  file: string,
  folder: string,
  { initiative }: Contract,
): Promise<Pick<HandIn, 'report' | 'fault'>> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return { fault: 'is missing' };
  if (stats.size > LARGEST_REPORT) return { fault: 'is larger than 1 MB' };
  const { text, unread } = toContent(readFileSync(file));
  if (text === undefined) return { fault: `is ${unread}` };
  const { report, fault } = parseWorkerReport(await new Masker(process.env).mask(text));
  if (!report) return { fault };
  const { proposal, ...rest } = report;
  if (proposal && initiative === 'follow')
    return {
      report: { ...rest, status: 'blocked', reason: `It may only follow, and would deviate: ${proposal.what}` },
    };
  if (proposal)
    return { report: { ...rest, proposal: { ...proposal, paths: await ownPaths(folder, proposal.paths) } } };
  return { report: { ...rest, files: rest.files && (await ownPaths(folder, rest.files)) } };
}

/** One attempt. Taken again after a crash, it does not start a worker that had already ended. */
export async function attemptWork(site: Site, spec: RunSpec, state: RunState): Promise<RunEvent> {
  const { project, signal, onLive } = site;
  const { root } = project.repository;
  const { settings, contract } = rulesOf(spec, state);
  const number = state.attempts.length + 1;
  const last = state.attempts.at(-1)?.work;
  const scratchFolder = scratchOf(site, spec.id);
  const reportFile = join(runFolder(project, spec.id), 'reports', `${number}.json`);
  const outcomeFile = join(runFolder(project, spec.id), `outcome-${number}.json`);
  const seat = findSeat(settings.seats, spec.worker);
  if (!seat) throw new Error(`The pinned settings have no seat "${spec.worker}".`);
  const worktree = new RunWorktree(project, spec);
  const saved = readJsonFile<{ version: 1; outcome?: WorkOutcome }>(outcomeFile, { version: 1 });
  endStrayWorker(scratchFolder);
  if (!saved.outcome) await worktree.prepare(last?.commit ?? spec.base);
  const onlooker = new Onlooker(worktree, contract, last?.files ?? [], onLive);
  try {
    const hasReported = existsSync(reportFile) && (await readReport(reportFile, worktree.folder, contract)).report;
    let outcome = saved.outcome ?? (hasReported ? { ending: 'exited' as const, seconds: 0, notice: '' } : undefined);
    if (!outcome) {
      mkdirSync(dirname(reportFile), { recursive: true });
      rmSync(reportFile, { force: true, recursive: true });
      onLive({ kind: 'step', text: `Attempt ${number}: ${spec.worker} works in ${worktree.folder}` });
      outcome = await work({
        seat,
        brief: briefFor(contract, state, reportFile),
        folder: worktree.folder,
        root,
        reportFile,
        scratchFolder,
        env: { ...worktree.environment(scratchFolder), READBACK_RUN: spec.id, READBACK_HOME: project.stateHome },
        timeoutSeconds: spec.timeoutSeconds,
        signal,
        onEvent: (event) => event.text === reportFile || onlooker.hear(event),
      });
    }
    writeJsonFile(outcomeFile, { version: 1, outcome });
    const [tree, handIn] = await Promise.all([worktree.snapshot(), readReport(reportFile, worktree.folder, contract)]);
    const files = (await changedFiles(project.repository, spec.base, tree)).flatMap(pathsOf);
    onlooker.see(files);
    if (outcome.ending === 'failed' && !handIn.report && (last ? tree === last.tree : files.length === 0)) {
      rmSync(outcomeFile);
      const reason = `The worker ${spec.worker} failed before it did anything.`;
      return { type: 'fault', reason, next: 'Check that it is installed and signed in.', output: outcome.notice };
    }
    const commit = await commitTree(root, tree, spec.base, commitMessage(spec));
    await git(root, ['update-ref', runRef(spec.id), commit]);
    worktree.standsOn(commit);
    return { type: 'work', ...outcome, ...handIn, commit, tree, files, strayed: onlooker.strayed };
  } finally {
    onlooker.stop();
  }
}
