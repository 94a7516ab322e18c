import { stringify } from 'yaml';
import type * as z from 'zod/mini';
import type { Proof } from '../../checks/contract/proof.ts';
import type { OpenChange } from '../../engine/open-change.ts';
import { withSandbox } from '../../engine/open-sandbox.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { proofOf } from '../../engine/proofs.ts';
import type { DRAFT } from './prompts.ts';
import type { Debate, Draft } from './protocol/debate.ts';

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
  opened: OpenChange,
  { criteria }: Draft,
  options: Pick<VerifyOptions, 'static' | 'signal' | 'onProgress'>,
): Promise<Proof[]> {
  const due = criteria.flatMap(({ id, run, failsBefore }) => (run && failsBefore ? { id, run } : []));
  if (due.length === 0) return [];
  return withSandbox(opened, options, async (sandbox) => {
    const proofs: Proof[] = [];
    const whyNot = options.static ? '--static runs nothing' : await sandbox.whyNotSealed();
    for (const { id, run } of due)
      proofs.push(
        whyNot
          ? { id, result: 'unproved', says: `was not run: ${whyNot}` }
          : await proofOf(sandbox, opened.taken.change.tree, { id, run }),
      );
    return proofs;
  });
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
