import { AGENTS } from '../agents/list.ts';
import { readTranscript } from '../agents/transcripts/index.ts';
import type { Evidence, JudgeModels } from '../checks/check.ts';
import { pathsOf } from '../core/change.ts';
import { ModelPicker } from '../services/models/picker.ts';
import type { Project } from '../services/project.ts';
import type { VerifyOptions } from './options.ts';

export interface ModelsRequest extends Pick<VerifyOptions, 'witness' | 'review' | 'seats' | 'signal' | 'onProgress'> {
  /** The seat that did the work, where the caller knows it. */
  worker?: string;
}

const DEFAULT_REVIEWERS = 2;

/** Seats the witness and the reviewers, from another family than the worker's where nobody has chosen. */
export async function openJudgeModels(
  { repository, stateFolder }: Project,
  { settings, change, transcript }: Pick<Evidence, 'settings' | 'change' | 'transcript'>,
  { witness, review, seats = [], worker, signal, onProgress }: ModelsRequest,
): Promise<JudgeModels> {
  const { roles } = settings;
  const changedPaths = change.files.flatMap(pathsOf);
  const picker = new ModelPicker({ settings, stateFolder, root: repository.root, changedPaths, signal, onProgress });
  const recorded = worker ?? (transcript && (await readTranscript(transcript, () => {})).agent);
  // An agent that is no seat works with any model, so its name says nothing of the family.
  const isAnyModel = AGENTS.some((agent) => agent.id === recorded && !('seat' in agent));
  const workerName = isAnyModel ? undefined : recorded || roles.worker;
  const workerFamily = workerName === undefined ? undefined : picker.settingsOf(workerName)?.family;
  const named = seats.length > 0 ? seats : roles.reviewers;
  const reviewers = (): JudgeModels['reviewers'] =>
    named.length > 0
      ? [...new Set(named)].map((name) => picker.open(name))
      : picker.openSeveral(DEFAULT_REVIEWERS, workerFamily);
  return {
    witness: witness ? picker.open(seats[0] ?? roles.witness, workerFamily) : undefined,
    reviewers: review ? reviewers() : undefined,
    workerFamily,
  };
}
