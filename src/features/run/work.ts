import { mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { WorkOutcome } from '../../agents/worker/work.ts';
import { pathsOf } from '../../core/change.ts';
import { commitTree } from '../../platform/git/commits.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { git } from '../../platform/git/git.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { findSeat } from '../../services/settings/seat-names.ts';
import { endStrayWorker, work } from '../../services/workers/index.ts';
import { commitMessage } from './commit-message.ts';
import { FileWatcher } from './file-watcher.ts';
import { rulesOf, runFolder, runRef, type StepContext } from './pinned.ts';
import { briefFor } from './protocol/brief.ts';
import type { RunEvent, RunSpec, RunState } from './protocol/run.ts';
import { fitReport, maskerFor, maskReport, readReport } from './worker-report.ts';
import { RunWorktree } from './worktree.ts';

export const scratchOf = (context: Pick<StepContext, 'project'>, id: string): string =>
  join(runFolder(context.project, id), 'scratch');

/** One attempt. Taken again after a crash, it does not start a worker that had already ended. */
export async function attemptWork(context: StepContext, spec: RunSpec, state: RunState): Promise<RunEvent> {
  const { project, signal, onLive } = context;
  const { root } = project.repository;
  const { settings, contract } = rulesOf(spec, state);
  const number = state.attempts.length + 1;
  const last = state.attempts.at(-1)?.work;
  const scratchFolder = scratchOf(context, spec.id);
  const reportFile = join(runFolder(project, spec.id), 'reports', `${number}.json`);
  const outcomeFile = join(runFolder(project, spec.id), `outcome-${number}.json`);
  const seat = findSeat(settings.seats, spec.worker);
  if (!seat) throw new Error(`The pinned settings have no seat "${spec.worker}".`);
  const worktree = new RunWorktree(project, spec);
  const saved = readJsonFile<{ version: 1; outcome?: WorkOutcome }>(outcomeFile, { version: 1 });
  endStrayWorker(scratchFolder);
  if (!saved.outcome) await worktree.prepare(last?.commit ?? spec.base);
  const watcher = new FileWatcher(worktree, contract, last?.files ?? [], onLive);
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
        onEvent: (event) => event.text === reportFile || watcher.hear(event),
      });
    }
    writeJsonFile(outcomeFile, { version: 1, outcome });
    const { tree, leftOut } = await worktree.snapshot();
    const { report: given, fault } = readReport(reportFile);
    const files = (await changedFiles(project.repository, spec.base, tree)).flatMap(pathsOf);
    watcher.see(files);
    if (outcome.ending === 'failed' && !given && (last ? tree === last.tree : files.length === 0)) {
      rmSync(outcomeFile);
      const reason = `The worker ${spec.worker} failed before it did anything.`;
      return { type: 'fault', reason, next: 'Check that it is installed and signed in.', output: outcome.notice };
    }
    const commit = await commitTree(root, tree, spec.base, commitMessage(spec, state));
    await git(root, ['update-ref', runRef(spec.id), commit]);
    worktree.standsOn(commit);
    const masker = await maskerFor(project, settings, { base: spec.base, head: commit });
    const earlier = state.attempts.flatMap((attempt) => attempt.work.files);
    const report =
      given && (await maskReport(await fitReport(given, worktree.folder, contract, files, earlier), masker));
    const notice = await masker.mask(outcome.notice);
    return { type: 'work', ...outcome, notice, report, fault, commit, tree, files, strayed: watcher.strayed, leftOut };
  } finally {
    watcher.stop();
  }
}
