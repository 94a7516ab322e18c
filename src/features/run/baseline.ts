import type { Proof } from '../../checks/contract/proof.ts';
import { patternFinder } from '../../core/globs.ts';
import { describeTests } from '../../engine/baseline.ts';
import { type OpenChange, withOpenChange } from '../../engine/open-change.ts';
import { withSandbox } from '../../engine/open-sandbox.ts';
import { proofFrom, runBeforeWork } from '../../engine/proofs.ts';
import { GitTree } from '../../platform/git/tree.ts';
import { rulesOf, type StepContext, sandboxOptionsOf } from './pinned.ts';
import type { Baseline, RunSpec } from './protocol/run.ts';

const SAMPLED_PATHS = 200;

/** Runs the criteria that should fail first, and the tests, on the base. */
export function measureBaseline({ project, signal, onLive }: StepContext, spec: RunSpec): Promise<Baseline> {
  const { settings, contract } = rulesOf(spec);
  const options = { signal, ...sandboxOptionsOf(spec), onProgress: (text: string) => onLive({ kind: 'step', text }) };
  const measure = async (opened: OpenChange): Promise<Baseline> => {
    const { tree } = opened.taken.change;
    const proofs: Proof[] = [];
    const due = contract.criteria.flatMap(({ id, run, failsBefore, hidden }) =>
      run && failsBefore ? { id, run, hidden } : [],
    );
    if (due.length > 0)
      await withSandbox(opened, options, async (sandbox) => {
        for (const criterion of due) {
          const run = await runBeforeWork(sandbox, tree, criterion);
          if (criterion.hidden) sandbox.forget([run]);
          proofs.push(proofFrom(criterion.id, run));
        }
      });
    if (proofs.some(({ result }) => result === 'holds')) return { proofs, tests: [] };
    const paths = await new GitTree(opened.objects, tree).paths();
    const allowed = paths.filter(patternFinder(contract.allow ?? [])).slice(0, SAMPLED_PATHS);
    const { facts, unknowns } = await describeTests(opened, paths, allowed, { ...options, runsTests: true });
    for (const text of unknowns) onLive({ kind: 'step', text });
    return { proofs, tests: [...facts.map(({ says }) => says), ...unknowns] };
  };
  return withOpenChange(project, measure, { base: spec.base, head: spec.base, pinned: { settings } });
}
