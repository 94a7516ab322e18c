import type { Check, DrillContext, Evidence, Outcome, Plant } from '../../checks/check.ts';
import type { CheckDrill } from '../../checks/drilled.ts';
import { checks } from '../../checks/index.ts';
import type { Change } from '../../core/change.ts';
import { type OpenChange, withOtherChange } from '../../engine/open-change.ts';
import { withSandbox } from '../../engine/open-sandbox.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { editTree, type TreeEdit } from '../../platform/git/edit-tree.ts';
import { ChangeReader } from '../../services/change-reader.ts';
import { applyLevels } from '../../services/settings/severities.ts';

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
export async function plantFaults(context: OpenChange, options: VerifyOptions): Promise<CheckDrill['checks']> {
  const { objects, taken, rules } = context;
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
  const standing = withOtherChange(context, change);
  const { reader } = standing;
  const { settings, contract, contractPath } = rules;
  const evidence: Evidence = { change, reader, settings, contract, contractPath, rulesEdits: [] };
  const paths = await reader.after.paths();
  const treeWith = (edits: TreeEdit[]): Promise<string> => editTree(objects.repository, tree, edits);
  // A check is to be seen failing now, and not to have failed once.
  const uncached = { ...options, cache: false, isUnscanned: taken.change.files.length > 0 };
  return withSandbox(standing, uncached, async (sandbox) => {
    const drilled: CheckDrill['checks'] = [];
    for (const check of checks) {
      options.signal?.throwIfAborted();
      const own: DrillContext = {
        evidence,
        sandbox,
        paths,
        treeWith,
        judge: (plant) => judge(check, evidence, plant),
      };
      for (const { fault, result, says } of (await check.drill?.(own)) ?? [])
        drilled.push({ id: check.id, fault, result, says: await reader.masker.mask(says) });
    }
    return drilled;
  });
}
