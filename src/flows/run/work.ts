import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { commitTree } from '../../adapters/git/commits.ts';
import { changedFiles } from '../../adapters/git/diff.ts';
import { git } from '../../adapters/git/git.ts';
import { readJsonFile, writeJsonFile } from '../../adapters/json-file.ts';
import { endStrayWorker, work } from '../../adapters/workers/index.ts';
import { pathsOf } from '../../core/change.ts';
import { briefFor } from '../../core/run/brief.ts';
import type { RunEvent, RunSpec, RunState } from '../../core/run/run.ts';
import { findSeat } from '../../core/seat-names.ts';
import type { WorkOutcome } from '../../core/work.ts';
import { fitReport, maskerFor, maskReport, readReport } from './hand-in.ts';
import { Onlooker } from './onlooker.ts';
import { rulesOf, runFolder, runRef, type Site } from './pinned.ts';
import { RunWorktree } from './worktree.ts';

export const commitMessage = ({ title, id }: RunSpec): string => `${title}\n\nReadback-Run: ${id}\n`;
export const scratchOf = (site: Pick<Site, 'project'>, id: string): string =>
  join(runFolder(site.project, id), 'scratch');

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
    const hasReported = readReport(reportFile).report !== undefined;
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
    const { tree, leftOut } = await worktree.snapshot();
    const { report: given, fault } = readReport(reportFile);
    const files = (await changedFiles(project.repository, spec.base, tree)).flatMap(pathsOf);
    onlooker.see(files);
    if (outcome.ending === 'failed' && !given && (last ? tree === last.tree : files.length === 0)) {
      rmSync(outcomeFile);
      const reason = `The worker ${spec.worker} failed before it did anything.`;
      return { type: 'fault', reason, next: 'Check that it is installed and signed in.', output: outcome.notice };
    }
    const commit = await commitTree(root, tree, spec.base, commitMessage(spec));
    await git(root, ['update-ref', runRef(spec.id), commit]);
    worktree.standsOn(commit);
    const masker = await maskerFor(project, settings, { base: spec.base, head: commit });
    const earlier = state.attempts.flatMap((attempt) => attempt.work.files);
    const report =
      given && (await maskReport(await fitReport(given, worktree.folder, contract, files, earlier), masker));
    const notice = await masker.mask(outcome.notice);
    return { type: 'work', ...outcome, notice, report, fault, commit, tree, files, strayed: onlooker.strayed, leftOut };
  } finally {
    onlooker.stop();
  }
}
