import { resolve } from 'node:path';
import { ChangeReader } from '../adapters/change-reader.ts';
import { ObjectStore } from '../adapters/git/objects.ts';
import { WorkingTree } from '../adapters/git/snapshot.ts';
import type { CachingWorkbench } from '../adapters/sandbox/workbench.ts';
import type { Outcome, Results } from '../checks/check.ts';
import { ReadbackError } from '../core/errors.ts';
import type { Report, Unknown } from '../core/verdict.ts';
import { count } from '../core/words.ts';

import { recordVerdict, runChecks } from './judge.ts';
import { openWorkbench } from './open-workbench.ts';
import { type Project, withProject } from './project.ts';
import { readRules } from './rules.ts';
import { type TakenChange, takeChange } from './take-change.ts';
import type { VerifyOptions } from './verify-options.ts';

const NOTHING_TO_CHECK: Unknown = {
  reason: 'There is nothing to check: the tree is the same as the base.',
  next: 'Make a change, or name an earlier base with --base REF.',
};
const TREE_MOVED: Unknown = {
  reason: 'Files changed while Readback was working, so what it checked is no longer what is on disk.',
  next: 'Let the edits finish and run it again.',
};

/** The taking of the change is reported as a check, since it too can leave things out or fail to answer. */
function changeOutcome({ change, snapshot, doubt }: TakenChange, results: Results, hasMoved: boolean): Outcome {
  const missed = snapshot?.missed ?? [];
  const hasExamined = results.some(([, result]) => 'examined' in result && result.examined > 0);
  const unknown = [
    ...(doubt ? [doubt] : change.files.length === 0 && missed.length === 0 && !hasExamined ? [NOTHING_TO_CHECK] : []),
    ...missed.map(({ item, reason }) => ({
      reason: `${item} could not be recorded: it is ${reason}.`,
      next: 'Then run Readback again.',
    })),
    ...(hasMoved ? [TREE_MOVED] : []),
  ];
  const leftOut = [...(snapshot?.leftOut ?? []), ...missed];
  return { summary: count(change.files.length, 'file'), examined: change.files.length, findings: [], leftOut, unknown };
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
  const rules = await readRules({ project, change, reader }, options.cwd ?? '.', options.contract);
  const transcript = options.transcript === undefined ? undefined : resolve(options.cwd ?? '.', options.transcript);
  const evidence = {
    change,
    reader,
    transcript,
    ask: options.ask,
    probe: options.probe,
    isCommitNamed: !working,
    ...rules,
  };
  const panel =
    options.witness || options.review
      ? await (await import('./panel.ts')).openPanel(project, evidence, options)
      : undefined;
  let workbench: CachingWorkbench | undefined;
  let results: Results | undefined;
  try {
    workbench = options.static
      ? undefined
      : await openWorkbench({ project, objects, reader, taken, settings: rules.settings }, options);
    results = await runChecks({ ...evidence, workbench, panel }, options.signal);
  } finally {
    workbench?.close(results !== undefined && !reader.masker.hasFound);
  }
  const moving = working?.hasMovedFrom(change.tree);
  // Opened while git looks at the files.
  const [hasMoved = false] = await Promise.all([moving, Promise.resolve().then(project.journal)]);
  options.signal?.throwIfAborted();
  results.unshift(['change', changeOutcome(taken, results, hasMoved)]);
  return recordVerdict(project, { change, reader, signers: rules.signers }, results, hasMoved);
}

/** Judges a change and records the verdict in the journal. Throws a `ReadbackError` for bad input. */
export function verify(options: VerifyOptions = {}): Promise<Report> {
  return withProject(options, async (project) => {
    const { repository } = project;
    if (options.static && options.fresh)
      throw new ReadbackError('--fresh installs dependencies, and --static runs nothing. Drop one of them.');
    if (options.static && options.probe)
      throw new ReadbackError('--probe runs the tests on broken code, and --static runs nothing. Drop one of them.');
    if ((options.ask?.length || options.seats?.length) && !options.witness && !options.review)
      throw new ReadbackError(
        `Only a model reads ${options.ask?.length ? '--ask' : '--seat'}. Add --witness or --review.`,
      );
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
