import { resolve } from 'node:path';
import { ReadbackError } from '../../core/errors.ts';
import type { Roles } from '../../core/seat.ts';
import { isSameFamily, type Seat } from '../../core/seat.ts';
import type { Unknown } from '../../core/verdict.ts';
import { listOf } from '../../core/words.ts';
import { type OpenChange, pendingEditNotices, withOpenChange } from '../../engine/open-change.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { requireSeatsInForce } from '../../engine/seat-settings.ts';
import { ModelPicker } from '../../services/models/picker.ts';
import { withProject } from '../../services/project.ts';
import { type Concluded, type Conclusion, conclude } from './conclude.ts';
import type { Dossier } from './dossier/dossier.ts';
import { readIdea } from './dossier/idea.ts';
import type { CodeOptions } from './model-code.ts';
import { choicesOf, type Question, readAnswer } from './protocol/answers.ts';
import type { Debate, GrillEvent } from './protocol/debate.ts';
import type { Role } from './roles.ts';
import { scoutedDossier, takeStep } from './steps.ts';
import { Grilling, listGrillings } from './store.ts';

const LONGEST_ANSWER = 20_000;

export interface GrillOptions
  extends Pick<VerifyOptions, 'cwd' | 'home' | 'static' | 'signal' | 'onProgress'>,
    Conclusion {
  /** The idea, or the path of a plan. An unfinished grilling of the same idea goes on. */
  idea?: string;
  /** The id of a grilling. With neither this nor an idea, the one that is unfinished. */
  resume?: string;
  quick?: boolean;
  /** The first proposes and synthesizes, and the second attacks. */
  seats?: string[];
  /** To the question that is pending. */
  answer?: string;
  /** Absent without a terminal. It gives undefined when the person leaves. */
  ask?(question: Question): Promise<string | undefined>;
  onOpen?(grilling: Grilling, notices: string[]): void;
  onStep?(event: GrillEvent, debate: Debate): void;
  onNotice?(text: string): void;
}

export type Grilled = { version: 1; id: string } & (
  | { status: 'waiting'; question: string; choices: string[]; rounds: Debate['rounds'] }
  | { status: 'unknown'; unknown: Unknown }
  | ({ status: 'ended' } & Concluded)
);

async function openGrilling(
  { project, reader }: OpenChange,
  options: GrillOptions,
  check: (seats: string[]) => Promise<void>,
): Promise<Grilling> {
  const journal = project.journal();
  if (options.resume !== undefined) return new Grilling(journal, options.resume);
  const worktree = project.repository.root;
  const unfinished = listGrillings(journal).filter((one) => !one.decision && one.worktree === worktree);
  if (options.idea === undefined) {
    const [only, ...more] = unfinished;
    if (!only) throw new ReadbackError('No grilling is unfinished here. Begin one with `readback grill IDEA`.');
    if (more.length === 0) return new Grilling(journal, only.id);
    const ids = listOf(
      unfinished.map(({ id }) => id),
      5,
    );
    throw new ReadbackError(`Several grillings are unfinished: ${ids}. Name one with --resume ID.`);
  }
  const { text, source } = readIdea(options.idea, options.cwd ?? '.');
  const idea = await reader.masker.mask(text);
  const isQuick = options.quick ?? false;
  const same = unfinished.find((one) => one.idea === idea && one.isQuick === isQuick);
  if (same) return new Grilling(journal, same.id);
  if (options.answer !== undefined) throw new ReadbackError('No question waits on this idea. Drop --answer.');
  const seats = options.seats ?? [];
  await check(seats);
  return Grilling.begin(journal, { idea, source, worktree, isQuick, seats });
}

/** Undefined where Readback chooses. */
function namesFor(roles: Roles, [first, second]: string[]): Record<Role, string | undefined> {
  return {
    proposer: first ?? roles.proposer,
    advocate: second ?? roles.advocate ?? first,
    synthesizer: first ?? roles.synthesizer ?? roles.proposer,
  };
}

function noticesOn(opened: OpenChange, { dossier }: Debate, seat: (role: Role) => Seat, hasSeat: boolean): string[] {
  const [proposer, advocate] = [seat('proposer'), seat('advocate')];
  const pending = pendingEditNotices(opened);
  if (!hasSeat) return pending;
  const isAlike = proposer.name === advocate.name || isSameFamily(proposer.family, advocate.family);
  return [
    ...(['proposer', 'advocate', 'synthesizer'] as const).map(
      (role) => `${role}: ${seat(role).name} (${seat(role).description})`,
    ),
    ...pending,
    ...(isAlike ? ["The advocate is of the proposer's own family, and may share its blind spots."] : []),
    ...(dossier && dossier.tree !== opened.taken.change.tree ? ['Files have changed since the dossier was made.'] : []),
  ];
}

