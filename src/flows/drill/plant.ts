import { ChangeReader } from '../../adapters/change-reader.ts';
import { changedFiles } from '../../adapters/git/diff.ts';
import { editTree, type TreeEdit } from '../../adapters/git/edit-tree.ts';
import type { CachingWorkbench } from '../../adapters/sandbox/workbench.ts';
import type { Check, DrillGround, Evidence, Outcome, Plant } from '../../checks/check.ts';
import { checks } from '../../checks/index.ts';
import type { Change } from '../../core/change.ts';
import type { CheckDrill } from '../../core/drill.ts';
import { applyLevels } from '../../core/severities.ts';
import type { Ground } from '../ground.ts';
import { openWorkbench } from '../open-workbench.ts';
import type { VerifyOptions } from '../verify-options.ts';

async function judge(check: Check, standing: Evidence, { edits = [], touched = [], ...own }: Plant): Promise<Outcome> {
  const { repository, objects, after } = standing.reader;
  const tree = await editTree(repository, standing.change.tree, edits);
  const files = await changedFiles(repository, standing.change.tree, tree);
  for (const path of touched) {
    const version = await after.find(path);
    if (version) files.push({ path, before: version, after: version });
  }
  const change = { ...standing.change, tree, contentTree: tree, files };
  const evidence = { ...standing, change, reader: new ChangeReader(objects, change), ...own };
  const result = await check.run(evidence);
  if (!result || 'skipped' in result) return { summary: result?.skipped ?? '', examined: 0, findings: [] };
  return { ...result, findings: applyLevels(result.findings, evidence.settings.rules) };
}

/** The working tree as it stands is the base of every planted change, so unfinished work draws no finding. */
export async function plantFaults(ground: Ground, options: VerifyOptions): Promise<CheckDrill['checks']> {
  const { objects, taken, rules } = ground;
  const { tree, head } = taken.change;
  const change: Change = {
    base: head ?? tree,
    baseReason: 'the working tree',
    baseTree: tree,
    head,
    hasHistory: false,
    tree,
    contentTree: tree,
    files: [],
  };
  const reader = new ChangeReader(objects, change);
  const { settings, contract, contractPath } = rules;
  const evidence: Evidence = { change, reader, settings, contract, contractPath, rulesEdits: [] };
  const paths = await reader.after.paths();
  const treeWith = (edits: TreeEdit[]): Promise<string> => editTree(objects.repository, tree, edits);
  // A check is to be seen failing now, and not to have failed once.
  const workbench: CachingWorkbench = await openWorkbench({ ...ground, reader }, { ...options, cache: false });
  const drilled: CheckDrill['checks'] = [];
  try {
    for (const check of checks) {
      options.signal?.throwIfAborted();
      const own: DrillGround = {
        evidence,
        workbench,
        paths,
        treeWith,
        judge: (plant) => judge(check, evidence, plant),
      };
      for (const { fault, result, says } of (await check.drill?.(own)) ?? [])
        drilled.push({ id: check.id, fault, result, says: await reader.masker.mask(says) });
    }
    return drilled;
  } finally {
    // The uncommitted work was never scanned for secrets, so no copy of it is kept.
    workbench.close(taken.change.files.length === 0 && !options.signal?.aborted);
  }
}
