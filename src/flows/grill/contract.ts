import { stringify } from 'yaml';
import type * as z from 'zod/mini';
import type { Debate, Draft } from '../../core/grill/debate.ts';
import type { Proof } from '../../core/proof.ts';
import type { Ground } from '../ground.ts';
import { openWorkbench } from '../open-workbench.ts';
import { proofOf } from '../proofs.ts';
import type { VerifyOptions } from '../verify-options.ts';
import type { DRAFT } from './prompts.ts';

export function tidyDraft({ allow, mayChangeTests, criteria }: z.output<typeof DRAFT.schema>): Draft {
  const taken = new Set<string>();
  const unique = (id: string): string => {
    let free = id;
    for (let number = 2; taken.has(free); number++) free = `${id}-${number}`;
    taken.add(free);
    return free;
  };
  return {
    allow,
    mayChangeTests: mayChangeTests ?? [],
    criteria: criteria.map(({ id, says, run, failsBefore }) => ({
      id: unique(id),
      says,
      run: run?.trim() || undefined,
      failsBefore: failsBefore && Boolean(run?.trim()),
    })),
  };
}

/** Nobody has signed these commands yet, so they run in a sealed sandbox or not at all. */
export async function prove(
  ground: Ground,
  { criteria }: Draft,
  options: Pick<VerifyOptions, 'static' | 'signal' | 'onProgress'>,
): Promise<Proof[]> {
  const due = criteria.flatMap(({ id, run, failsBefore }) => (run && failsBefore ? { id, run } : []));
  if (due.length === 0) return [];
  const workbench = await openWorkbench(ground, options);
  const proofs: Proof[] = [];
  try {
    const whyNot = options.static ? '--static runs nothing' : await workbench.whyNotSealed();
    for (const { id, run } of due)
      proofs.push(
        whyNot
          ? { id, result: 'unproved', says: `was not run: ${whyNot}` }
          : await proofOf(workbench, ground.taken.change.tree, { id, run }),
      );
    return proofs;
  } finally {
    workbench.close(proofs.length === due.length && !ground.reader.masker.hasFound);
  }
}

/** The task is the person's words and no model's. */
export function contractText(id: string, idea: string, { rounds, drafts }: Debate): string | undefined {
  const { draft, proofs = [] } = drafts.at(-1) ?? {};
  if (!draft) return undefined;
  const said = rounds.flatMap(({ turns }) => turns).filter(({ is }) => is === 'concern');
  const holdsAlready = (name: string): boolean => proofs.some((proof) => proof.id === name && proof.result === 'holds');
  return stringify(
    {
      version: 1,
      grill: id,
      task: [idea, ...said.map(({ asked, text }) => `(${asked}) ${text}`)].join('\n\n'),
      allow: draft.allow,
      mayChangeTests: draft.mayChangeTests.length > 0 ? draft.mayChangeTests : undefined,
      criteria: draft.criteria.map((one) => ({
        ...one,
        failsBefore: (one.failsBefore && !holdsAlready(one.id)) || undefined,
      })),
    },
    { lineWidth: 0 },
  );
}
