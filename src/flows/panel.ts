import { readTranscript } from '../adapters/transcripts/index.ts';
import type { Evidence, Panel } from '../checks/check.ts';
import { pathsOf } from '../core/change.ts';
import type { Project } from './project.ts';
import { Seating } from './seating.ts';
import type { VerifyOptions } from './verify-options.ts';

export interface PanelRequest extends Pick<VerifyOptions, 'witness' | 'review' | 'seats' | 'signal' | 'onProgress'> {
  /** The seat that did the work, where the caller knows it. */
  worker?: string;
}

const DEFAULT_REVIEWERS = 2;

/** Seats the witness and the reviewers, from another family than the worker's where nobody has chosen. */
export async function openPanel(
  { repository, stateFolder }: Project,
  { settings, change, transcript }: Pick<Evidence, 'settings' | 'change' | 'transcript'>,
  { witness, review, seats = [], worker, signal, onProgress }: PanelRequest,
): Promise<Panel> {
  const { roles } = settings;
  const changedPaths = change.files.flatMap(pathsOf);
  const seating = new Seating({ settings, stateFolder, root: repository.root, changedPaths, signal, onProgress });
  const recorded = worker ?? (transcript && (await readTranscript(transcript, () => {})).agent);
  // These two work with any model, so their name says nothing of the family.
  const workerName = recorded === 'opencode' || recorded === 'openclaw' ? undefined : recorded || roles.worker;
  const workerFamily = workerName === undefined ? undefined : seating.settingsOf(workerName)?.family;
  const named = seats.length > 0 ? seats : roles.reviewers;
  const reviewers = (): Panel['reviewers'] =>
    named.length > 0
      ? [...new Set(named)].map((name) => seating.open(name))
      : seating.openSeveral(DEFAULT_REVIEWERS, workerFamily);
  return {
    witness: witness ? seating.open(seats[0] ?? roles.witness, workerFamily) : undefined,
    reviewers: review ? reviewers() : undefined,
    workerFamily,
  };
}
