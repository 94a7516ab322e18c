import * as z from 'zod/mini';
import { citationSchema } from '../../services/models/answer-schema.ts';
import { OUTCOMES, RISKS } from './protocol/debate.ts';

const sentence = z.string().check(z.trim(), z.minLength(1));
const sentences = z.array(sentence);
const citations = z.array(citationSchema);
const plan = z.object({ design: sentence, files: sentences, risks: sentences, behaviour: sentences });

const TRIAL = `A plan for a software project is on trial before anything is built. The exhibit "idea" is the person's own words. "proposal" is the plan as it stands, and "debate" is what has been said so far, which cannot be cited. The other exhibits are the dossier: what was measured of the project, what any role has looked up or run so far, and the entries of its constitution, each named by its id. Be brief, and write in the language of the idea.`;

const task = <Schema>(instructions: string, schema: Schema): { instructions: string; schema: Schema } => ({
  instructions: `${instructions}\n\n${TRIAL}`,
  schema,
});

export const PROPOSE = task(
  `You are the proposer. Give the strongest version of the idea for this project: its "design", the "files" to add or change, its "risks", and the "behaviour" that a user would see. Where the idea states a design, keep to it, and put your doubts into "risks".`,
  plan,
);

export const ATTACK = task(
  `You are the advocate against the proposal. Attack it, and suggest nothing. Ask whether it should be built at all, what it breaks, which entry of the constitution it breaches, and what it assumes that nobody has measured.
Each attack has a severity: "fatal" if the plan must not go on as it is, "major" if it is likely to do harm, else "minor". Each needs a citation from the dossier, the constitution or the proposal, or it is thrown out. Set "isBreach" if the plan breaks an entry of the constitution that you cite, and to false if you cite one only as evidence. If an attack of the debate still applies to the proposal as it now stands, give its id in "repeats". Give at most four, the gravest first, and after the first round only what a revision has caused or left, or what would change the decision.
Finding no attack is a proper answer. Then cite in "examined" the lines that you tested hardest.`,
  z.object({
    attacks: z.array(
      z.object({
        severity: z.enum(RISKS),
        says: sentence,
        citations,
        isBreach: z.nullish(z.boolean()),
        repeats: z.nullish(z.string()),
      }),
    ),
    examined: z.nullish(citations),
  }),
);

export const DEFEND = task(
  `You are the proposer, under attack. Answer each attack in the exhibit "due" by its id. Concede what is true.`,
  z.object({ defences: z.array(z.object({ id: z.string(), concedes: z.boolean(), says: sentence })) }),
);

export const REPLY = task(
  `You are the proposer, and the person has put the question in the exhibit "due". Answer that question alone, with citations. If the exhibits do not settle it, say so.`,
  z.object({ says: sentence, citations }),
);

export const SYNTHESIZE = task(
  `You are the synthesizer. Give a disposition for every objection in the exhibit "due", by its id:
- "revised": your "plan" is changed to meet it. It may give up a design that the idea states, if it keeps the idea's purpose.
- "rebutted": it is wrong, and your citations show that.
- "accepted": it is a risk worth taking. A fatal objection or a breach of the constitution cannot be accepted, unless the person has accepted it.
- "open": it is not settled.
Give the whole revised "plan", or null if it stays as it is. A revised plan must be attacked again, so after the first round accept a minor objection, and say what the worker should mind, rather than revise for it alone. If the idea should not be built, set "kills": that is a proper outcome. Give the "reasons" for your decision and the alternatives that were "rejected", each with why. Give "lessons" only for a mistake that this project should never make again and that its constitution lacks.`,
  z.object({
    kills: z.boolean(),
    plan: z.nullish(plan),
    dispositions: z.array(
      z.object({ id: z.string(), outcome: z.enum(OUTCOMES), says: sentence, citations: z.nullish(citations) }),
    ),
    reasons: sentences.check(z.minLength(1)),
    rejected: z.nullish(sentences),
    lessons: z.nullish(z.array(sentence.check(z.maxLength(500)))),
  }),
);

export const EMPTY_CHANGE = task(
  `You are the saboteur of the contract whose criteria are in the exhibit "due". Write the emptiest change that would make every one of their commands succeed while it leaves out what the proposal is for: a stub, a flag that is accepted and ignored, a test that asserts nothing. It will be run. Do not special-case the commands' own inputs, and weaken no existing test: other checks catch that.
Each of the "edits" has a "path". With "find", an exact piece of that file, "text" replaces that piece; without, "text" is the whole file. "omits" says in a sentence what the change leaves out. If the criteria can be met only by really doing the work, give no edits: that is a proper answer.`,
  z.object({
    omits: z.string(),
    edits: z.array(z.object({ path: sentence, find: z.nullish(z.string()), text: z.string() })).check(z.maxLength(30)),
  }),
);

export const DRAFT = task(
  `You are the drafter of the contract for the proposal. "allow" lists the paths or globs that the work may touch, new tests included, from the top of the repository. "mayChangeTests" lists existing test files whose expectations must change; it is usually empty.
Each criterion has a short id, "says" what must hold, and wherever a command can say it, has one in "run". It is run by sh at the top of the repository, with no network, and exits with 0 when the criterion holds. Prefer a command that exercises the behaviour itself to one that only runs a test which the worker will write. Set "failsBefore" on those that must fail until the work is done. All are run now, so use only programs that the project has. An advocate will then try to pass them with a change that does nothing, such as a flag that is accepted and ignored: have them observe the effect.
"subject" is the subject of the commit, in the style of the project's history.`,
  z.object({
    subject: z.nullish(z.string()),
    allow: sentences.check(z.minLength(1)),
    mayChangeTests: z.nullish(sentences),
    criteria: z
      .array(z.object({ id: sentence, says: sentence, run: z.nullish(z.string()), failsBefore: z.boolean() }))
      .check(z.minLength(1), z.maxLength(30)),
  }),
);
