import { ChangeReader } from '../adapters/change-reader.ts';
import { ObjectStore } from '../adapters/git/objects.ts';
import { WorkingTree } from '../adapters/git/snapshot.ts';
import type { CachingWorkbench } from '../adapters/sandbox/workbench.ts';
import type { Evidence, Outcome, Skipped } from '../checks/check.ts';
import { checks } from '../checks/index.ts';
import { ReadbackError } from '../core/errors.ts';
import type { Finding } from '../core/finding.ts';
import { SETTINGS_FILE, type Settings } from '../core/settings.ts';
import { applyLevels } from '../core/severities.ts';
import { type CheckReport, type Report, statusOf, type Unknown, worstVerdict } from '../core/verdict.ts';
import { count } from '../core/words.ts';
import { approvedAt, withApproval } from './approvals.ts';
import { openWorkbench } from './open-workbench.ts';
import { type Project, withProject } from './project.ts';
import { readRules } from './rules.ts';
import { type TakenChange, takeChange } from './take-change.ts';
import type { VerifyOptions } from './verify-options.ts';

type Results = [id: string, result: Outcome | Skipped][];

const SEVERITIES = ['block', 'warn', 'note'];
const NOTHING_TO_CHECK: Unknown = {
  reason: 'There is nothing to check: the tree is the same as the base.',
  next: 'Make a change, or name an earlier base with --base REF.',
};
const TREE_MOVED: Unknown = {
  reason: 'Files changed while Readback was working, so what it checked is no longer what is on disk.',
  next: 'Let the edits finish and run it again.',
};

/** The taking of the change is reported as a check, since it too can leave things out or fail to answer. */
function changeOutcome({ change, snapshot, doubt }: TakenChange, hasMoved: boolean): Outcome {
  const missed = snapshot?.missed ?? [];
  const unknown = [
    ...(doubt ? [doubt] : change.files.length === 0 && missed.length === 0 ? [NOTHING_TO_CHECK] : []),
    ...missed.map(({ item, reason }) => ({
      reason: `${item} could not be recorded: it is ${reason}.`,
      next: 'Then run Readback again.',
    })),
    ...(hasMoved ? [TREE_MOVED] : []),
  ];
  const leftOut = [...(snapshot?.leftOut ?? []), ...missed];
  return { summary: count(change.files.length, 'file'), examined: change.files.length, findings: [], leftOut, unknown };
}

function withLevels(result: Outcome | Skipped, { rules }: Settings): Outcome | Skipped {
  if ('skipped' in result) return result;
  const findings = applyLevels(result.findings, rules);
  const dropped = result.findings.length - findings.length;
  const said = dropped > 0 ? [`${count(dropped, 'finding')} switched off by \`rules\` in ${SETTINGS_FILE}`] : [];
  return { ...result, findings, details: [...(result.details ?? []), ...said] };
}

async function runChecks(evidence: Evidence, signal: AbortSignal | undefined): Promise<Results> {
  const results: Results = [];
  for (const check of evidence.change.files.length > 0 ? checks : []) {
    signal?.throwIfAborted();
    const oldTests = results.flatMap(([, earlier]) => ('oldTests' in earlier && earlier.oldTests) || []);
    const result = await check.run({ ...evidence, oldTests });
    if (result) results.push([check.id, withLevels(result, evidence.settings)]);
  }
  for (const [, result] of results) {
    for (const finding of 'findings' in result ? result.findings : [])
      finding.message = await evidence.reader.masker.mask(finding.message);
  }
  return results;
}

function recordVerdict(project: Project, { change }: TakenChange, results: Results, hasMoved: boolean): Report {
  const journal = project.journal();
  return journal.transaction(() => {
    const findings: Finding[] = [];
    const reports = results.map(([id, result]): CheckReport => {
      if ('skipped' in result)
        return {
          id,
          status: 'skipped',
          examined: 0,
          leftOut: result.leftOut ?? [],
          summary: result.skipped,
          details: [],
          unknown: [],
        };
      const { examined, summary, leftOut = [], details = [], unknown = [] } = result;
      const own = result.findings.map((finding) => withApproval(journal, finding, findings));
      findings.push(...own);
      return { id, status: statusOf(own, unknown), examined, leftOut, summary, details, unknown };
    });
    const report: Report = {
      version: 1,
      // Even a block is about files that are no longer there.
      verdict: hasMoved ? 'unknown' : worstVerdict(reports.map(({ status }) => status)),
      base: change.base,
      baseReason: change.baseReason,
      tree: change.tree,
      checks: reports,
      findings: findings.sort((a, b) => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity)),
    };
    journal.append('verdict', project.repository.root, report);
    return report;
  });
}

async function judge(
  project: Project,
  objects: ObjectStore,
  working: WorkingTree | undefined,
  options: VerifyOptions,
): Promise<Report> {
  const taken = await takeChange(objects, working, options);
  const { change } = taken;
  const reader = new ChangeReader(objects, change);
  const isApproved = (subject: string): boolean => approvedAt(project.journal(), subject) !== undefined;
  const rules = await readRules({ change, reader, isApproved }, options.cwd ?? '.', options.contract);
  let workbench: CachingWorkbench | undefined;
  let results: Results | undefined;
  try {
    workbench = options.static
      ? undefined
      : await openWorkbench({ project, objects, reader, taken, settings: rules.settings }, options);
    results = await runChecks({ change, reader, workbench, probe: options.probe, ...rules }, options.signal);
  } finally {
    workbench?.close(results !== undefined && !reader.masker.hasFound);
  }
  const moving = working?.hasMovedFrom(change.tree);
  // Opened while git looks at the files.
  const [hasMoved = false] = await Promise.all([moving, Promise.resolve().then(project.journal)]);
  options.signal?.throwIfAborted();
  return recordVerdict(project, taken, [['change', changeOutcome(taken, hasMoved)], ...results], hasMoved);
}

/** Judges a change and records the verdict in the journal. Throws a `ReadbackError` for bad input. */
export function verify(options: VerifyOptions = {}): Promise<Report> {
  return withProject(options, async (project) => {
    const { repository } = project;
    if (options.static && options.fresh)
      throw new ReadbackError('--fresh installs dependencies, and --static runs nothing. Drop one of them.');
    if (options.static && options.probe)
      throw new ReadbackError('--probe runs the tests on broken code, and --static runs nothing. Drop one of them.');
    if (!repository.hasWorkingTree && options.head === undefined)
      throw new ReadbackError('There is no working tree here. Name the commit to judge with --head REF.');
    const working = options.head === undefined ? new WorkingTree(repository, project.stateHome) : undefined;
    const objects = new ObjectStore(repository);
    try {
      return await judge(project, objects, working, options);
    } finally {
      objects.close();
      working?.close();
    }
  });
}
