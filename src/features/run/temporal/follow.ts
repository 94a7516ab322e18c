import { setTimeout as sleep } from 'node:timers/promises';
import { ReadbackError } from '../../../core/errors.ts';
import { Masker } from '../../../platform/secrets/masker.ts';
import { approvalOf } from '../../../services/approvals/requests.ts';
import { storedSignature } from '../../../services/approvals/signed.ts';
import type { Project } from '../../../services/project.ts';
import { removeRunFiles } from '../clean.ts';
import type { Driving } from '../drive.ts';
import { isWorthRetrying, openRequest } from '../person.ts';
import { mayRetry } from '../protocol/protocol.ts';
import type { RunEvent } from '../protocol/run.ts';
import type { StoredRun } from '../store.ts';
import type { Update } from './link.ts';
import { Link, type Standing } from './link.ts';
import { fetchWork, mirror, mirrored } from './mirror.ts';
import { SharedGit } from './shared-git.ts';
import { signable } from './subjects.ts';

const PAUSE_MS = { first: 200, longest: 10_000 };

export interface Following extends Driving {
  /** Look once, and do not wait. */
  detach?: boolean;
  decline?: string;
  cancel?: boolean;
  onNotice?(text: string): void;
}

const isAtRest = ({ next }: StoredRun): boolean => ['end', 'answer', 'approve'].includes(next.type);

function stepInWords(event: RunEvent): string {
  if ('verdict' in event) return `${event.type}: ${event.verdict.verdict}`;
  if ('conflicts' in event) return 'rebase: conflict';
  if (event.type === 'fault') return 'the step reached no answer';
  if (event.type === 'retry') return 'the step is taken again';
  if (event.type !== 'land') return `${event.type}: done`;
  return `merge: ${{ landed: 'done', moved: 'the branch has moved', refused: 'refused' }[event.is]}`;
}

/** Undefined while nobody answers. */
async function sync(
  project: Project,
  link: Link,
  run: StoredRun,
  { onLive }: Following,
): Promise<Standing | undefined> {
  const { id } = run.spec;
  const after = mirrored(run);
  const progress = await link.progress(id, after);
  if (!progress) return undefined;
  for (const event of mirror(project.journal(), run, after, progress.events))
    onLive?.(id, { kind: 'step', text: stepInWords(event) });
  // It was terminated in Temporal itself, or nobody took it up again in time.
  const { next } = run;
  if (!progress.isOpen && (next.type !== 'end' || (mayRetry(next.ending) && next.ending !== 'rejected')))
    run.save({ type: 'cancel' });
  return progress;
}

/** Hands over what the person has said since: signatures, a no, or that a step should be taken again. */
async function deliver(project: Project, link: Link, run: StoredRun, options: Following): Promise<void> {
  const journal = project.journal();
  const { spec, state } = run;
  const steps = mirrored(run);
  const send = async (name: Update, ...args: string[]): Promise<void> => {
    const flaw = await link.update(spec.id, steps, name, ...args);
    if (flaw) options.onNotice?.(`${spec.id} did not take the ${name === 'approve' ? 'approval' : name}: ${flaw}.`);
  };
  if (options.decline !== undefined)
    return send(
      run.next.type === 'approve' ? 'send-back' : 'decline',
      await new Masker(process.env).mask(options.decline),
    );
  for (const subject of signable(spec, state).keys()) {
    const signed =
      approvalOf(journal, openRequest(journal, run)?.fingerprint ?? subject) && storedSignature(journal, subject);
    if (!signed && storedSignature(journal, subject))
      options.onNotice?.(`Your signature for ${spec.id} has expired or was revoked. Approve it again.`);
    if (signed) await send('approve', signed);
  }
  if (isWorthRetrying(journal, run)) await send('retry');
}

async function follow(
  project: Project,
  link: Link,
  shared: SharedGit,
  run: StoredRun,
  options: Following,
): Promise<void> {
  const { signal, detach, cancel, onNotice } = options;
  const { id } = run.spec;
  const told = new Set<string>();
  const tellOnce = (text: string): void => {
    if (!told.has(text)) onNotice?.(text);
    told.add(text);
  };
  const until = async (isThere: (isOpen: boolean) => boolean): Promise<void> => {
    for (let waited = 0; ; ) {
      const standing = await sync(project, link, run, options);
      // Another process may have seen it land.
      if (!standing) run.catchUp();
      if (!standing && run.state.landed) return;
      if (!standing) tellOnce(`Temporal or every judge is unreachable. ${id} goes on when they are back.`);
      if (standing?.failure) tellOnce(`A step of ${id} failed, and is tried again: ${standing.failure.split('\n')[0]}`);
      if (detach || (standing && isThere(standing.isOpen))) return;
      const pause = Math.min(PAUSE_MS.longest, PAUSE_MS.first + waited / 20);
      waited += pause;
      await sleep(pause, undefined, { signal: signal && AbortSignal.any([signal]) });
    }
  };
  if (run.state.landed || run.state.isCancelled || run.state.isCleaned) return;
  if (cancel) {
    if (await link.cancel(id)) await until((isOpen) => !isOpen);
    else if (run.next.type !== 'end') throw link.noSuchRun(id);
  } else {
    await until(() => true);
    await deliver(project, link, run, options);
    // Also when it was not taken, since someone else's answer may have come first.
    await until(() => isAtRest(run));
  }
  await fetchWork(project, shared, run);
  if (!run.state.landed) return;
  await removeRunFiles(project, id);
  run.save({ type: 'clean' });
}

/** Keeps the journal's copy of each run up with its workflow, until each has ended or waits for a person. */
export async function followRuns(project: Project, runs: readonly StoredRun[], options: Following): Promise<void> {
  const places = new Map(
    runs.flatMap(({ spec: { temporal } }) => (temporal ? [[JSON.stringify(temporal), temporal] as const] : [])),
  );
  for (const [key, { address, remote }] of places) {
    const shared = await SharedGit.open(project, remote);
    const link = await Link.open(address, options.signal);
    const following = runs
      .filter(({ spec }) => JSON.stringify(spec.temporal) === key)
      .map((run) => follow(project, link, shared, run, options));
    await Promise.allSettled(following);
    await link.close();
    await Promise.all(following).catch((error: Error) => {
      throw error.name === 'RemoteError' ? new ReadbackError(error.message) : error;
    });
  }
}
