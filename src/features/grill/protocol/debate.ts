import type { Proof } from '../../../checks/contract/proof.ts';
import type { Citation } from '../../../core/citation.ts';
import type { SeatReport } from '../../../core/usage.ts';
import type { PromptDocument } from '../../../services/models/prompt-document.ts';
import type { Dossier } from '../dossier/dossier.ts';

export const RISKS = ['fatal', 'major', 'minor'] as const;
type Risk = (typeof RISKS)[number];

export interface Plan {
  design: string;
  files: string[];
  risks: string[];
  behaviour: string[];
}

/** A valid attack, or a concern of the person. */
export interface Objection {
  /** Such as `A1.2`, the second attack of round 1, or `P2.1`. */
  id: string;
  by: 'advocate' | 'person';
  severity: Risk;
  says: string;
  citations: Citation[];
  /** The ids of the constitution's entries that it cites. */
  rules: string[];
  /** Names in it that are neither in the project nor in the plan, such as an example of an input. */
  unseen?: string[];
}

export interface Attacks {
  /** Valid and new. */
  attacks: Objection[];
  repeats: { says: string; of: string; citations?: Citation[] }[];
  invalid: { says: string; why: string }[];
  /** False when nothing that the advocate said could be confirmed. */
  hasAnswered: boolean;
}

interface Defence {
  id: string;
  concedes: boolean;
  says: string;
}

export const OUTCOMES = ['revised', 'rebutted', 'accepted', 'open'] as const;

export interface Disposition {
  id: string;
  outcome: (typeof OUTCOMES)[number];
  says: string;
  citations: Citation[];
}

export interface Synthesis {
  kills: boolean;
  plan: Plan;
  reasons: string[];
  rejected: string[];
  lessons: string[];
  dispositions: Disposition[];
  /** The objections that it did not account for. They stay open. */
  dropped: { id: string; why: string }[];
}

/** The least that the advocate thinks would satisfy the criteria. An edit without `find` is the whole file. */
export interface EmptyChange {
  omits: string;
  edits: { path: string; find?: string | null; text: string }[];
}

export interface Trial {
  /** `passes` means that the criteria are too weak. */
  result: 'passes' | 'fails' | 'untried';
  says: string;
  change?: EmptyChange;
  /** The advocate saw a way past the criteria, and wrote it in a form that could not be tried. */
  isUnusable?: boolean;
}

export interface Draft {
  /** A draft without one keeps the form of contract that it was signed in, which has no plan. */
  version?: 2;
  subject?: string;
  allow: string[];
  mayChangeTests: string[];
  criteria: { id: string; says: string; run?: string; failsBefore: boolean }[];
}

interface Reply {
  says: string;
  /** Empty when nothing that Readback read backs it. */
  citations: Citation[];
}

type Choice = 'accept' | 'extend';

/** What the journal holds of a grilling. All else is worked out from these. */
export type GrillEvent = (
  | { type: 'dossier'; dossier: Dossier }
  | { type: 'propose'; plan: Plan }
  | ({ type: 'attack' } & Attacks)
  | { type: 'defend'; defences: Defence[] }
  | ({ type: 'ask'; asked?: string } & Pick<Turn, 'text' | 'is' | 'about'>)
  | ({ type: 'reply' } & Reply)
  | ({ type: 'synthesize' } & Synthesis)
  | { type: 'decide'; choice: Choice }
  | { type: 'draft'; draft: Draft }
  | { type: 'prove'; proofs: Proof[] }
  | { type: 'try'; trial: Trial }
  | { type: 'kill'; text: string }
  /** It moves nothing on, and is kept for what it cost. */
  | { type: 'failure'; reason: string }
) & { spent?: SeatReport & { role: string }; lookedUp?: PromptDocument[] };

export interface Turn {
  asked: string;
  text: string;
  /** With `upholds` and `waives` the person rules on the attack in `about`. `unclear` is asked about again. */
  is: 'nothing' | 'concern' | 'question' | 'unclear' | 'upholds' | 'waives';
  about?: string;
  reply?: Reply;
}

export interface Round {
  number: number;
  plan: Plan;
  advocate?: Attacks;
  /** One for each call. */
  defences: Defence[][];
  turns: Turn[];
  concerns: Objection[];
  /** The last one counts. */
  syntheses: Synthesis[];
  choice?: Choice;
}

export interface Debate {
  isQuick: boolean;
  dossier?: Dossier;
  rounds: Round[];
  /** The person's words, if they killed it. */
  killedWith?: string;
  drafts: { draft: Draft; proofs?: Proof[]; trial?: Trial }[];
  /** What any role has read or measured, the newest first. Every later role is shown it. */
  lookedUp: PromptDocument[];
  spent: NonNullable<GrillEvent['spent']>[];
}
