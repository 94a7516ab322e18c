import type * as z from 'zod/mini';
import { confirmCitation, inventedNames, type PromptDocument } from '../../services/models/prompt-document.ts';
import { citable } from './documents.ts';
import type { ATTACK } from './prompts.ts';
import { type Attacks, type Debate, type Objection, RISKS } from './protocol/debate.ts';
import { isGrave, saysTheSame } from './protocol/objections.ts';

type Given = z.output<typeof ATTACK.schema>;

/** The same words at a higher severity, or with a rule of the constitution behind them, are news. */
function addsNothing(attack: Omit<Objection, 'id'>, earlier: Objection): boolean {
  const isGraver = RISKS.indexOf(attack.severity) < RISKS.indexOf(earlier.severity);
  return isGrave(earlier) || (!isGraver && attack.rules.length === 0);
}

/** Sorts the advocate's answer into valid attacks, repeated ones and those that are thrown out. */
export function sortAttacks({ dossier, rounds }: Debate, shown: readonly PromptDocument[], given: Given): Attacks {
  const sorted: Omit<Attacks, 'hasAnswered'> = { attacks: [], repeats: [], invalid: [] };
  const earlier = rounds.flatMap(({ advocate }) => advocate?.attacks ?? []);
  const sources = citable(shown);
  for (const { severity, says, citations: claimed, repeats, isBreach } of given.attacks) {
    const confirmed = claimed.map((citation) => confirmCitation(sources, citation));
    const unfound = claimed[confirmed.indexOf(undefined)];
    const why =
      (claimed.length === 0 && 'it cites nothing') ||
      (unfound && `its quote is not in ${JSON.stringify(unfound.exhibit)}`);
    // That a grave attack still applies needs no new evidence, and must not be lost for a slip in it.
    const standing = earlier.find((one) => one.id === repeats?.trim() && isGrave(one));
    if (why && !standing) {
      sorted.invalid.push({ says, why });
      continue;
    }
    const cited = claimed.map(({ exhibit: document }) => document.trim().replace(/^"(.*)"$/, '$1'));
    const rules = (dossier?.rules ?? []).map(({ id }) => id).filter((id) => isBreach !== false && cited.includes(id));
    const citations = confirmed.flatMap((one) => one ?? []);
    const unseen = [...new Set(inventedNames(shown, says))];
    const attack = { by: 'advocate' as const, severity, says, citations, rules, ...(unseen.length > 0 && { unseen }) };
    const same = [...earlier, ...sorted.attacks].find(
      (one) => (one.id === repeats?.trim() || saysTheSame(one.says, says)) && addsNothing(attack, one),
    );
    if (same) sorted.repeats.push({ says, of: same.id, citations });
    else sorted.attacks.push({ id: `A${rounds.length}.${sorted.attacks.length + 1}`, ...attack });
  }
  const hasRead = given.attacks.length === 0 && (given.examined ?? []).some((one) => confirmCitation(sources, one));
  return { ...sorted, hasAnswered: hasRead || sorted.attacks.length + sorted.repeats.length > 0 };
}
