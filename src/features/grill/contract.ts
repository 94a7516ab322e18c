import { stringify } from 'yaml';
import type * as z from 'zod/mini';
import type { Proof } from '../../checks/contract/proof.ts';
import type { DRAFT } from './prompts.ts';
import type { Debate, Draft } from './protocol/debate.ts';
import { isGrave } from './protocol/objections.ts';
import type { GrillResult, Settled } from './protocol/result.ts';

export function tidyDraft({ subject, allow, mayChangeTests, criteria }: z.output<typeof DRAFT.schema>): Draft {
  const taken = new Set<string>();
  const unique = (id: string): string => {
    let free = id;
    for (let number = 2; taken.has(free); number++) free = `${id}-${number}`;
    taken.add(free);
    return free;
  };
  return {
    version: 2,
    subject: subject?.replace(/\s+/g, ' ').trim() || undefined,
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

/** The person's concerns are part of the task, and no model turns one into a risk. */
const isAttack = ({ by }: Settled): boolean => by === 'advocate';

/** What the debate agreed on, for the worker and the witness. */
function agreedIn({ plan, rejectedAlternatives, acceptedRisks, survivingObjections }: GrillResult): object {
  const ifAny = (items: string[]): string[] | undefined => (items.length > 0 ? items : undefined);
  return {
    plan: plan && [plan.design, ...plan.behaviour.map((text) => `Expected: ${text}`)].join('\n'),
    rejected: ifAny(rejectedAlternatives),
    acceptedRisks: ifAny([
      ...acceptedRisks.filter(isAttack).map(({ says, answer }) => (answer ? `${says} Accepted: ${answer}` : says)),
      ...survivingObjections.filter(isAttack).map(({ says }) => `Not settled: ${says}`),
    ]),
  };
}

/** The task is the person's words and no model's. A criterion that cannot run is left to their eye. */
export function contractText(result: GrillResult, { rounds, drafts }: Debate): string | undefined {
  const { draft, proofs = [], trial } = drafts.at(-1) ?? {};
  if (!draft) return undefined;
  const isCurrent = draft.version !== undefined;
  const said = rounds.flatMap(({ turns }) => turns).filter(({ is }) => is === 'concern');
  const resultOf = (name: string): Proof['result'] | undefined => proofs.find(({ id }) => id === name)?.result;
  const text = stringify(
    {
      version: 1,
      grill: result.id,
      task: [result.idea, ...said.map(({ asked, text }) => (isCurrent ? text : `(${asked}) ${text}`))].join('\n\n'),
      ...(isCurrent && agreedIn(result)),
      subject: draft.subject,
      allow: draft.allow,
      mayChangeTests: draft.mayChangeTests.length > 0 ? draft.mayChangeTests : undefined,
      criteria: draft.criteria.map((one) =>
        resultOf(one.id) === 'cannot-run'
          ? { id: one.id, says: one.says }
          : { ...one, failsBefore: (one.failsBefore && resultOf(one.id) !== 'holds') || undefined },
      ),
    },
    { lineWidth: 0 },
  );
  // Whoever signs later, with `readback approve`, sees only this text.
  const warnings = [
    ...proofs.flatMap(({ id, result: found, says }) =>
      found === 'cannot-run' || found === 'fails-early' ? `${id} ${says}` : [],
    ),
    ...(trial?.result === 'passes' || trial?.isUnusable ? [trial.says] : []),
    ...(isCurrent ? result.survivingObjections : [])
      .filter(isGrave)
      .map(({ id, says }) => `${id} is fatal or breaks a rule of the project, and is not settled: ${says}`),
  ];
  return `${warnings.map((warning) => `# Warning: ${warning.replace(/[\s\p{Cc}]+/gu, ' ')}\n`).join('')}${text}`;
}
