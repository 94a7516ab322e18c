import type { Seat } from '../../core/seat.ts';
import { reportOf } from '../../core/seat.ts';
import type { OpenChange } from '../../engine/open-change.ts';
import { lookUp } from '../../services/inquiry/look-up.ts';
import { prove, trialFromProofs, tryEmptyChange, untried } from './criteria.ts';
import type { Dossier } from './dossier/dossier.ts';
import { buildDossier } from './dossier/index.ts';
import { askForLeads, isWorthScouting } from './dossier/leads.ts';
import type { CodeOptions } from './model-code.ts';
import { canRun, measure } from './model-code.ts';
import type { Debate, GrillEvent } from './protocol/debate.ts';
import type { Heard, ModelStep, Role } from './roles.ts';
import { hear, ROLE_OF, withoutCall } from './roles.ts';
import type { Grilling } from './store.ts';

export interface StepContext {
  opened: OpenChange;
  grilling: Grilling;
  seat(role: Role): Seat;
  options: CodeOptions & { onNotice?(text: string): void };
}

/** A scout that fails costs only its leads, and the dossier says so. */
export async function scoutedDossier(
  opened: OpenChange,
  idea: string,
  scout: Seat | undefined,
  options: CodeOptions,
): Promise<Dossier> {
  if (scout) options.onProgress?.(`Asking ${scout.name} where to look`);
  const { value: leads, failure } = (scout && (await askForLeads(opened, idea, scout))) ?? {};
  const dossier = await buildDossier(opened, idea, { ...options, runsTests: !options.static }, leads);
  if (failure) dossier.unknowns.push(`No model chose the search terms. ${failure.reason}`);
  return dossier;
}

/** The trial of the last draft. After a redraft, the change that passed is tried again, which costs no call. */
async function trialEvent(
  opened: OpenChange,
  { drafts }: Debate,
  options: CodeOptions,
  ask: () => Promise<Heard>,
): Promise<GrillEvent> {
  const last = drafts.at(-1);
  const settled = trialFromProofs(last?.proofs ?? []);
  if (settled || !last) return { type: 'try', trial: settled ?? untried('there is no draft') };
  const earlier = drafts.findLast(({ trial }) => trial?.change)?.trial?.change;
  if (earlier) return { type: 'try', trial: await tryEmptyChange(opened, last, earlier, options) };
  const { event, failure } = await ask();
  const change = event.type === 'try' ? event.trial.change : undefined;
  // The plan stands whatever becomes of this, and the person reads that it was not tried.
  const trial = change
    ? await tryEmptyChange(opened, last, change, options)
    : untried(failure?.reason.replace(/^T/, 't').replace(/\.$/, '') ?? '');
  return { type: 'try', trial, spent: event.spent };
}

async function ask(step: ModelStep, { opened, grilling, seat: open, options }: StepContext): Promise<Heard> {
  const seat = open(ROLE_OF[step]);
  options.onProgress?.(`Asking the ${ROLE_OF[step]}, ${seat.name}`);
  const heard = await hear(step, {
    idea: grilling.opening.idea,
    debate: grilling.debate,
    seat,
    mayRun: canRun(opened, options),
    lookUp: (request) => (request.run?.trim() ? measure(opened, options, request.run) : lookUp(opened, request)),
  });
  if (seat.passedOver) options.onNotice?.(`${seat.passedOver}, so ${seat.name} is the ${ROLE_OF[step]}.`);
  return heard;
}

/** Takes one step that needs no person. */
export async function takeStep(step: ModelStep | 'dossier' | 'prove', context: StepContext): Promise<Heard> {
  const { opened, grilling, options } = context;
  const { opening, debate } = grilling;
  if (step === 'dossier') {
    const scout = (await isWorthScouting(opened, opening.idea)) ? context.seat('proposer') : undefined;
    const dossier = await scoutedDossier(opened, opening.idea, scout, options);
    if (scout?.passedOver) options.onNotice?.(`${scout.passedOver}, so ${scout.name} is the proposer.`);
    const spent = scout?.usage.calls ? { role: 'proposer', ...reportOf(scout, 0, 0) } : undefined;
    return { event: { type: 'dossier', dossier, spent } };
  }
  if (step === 'prove') {
    const draft = debate.drafts.at(-1)?.draft;
    const plan = debate.rounds.at(-1)?.syntheses.at(-1)?.plan;
    return { event: { type: 'prove', proofs: draft ? await prove(opened, draft, plan, options) : [] } };
  }
  if (step === 'try') return { event: await trialEvent(opened, debate, options, () => ask(step, context)) };
  const event = withoutCall(step, debate);
  return event ? { event } : ask(step, context);
}
