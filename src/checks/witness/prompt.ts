import * as z from 'zod/mini';
import { citationSchema } from '../../services/models/answer-schema.ts';
import { type ClaimedCitation, DOCUMENT_RULES } from '../../services/models/prompt-document.ts';

const STATUSES = [
  'shown',
  'missing',
  'partial',
  'different',
  'needs-person',
  'overridden',
  'extra',
  'small-extra',
  'beyond-limit',
  'conflict',
] as const;

export type Status = (typeof STATUSES)[number];

export interface ClaimedItem {
  /** In a split change, its place in the list of requests. */
  number?: number | null;
  what: string;
  asked: ClaimedCitation;
  evidence: ClaimedCitation[];
  why: string;
  status: Status;
}

export interface WitnessAnswer {
  tooFewWords?: boolean | null;
  items: ClaimedItem[];
}

const request = { what: z.string(), asked: citationSchema };

// The status comes last, so that a model has quoted its grounds before it commits itself.
export const answerSchema: z.ZodMiniType<WitnessAnswer> = z.object({
  tooFewWords: z.nullish(z.boolean()),
  items: z.array(
    z.object({
      number: z.nullish(z.number()),
      ...request,
      evidence: z.array(citationSchema),
      why: z.string(),
      status: z.enum(STATUSES),
    }),
  ),
});

export const requestsSchema: z.ZodMiniType<{ items: Pick<ClaimedItem, 'what' | 'asked'>[] }> = z.object({
  items: z.array(z.object(request)),
});

const LISTING = `List each separate thing that the person asked for or forbade, in their turns. Where they gave a list, each entry is an item of its own, matched by what it is and never by the count. A question that asks for a change ("could you...?") is a request, and so is a complaint that something is wrong. Where an exhibit "proposal N" is there, what turn N said yes to in it is asked for, and "asked" may cite it. Questions that want only an answer, thanks, and directions about how to work (run the tests, commit, be brief) are not items. Leave out a turn that was said before this change began, unless the change bears on it.
"what" names the thing in a few words, in the person's language. "asked" cites the words in which they asked.`;

export const LIST_REQUESTS = `A person gave work to an AI agent. You see only what the person said.

${LISTING} Leave out what a later turn took back.

${DOCUMENT_RULES}`;

export const WITNESS = `You are a witness. A person gave work to an AI agent, and you compare the result with the person's own words. You do not see what the agent said, and you do not judge style or quality.

"turn 1", "turn 2" and so on are what the person said, in order. A later turn overrides an earlier one. "contract", if it is there, is what they agreed to, and a plan in it overrides the design in their task. "measured" lists the changed files and what a program found, by running things and by following names. Every other exhibit is a file: + marks an added line and - a removed one. Comments have been blanked. A changelog or any other text about the work is the agent's own account, and never shows that the code does something.
You see the changed files only. Where a request may reach further (the same name, value or behaviour elsewhere, or a caller), search the project before you answer, rather than leave it to the person.

${LISTING} "evidence" cites the work. "why" states the fact in one sentence, and never a motive. Then give the status:
- shown: the work does it. Cite the lines that do. A name, a stub, a test, or a function that should be in use and is not, is not the thing itself. For a prohibition that was kept, cite "measured".
- missing: nothing in the work does it. Cite the place where it should be, if there is one.
- partial: it is done in some places only. Cite a place where it is not, which may be in a file that was not changed.
- different: it is done, but not as stated: another value, name or behaviour. Cite the line.
- needs-person: no look-up could tell, as with comments, looks, a file that is kept back, or a yes to a proposal that you cannot see.
- overridden: a later turn, or the agreed plan, took it back or replaced it. Cite that.
- conflict: the contract's task or criteria say otherwise than the person. Cite the contract.

Then add an item for each piece of work that goes beyond the request, citing a line marked + or -:
- beyond-limit: the person drew a limit with words such as "only", "just" or "don't touch", and this lies outside it. "asked" cites the limit.
- extra: a feature, or a change of behaviour, that nobody asked for. "asked" cites the nearest request.
- small-extra: the same, but a trifle that no user or caller would notice, such as a tidied line, a reworded message or a local rename.
Tests, helpers, imports, types, callers and documentation that go with the requested work are not beyond it.

Report each fault once, under the request that it breaks most directly. A false alarm costs the person as much as a miss. Report a fault only if they would agree on seeing your citation, and otherwise choose needs-person. If their words do not say what they wanted, set "tooFewWords" and list nothing.`;

export const IN_PARTS = `The change is too large for one request, and you see one share of its files. The exhibit "requests" numbers what was asked for. Give an item for every one of them, with its "number", judging only by this share: shown if the share does its part, and missing if it has nothing to do with it. Another share may hold the rest, so partial needs a cited place that should have changed and has not.`;
