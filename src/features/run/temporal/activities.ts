import { ReadbackError } from '../../../core/errors.ts';
import { duration } from '../../../core/words.ts';
import { askGit } from '../../../platform/git/git.ts';
import { checkSignature, recordSigned, subjectOf } from '../../../services/approvals/signed.ts';
import type { Project } from '../../../services/project.ts';
import { parseSettings } from '../../../services/settings/schema.ts';
import { type ApprovalSettings, SETTINGS_FILE } from '../../../services/settings/settings.ts';
import { removeRunFiles } from '../clean.ts';
import type { LiveEvent } from '../pinned.ts';
import type { RunEvent, RunSpec, RunState } from '../protocol/run.ts';
import { bounded } from '../protocol/travel.ts';
import { takeStep } from '../steps.ts';
import type { Activities, Checked, Role, StepOrder } from './order.ts';
import type { SharedGit } from './shared-git.ts';
import { signable } from './subjects.ts';

const HEARTBEAT_MS = 1000;
const CLOCK_SLACK_SECONDS = 120;

export interface Machine {
  project: Project;
  shared: SharedGit;
  /** Of the activity that is calling. */
  context(): { cancellationSignal: AbortSignal; heartbeat(): void };
  onLive(id: string, event: LiveEvent): void;
}

/** Those of the branch as it is now, so that a key which was taken off the list signs no more. */
async function approvalSettings({ shared }: Machine, { branch }: RunSpec): Promise<ApprovalSettings> {
  const tip = await shared.branch(branch).tip();
  return parseSettings(tip ? await shared.settingsAt(tip) : '', SETTINGS_FILE).approvals;
}

async function checkApproval(machine: Machine, spec: RunSpec, state: RunState, text: string): Promise<Checked> {
  const subject = subjectOf(text);
  const event = signable(spec, state).get(subject);
  if (!event) return { flaw: 'it is not for what the run waits on' };
  const { signers, expiresSeconds } = await approvalSettings(machine, spec);
  const { by, time, flaw } = checkSignature(text, subject, signers);
  if (flaw !== undefined) return { flaw };
  if (event.type !== 'approve') return { event, isWaiver: event.type === 'retry' };
  const age = (Date.now() - Date.parse(time)) / 1000;
  return age > -CLOCK_SLACK_SECONDS && age < expiresSeconds
    ? { event: { type: 'approve', code: `signed by ${by}` }, isWaiver: false }
    : { flaw: `it was not signed within the last ${duration(expiresSeconds)}` };
}

/** The judge takes the work machine's word for nothing but which commit to look at. */
async function receiveWork(
  { project, shared }: Machine,
  spec: RunSpec,
  { attempts, rebased }: RunState,
): Promise<void> {
  const work = attempts.at(-1)?.work;
  if (!work) return;
  if (!/^[\da-f]+$/.test(work.commit)) throw new ReadbackError('The work machine named no commit.');
  await shared.receive(spec.id, work.commit);
  if (
    (await askGit(project.repository.root, [
      'show',
      '--no-patch',
      '--no-show-signature',
      '--format=%P %T',
      work.commit,
    ])) !== `${spec.base} ${work.tree}`
  )
    throw new ReadbackError('What the work machine sent is not the tree that it named, as one commit on the base.');
  if (rebased && 'commit' in rebased) await shared.receive(spec.id, rebased.commit);
}

async function serveStep(
  machine: Machine,
  signal: AbortSignal,
  { spec: given, state, step, waivers }: StepOrder,
): Promise<RunEvent> {
  const { project, shared } = machine;
  const spec = await shared.withSettings(given);
  await receiveWork(machine, spec, state);
  const signers = waivers.length > 0 ? (await approvalSettings(machine, spec)).signers : {};
  for (const text of waivers) recordSigned(project.journal(), text, signers);
  const onLive = (event: LiveEvent): void => machine.onLive(spec.id, event);
  const event = await takeStep({ project, signal, onLive, branch: shared.branch(spec.branch) }, spec, state, step);
  if (event.type === 'work' || (event.type === 'rebase' && 'commit' in event)) {
    await shared.send(spec.id, event.commit);
    // The next step may go to any machine, and the remote has all that it needs.
    await removeRunFiles(project, spec.id);
  }
  return bounded(event);
}

/** The local run's steps, with what they need fetched before and what they made pushed after. */
export function activitiesOf(machine: Machine, role: Role): Partial<Activities> {
  const serving = new Set<string>();
  const step = async (order: StepOrder): Promise<RunEvent> => {
    const { id } = order.spec;
    if ((order.step.type === 'work') !== (role === 'work') || !/^[a-z\d-]+$/.test(id))
      throw new Error(`A ${role} machine does not take this step.`);
    // After a lost heartbeat the step can come back here while its first try is still ending.
    if (serving.has(id)) throw new Error(`This machine is still at a step of ${id}.`);
    const context = machine.context();
    const beat = setInterval(() => context.heartbeat(), HEARTBEAT_MS);
    serving.add(id);
    try {
      return await serveStep(machine, context.cancellationSignal, order);
    } catch (error) {
      context.cancellationSignal.throwIfAborted();
      if (!(error instanceof ReadbackError)) throw error;
      return { type: 'fault', reason: error.message, next: '' };
    } finally {
      serving.delete(id);
      clearInterval(beat);
    }
  };
  if (role === 'work') return { takeStep: step };
  return {
    takeStep: step,
    checkApproval: (spec, state, signed) => checkApproval(machine, spec, state, signed),
    dropCommits: ({ id }) => machine.shared.drop(id),
  };
}
