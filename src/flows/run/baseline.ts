import { GitTree } from '../../adapters/git/tree.ts';
import { patternFinder } from '../../core/globs.ts';
import type { Proof } from '../../core/proof.ts';
import type { Baseline, RunSpec } from '../../core/run/run.ts';
import { describeTests } from '../dossier/baseline.ts';
import { openWorkbench } from '../open-workbench.ts';
import { proofOf } from '../proofs.ts';
import { benchFor, rulesOf, type Site, withCommits } from './pinned.ts';

const SAMPLED_PATHS = 200;

/** Runs the criteria that should fail first, and the tests, on the base. */
export function measureBaseline({ project, signal, onLive }: Site, spec: RunSpec): Promise<Baseline> {
  const { settings, contract } = rulesOf(spec);
  const options = { signal, ...benchFor(spec), onProgress: (text: string) => onLive({ kind: 'step', text }) };
  return withCommits(project, settings, { base: spec.base, head: spec.base }, async (ground) => {
    const { tree } = ground.taken.change;
    const proofs: Proof[] = [];
    const due = contract.criteria.flatMap(({ id, run, failsBefore, hidden }) =>
      run && failsBefore ? { id, run, hidden } : [],
    );
    const workbench = due.length > 0 ? await openWorkbench(ground, options) : undefined;
    try {
      for (const criterion of due) if (workbench) proofs.push(await proofOf(workbench, tree, criterion));
    } finally {
      workbench?.close(proofs.length === due.length);
    }
    if (proofs.some(({ result }) => result === 'holds')) return { proofs, tests: [] };
    const paths = await new GitTree(ground.objects, tree).paths();
    const allowed = paths.filter(patternFinder(contract.allow ?? [])).slice(0, SAMPLED_PATHS);
    const { facts, unknowns } = await describeTests(ground, paths, allowed, { ...options, runsTests: true });
    for (const text of unknowns) onLive({ kind: 'step', text });
    return { proofs, tests: [...facts.map(({ says }) => says), ...unknowns] };
  });
}