async function readReply(opened: OpenChange, question: Question, text: string): Promise<GrillEvent | undefined> {
  if (text.length > LONGEST_ANSWER)
    throw new ReadbackError(`An answer may have ${LONGEST_ANSWER} characters. Shorten it; the grilling is saved.`);
  return readAnswer(question, await opened.reader.masker.mask(text));
}

function pickerFor({ project, settings }: OpenChange, { signal, onProgress }: CodeOptions): ModelPicker {
  return new ModelPicker({
    settings,
    stateFolder: project.stateFolder,
    root: project.repository.root,
    signal,
    onProgress,
  });
}

/** Records the answer that came with the call. Where no question waits, only a kill can be one. */
async function givenAnswer(
  opened: OpenChange,
  { next: step, opening: { id } }: Grilling,
  answer: string,
): Promise<GrillEvent> {
  const question: Question = 'question' in step ? step : { type: 'decide', question: '', mayExtend: false };
  const event = await readReply(opened, question, answer);
  if (event && ('question' in step || (event.type === 'kill' && step.type !== 'end'))) return event;
  if (!('question' in step))
    throw new ReadbackError(`No question waits in ${id}. Run \`readback grill --resume ${id}\` without --answer.`);
  const how =
    step.type === 'ask'
      ? `a number (${choicesOf(step).join('; ')}), or say in a sentence what is wrong`
      : 'one of those words';
  throw new ReadbackError(`${step.question} Answer with ${how}.`);
}

async function drive(opened: OpenChange, options: GrillOptions): Promise<Grilled> {
  const { project, settings } = opened;
  const picker = pickerFor(opened, options);
  const requireSeats = (seats: string[]): Promise<void> =>
    requireSeatsInForce(opened, ({ roles }) => Object.values(namesFor(roles, seats)));
  const grilling = await openGrilling(opened, options, async (names) => {
    await requireSeats(names);
    for (const name of names) picker.open(name);
  });
  const { id } = grilling.opening;
  const { debate } = grilling;
  const seats = options.seats ?? grilling.opening.seats;
  if (grilling.next.type !== 'end') await requireSeats(seats);
  const names = namesFor(settings.roles, seats);
  const seat = (role: Role): Seat =>
    picker.open(names[role], role === 'advocate' ? picker.open(names.proposer).family : undefined);
  const save = (event: GrillEvent): void => {
    grilling.save(event);
    options.onStep?.(event, debate);
  };
  options.onOpen?.(grilling, noticesOn(opened, debate, seat, picker.settingsOf(names.proposer) !== undefined));
  if (options.answer !== undefined) save(await givenAnswer(opened, grilling, options.answer));

  for (;;) {
    options.signal?.throwIfAborted();
    const step = grilling.next;
    if (step.type === 'end') {
      const out = options.out === undefined ? undefined : resolve(options.cwd ?? '.', options.out);
      return { status: 'ended', ...(await conclude(project, grilling, step.ending, { ...options, out })) };
    }
    if ('question' in step) {
      const text = await options.ask?.(step);
      if (text === undefined)
        return {
          version: 1,
          id,
          status: 'waiting',
          question: step.question,
          choices: choicesOf(step),
          rounds: debate.rounds,
        };
      const event = await readReply(opened, step, text);
      if (event) save(event);
    } else {
      const { event, failure } = await takeStep(step.type, { opened, grilling, seat, options });
      save(event);
      if (!failure) continue;
      project.journal().append('grill-fault', id, { version: 1, ...(await opened.reader.masker.maskRecord(failure)) });
      return { version: 1, id, status: 'unknown', unknown: failure };
    }
  }
}

/** Takes a grilling as far as it can go: to its end, to a question that nobody is there to answer, or to a seat's failure. */
export function grill(options: GrillOptions): Promise<Grilled> {
  return withProject(options, (project) => withOpenChange(project, (opened) => drive(opened, options)));
}

export function dossierFor(
  idea: string,
  options: Pick<GrillOptions, 'cwd' | 'home' | 'static' | 'seats' | 'signal' | 'onProgress'>,
): Promise<Dossier> {
  const { text } = readIdea(idea, options.cwd ?? '.');
  return withProject(options, (project) =>
    withOpenChange(project, async (opened) => {
      const [name] = options.seats ?? [];
      if (name !== undefined) await requireSeatsInForce(opened, () => [name]);
      const scout = name === undefined ? undefined : pickerFor(opened, options).open(name);
      return scoutedDossier(opened, await opened.reader.masker.mask(text), scout, options);
    }),
  );
}
