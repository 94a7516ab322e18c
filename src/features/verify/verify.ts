import { resolve } from 'node:path';
import type { Results } from '../../checks/check.ts';
import { ReadbackError } from '../../core/errors.ts';
import type { Report } from '../../core/verdict.ts';
import { changeOutcome } from '../../engine/change-outcome.ts';
import { recordVerdict, runChecks } from '../../engine/judge.ts';
import { openSandbox } from '../../engine/open-sandbox.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { readRules } from '../../engine/rules-in-force.ts';
import { takeChange } from '../../engine/take-change.ts';
import { ObjectStore } from '../../platform/git/objects.ts';
import { WorkingTree } from '../../platform/git/snapshot.ts';
import { ChangeReader } from '../../services/change-reader.ts';
import { type Project, withProject } from '../../services/project.ts';
import type { CachingRunner } from '../../services/sandbox/caching-runner.ts';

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
    description: options.description,
    ask: options.ask,
    probe: options.probe,
    isCommitNamed: !working,
    ...rules,
  };
  const models =
    options.witness || options.review
      ? await (await import('../../engine/judge-models.ts')).openJudgeModels(project, evidence, options)
      : undefined;
  let sandbox: CachingRunner | undefined;
  let results: Results | undefined;
  try {
    sandbox = options.static
      ? undefined
      : await openSandbox({ project, objects, reader, taken, settings: rules.settings }, options);
    results = await runChecks({ ...evidence, sandbox, models }, options.signal);
  } finally {
    sandbox?.close(results !== undefined && !reader.masker.hasFound);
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
