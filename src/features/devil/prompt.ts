import * as z from 'zod/mini';
import { citationSchema } from '../../services/models/answer-schema.ts';

const WEAKNESSES = ['evidence', 'logic', 'alternatives'] as const;
const OUTCOMES = ['holds', 'weakened', 'needs-revision', 'flipped'] as const;

const sentence = z.string().check(z.refine((text) => text.trim() !== ''));
const grounds = z.array(
  z.object({ citation: citationSchema, shows: z.string(), fit: z.enum(['supports', 'contradicts']) }),
);
const premise = z.object({ says: sentence, evidence: grounds });

// Each choice comes after its reasons, so that a model has given them before it commits itself.
export const surveySchema = z.object({
  assumption: premise,
  chain: z.array(premise),
  why: sentence,
  weakness: z.enum(WEAKNESSES),
});

export const rulingSchema = z
  .object({
    finding: sentence,
    evidence: grounds,
    moreOnAssumption: z.nullish(grounds),
    outcome: z.enum(OUTCOMES),
    survives: z.nullish(z.string()),
    cheapestCheck: sentence,
  })
  .check(
    z.refine(({ outcome, survives }) => outcome === 'holds' || outcome === 'flipped' || Boolean(survives?.trim()), {
      path: ['survives'],
    }),
  );

export type ClaimedEvidence = z.infer<typeof grounds>[number];
export type Weakness = (typeof WEAKNESSES)[number];
export type Outcome = (typeof OUTCOMES)[number];

const ROLE = `You are the devil's advocate for one claim, which is the exhibit "claim". Attack it honestly: a claim that stands is as good a result as one that falls. Write short, plain sentences in the claim's language.`;

const CITING = `Each entry of "evidence" has a citation, what it "shows" in one sentence, and whether it supports or contradicts. Cite only what was observed: a measurement, a record or code. The claim is no evidence for itself, and neither is somebody's repeating it. Where nothing that you were shown bears on a point, leave its "evidence" empty, even if you are sure that it is true.`;

export const SURVEY = `${ROLE}

1. "assumption": the single assumption that carries the claim, so that the claim falls if it is false. It is often unspoken. Give the evidence for it and against it.
2. "chain": the steps from cause to effect that the claim needs, in order and at most five, each with its evidence.
3. Say "why" the claim is weakest where it is, and then place that "weakness":
- evidence: what it rests on was not measured, or was measured badly.
- logic: a step does not follow, even if the evidence is right.
- alternatives: another explanation or choice fits the same evidence.
Give no verdict yet.

${CITING}`;

const DEPTH: Record<Weakness, string> = {
  evidence:
    'Go deep on the evidence alone. What exactly was measured, how often, on what, and against which baseline? Is it the thing that the claim speaks of, or a stand-in? What was left out, and what would we see if the claim were false?',
  logic:
    'Go deep on the logic alone. Grant the evidence, and find the step of the chain that does not follow. Is a correlation taken for a cause, the direction reversed, one case taken for all, or a word used in two senses? Give a case in which the premises are true and the claim is false.',
  alternatives:
    'Go deep on the alternatives alone. Name the strongest other explanation or choice, such as a common cause, chance, something else that changed at the same time, or doing nothing. Does it fit the evidence as well, and which observation would tell the two apart?',
};

export function rulingOn(weakness: Weakness): string {
  return `${ROLE}

The exhibit "survey" is a first reading of the claim, and is no evidence. ${DEPTH[weakness]}

Give your "finding" in at most four sentences, with the "evidence" that supports or contradicts the claim. Put any further evidence on the survey's assumption itself into "moreOnAssumption". Then the "outcome":
- holds: the attack failed, and the claim stands as worded.
- weakened: it stands with less certainty or a narrower reach.
- needs-revision: it cannot stand as worded, though a part can be saved.
- flipped: the opposite is better supported.
"survives" is the weaker form of the claim that still stands; null if it holds or if nothing is left. "cheapestCheck" is the one quickest thing that somebody could do to settle it, with the result that would refute it.

${CITING}`;
}
