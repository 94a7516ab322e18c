import { dirname, resolve } from 'node:path';
import { fingerprint } from '../../core/fingerprint.ts';
import { withOpenChange } from '../../engine/open-change.ts';
import { settingsFor } from '../../engine/seat-settings.ts';
import { Masker } from '../../platform/secrets/masker.ts';
import type { LookUp } from '../../services/inquiry/look-up.ts';
import { lookUp } from '../../services/inquiry/look-up.ts';
import { citationsOf } from '../../services/journal/tally.ts';
import { withJournal } from '../../services/location.ts';
import { ModelPicker } from '../../services/models/picker.ts';
import type { PromptDocument } from '../../services/models/prompt-document.ts';
import type { ProjectOptions } from '../../services/project.ts';
import type { Settings } from '../../services/settings/settings.ts';
import { type Attack, attackClaim } from './attack.ts';
import { checkedClaim, evidenceDocuments } from './documents.ts';

export interface DevilOptions extends ProjectOptions {
  claim: string;
  /** The paths of files, relative to `cwd`. */
  evidence?: readonly string[];
  /** In place of `roles.advocate`. */
  seat?: string;
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

/** The body of a `devil` entry, whose key is the claim's fingerprint. */
export interface DevilReport extends Attack {
  version: 1;
  claim: string;
  evidenceFiles: string[];
  /** What the seat read in the repository. */
  lookedUp: string[];
  /** What the seat is, and how it was chosen if nobody named it. */
  seatDescription: string;
}

/** Has one seat attack one claim, and records the result in the journal. */
export function devil(options: DevilOptions): Promise<DevilReport> {
  const { cwd = '.', signal, onProgress } = options;
  const seatIn = ({ roles }: Settings): string | undefined => options.seat ?? roles.advocate;
  return withJournal(options, async (openJournal, project) => {
    const given = checkedClaim(options.claim);
    const root = project?.repository.root ?? resolve(cwd);
    const masker = new Masker(process.env, root);
    const evidence = await evidenceDocuments(options.evidence ?? [], resolve(cwd), masker);
    const claim = await masker.mask(given);
    const settings = await settingsFor(project, root, seatIn);
    const journal = openJournal();
    const picker = new ModelPicker({ settings, stateFolder: dirname(journal.path), root, signal, onProgress });
    const seat = picker.open(seatIn(settings));
    const lookedUp = new Set<string>();
    const setting = { claim, evidence, background: [], onProgress };
    const attack = project
      ? await withOpenChange(project, (opened) => {
          const read = async (request: LookUp): Promise<PromptDocument[]> => {
            const documents = await lookUp(opened, request);
            for (const { name, note, lines } of documents) if (lines.length > 0) lookedUp.add(`${name} (${note})`);
            return documents;
          };
          return attackClaim(seat, { ...setting, lookUp: read });
        })
      : await attackClaim(seat, setting);
    const report: DevilReport = {
      version: 1,
      claim,
      ...attack,
      seatDescription: seat.description,
      evidenceFiles: evidence.map(({ name }) => name),
      lookedUp: [...lookedUp],
    };
    return journal.append('devil', fingerprint(claim), report, citationsOf(report.seat)).body;
  });
}
