import { readFileSync, statSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import type { HandIn, WorkerReport } from '../../agents/worker/work.ts';
import { secretsCheck } from '../../checks/secrets/index.ts';
import { withOpenChange } from '../../engine/open-change.ts';
import { joinRecords, splitRecords, tryGit } from '../../platform/git/git.ts';
import { toContent } from '../../platform/git/tree.ts';
import type { Masker } from '../../platform/secrets/masker.ts';
import type { Project } from '../../services/project.ts';
import type { Contract, Settings } from '../../services/settings/settings.ts';
import { parseWorkerReport, pathsMeant } from './protocol/worker-report.ts';

const LARGEST_REPORT = 1024 * 1024;

/** As the worker wrote it, secrets and all. */
export function readReport(file: string): Pick<HandIn, 'report' | 'fault'> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return { fault: 'is missing' };
  if (stats.size > LARGEST_REPORT) return { fault: 'is larger than 1 MB' };
  const { text, unread } = toContent(readFileSync(file));
  return text === undefined ? { fault: `is ${unread}` } : parseWorkerReport(text);
}

/** It knows the secrets in the work, which no pattern would know again where the worker names one on its own. */
export function maskerFor(project: Project, settings: Settings, refs: { base: string; head: string }): Promise<Masker> {
  return withOpenChange(
    project,
    async ({ taken: { change }, reader }) => {
      await secretsCheck.run({ change, reader, settings, rulesEdits: [] });
      return reader.masker;
    },
    { ...refs, pinned: { settings } },
  );
}

export async function maskReport(report: WorkerReport, masker: Masker): Promise<WorkerReport> {
  const { summary, reason, proposal, files, leftovers } = report;
  // At one go first, so that a value that one field gives away is known in the others.
  await masker.mask([summary, reason, proposal?.what, ...leftovers].join('\n'));
  const maskAll = (texts: string[]): Promise<string[]> => Promise.all(texts.map((text) => masker.mask(text)));
  return {
    ...report,
    summary: await masker.mask(summary),
    reason: reason && (await masker.mask(reason)),
    proposal: proposal && { what: await masker.mask(proposal.what), paths: await maskAll(proposal.paths) },
    files: files && (await maskAll(files)),
    leftovers: await maskAll(leftovers),
  };
}

const fromTop = (folder: string, given: string[]): string[] =>
  given.map((path) => relative(folder, resolve(folder, path)) || '.').filter((path) => !/^\.\.(\/|$)/.test(path));

/** No diff could show the others. */
async function notIgnored(folder: string, paths: string[]): Promise<string[]> {
  if (paths.length === 0) return [];
  const { stdout } = await tryGit(folder, ['check-ignore', '-z', '--stdin'], { input: joinRecords(paths) });
  const ignored = splitRecords(stdout.toString());
  return paths.filter((path) => !ignored.includes(path));
}

/** Puts the report's paths as the diff has them. `earlier` are the files of the attempts before. */
export async function fitReport(
  { proposal, ...rest }: WorkerReport,
  folder: string,
  { initiative }: Contract,
  changed: string[],
  earlier: string[],
): Promise<WorkerReport> {
  if (proposal && initiative === 'follow')
    return { ...rest, status: 'blocked', reason: `It may only follow, and would deviate: ${proposal.what}` };
  if (proposal)
    return { ...rest, proposal: { ...proposal, paths: await notIgnored(folder, fromTop(folder, proposal.paths)) } };
  if (!rest.files) return rest;
  const meant = pathsMeant(fromTop(folder, rest.files), [...new Set([...changed, ...earlier])]);
  // A worker that was told to undo a change has changed that file, though the diff no longer has it.
  const undone = new Set(earlier);
  for (const path of changed) undone.delete(path);
  return {
    ...rest,
    files: await notIgnored(
      folder,
      meant.filter((path) => !undone.has(path)),
    ),
  };
}
