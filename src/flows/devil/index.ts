import { dirname, resolve } from 'node:path';
import { Masker } from '../../adapters/secrets/masker.ts';
import type { LookUp } from '../../core/dossier.ts';
import type { Exhibit } from '../../core/exhibit.ts';
import { fingerprint } from '../../core/fingerprint.ts';
import type { Settings } from '../../core/settings.ts';
import { lookUp } from '../dossier/look-up.ts';
import { withGround } from '../ground.ts';
import { withJournal } from '../place.ts';
import type { ProjectOptions } from '../project.ts';
import { settingsFor } from '../seat-settings.ts';
import { Seating } from '../seating.ts';
import { checkedClaim, evidenceExhibits } from './exhibits.ts';
import { type Trial, tryClaim } from './trial.ts';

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
export interface DevilReport extends Trial {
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
    const masker = new Masker(process.env);
    const evidence = await evidenceExhibits(options.evidence ?? [], resolve(cwd), masker);
    const claim = await masker.mask(given);
    const root = project?.repository.root ?? resolve(cwd);
    const settings = await settingsFor(project, root, seatIn);
    const journal = openJournal();
    const seating = new Seating({ settings, stateFolder: dirname(journal.path), root, signal, onProgress });
    const seat = seating.open(seatIn(settings));
    const lookedUp = new Set<string>();
    const setting = { claim, evidence, background: [], onProgress };
    const trial = project
      ? await withGround(project, (ground) => {
          const read = async (request: LookUp): Promise<Exhibit> => {
            const exhibit = await lookUp(ground, ground.taken.change.tree, request);
            if (exhibit.lines.length > 0) lookedUp.add(`${exhibit.name} (${exhibit.note})`);
            return exhibit;
          };
          return tryClaim(seat, { ...setting, lookUp: read });
        })
      : await tryClaim(seat, setting);
    const report: DevilReport = {
      version: 1,
      claim,
      ...trial,
      seatDescription: seat.description,
      evidenceFiles: evidence.map(({ name }) => name),
      lookedUp: [...lookedUp],
    };
    return journal.append('devil', fingerprint(claim), report).body;
  });
}
