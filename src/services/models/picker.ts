import { SEAT_AGENT_IDS, SEAT_AGENTS, titlesOf } from '../../agents/list.ts';
import { blockedTransport, type Transport } from '../../agents/model/transport.ts';
import { ReadbackError } from '../../core/errors.ts';
import { isSameFamily, NO_SEAT_NAME, type Seat, type SeatSettings, UNKNOWN_FAMILY } from '../../core/seat.ts';
import { findSeat, seatNames } from '../settings/seat-names.ts';
import { SETTINGS_FILE, type Settings } from '../settings/settings.ts';
import { Budget } from './budget.ts';
import { familyOf } from './family.ts';
import { FirstSignedIn } from './first-signed-in.ts';
import { transportFor } from './index.ts';
import { ModelSeat } from './model-seat.ts';

export interface PickerOptions {
  settings: Settings;
  stateFolder: string;
  /** Where a command seat runs. */
  root: string;
  changedPaths?: readonly string[];
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

export interface NamedSeat {
  name: string;
  settings: SeatSettings;
  family: string;
}

interface Candidate extends NamedSeat {
  transport: Transport;
  /** Only if nobody named it. */
  why?: string;
}

const NO_SEAT: Candidate = {
  name: NO_SEAT_NAME,
  family: UNKNOWN_FAMILY,
  settings: { command: [] },
  transport: blockedTransport('no model', {
    reason: 'has no model: no seat is configured, and no agent CLI is on the PATH',
    next: `Install ${titlesOf(SEAT_AGENTS, 'or')}, pass --seat PROVIDER/MODEL, or add \`seats\` to ${SETTINGS_FILE}.`,
  }),
};

const ONLY_WORKERS: Candidate = {
  ...NO_SEAT,
  transport: blockedTransport('no model', {
    reason: 'has no model: every configured seat is an ACP agent, which can only be a worker',
    next: `Pass --seat, or add a seat with provider, agent or command to ${SETTINGS_FILE}.`,
  }),
};

/** The seats of one command, which share its token budget. */
export class ModelPicker {
  readonly #options: PickerOptions;
  readonly #budget: Budget;
  /** Of the agent CLIs that nobody named. */
  readonly #tried: ModelSeat[] = [];

  constructor(options: PickerOptions) {
    this.#options = options;
    this.#budget = new Budget(options.settings.tokenBudget);
  }

  /**
   * A new seat with its own usage. Throws for a name that is no seat. Without a name: a configured seat, else an
   * installed agent CLI, by preference not of `avoidFamily`. With none at all, a seat whose every answer is a failure.
   */
  open(name: string | undefined, avoidFamily?: string): Seat {
    if (name !== undefined) return this.#seat(this.#named(name));
    const [first = this.#nobody(), ...rest] = this.#ranked(avoidFamily);
    return this.#withStandIns(first, rest);
  }

  /** Up to `most` seats of different families, chosen as by `open`; at least one. */
  openSeveral(most: number, avoidFamily?: string): Seat[] {
    const [first = this.#nobody(), ...rest] = this.#ranked(avoidFamily);
    const chosen = [first];
    for (const next of rest)
      if (
        chosen.length < most &&
        !next.transport.obstacle &&
        !chosen.some(({ family }) => isSameFamily(family, next.family))
      )
        chosen.push(next);
    const spare = rest.filter((candidate) => !chosen.includes(candidate));
    return chosen.map((candidate) => this.#withStandIns(candidate, spare));
  }

  /** Of the seat that `open` would give. Undefined if there is no name and no seat. */
  settingsOf(name: string | undefined): NamedSeat | undefined {
    const found = name === undefined ? this.#ranked(undefined)[0] : this.#named(name);
    return found && { name: found.name, settings: found.settings, family: found.family };
  }

  /** A stand-in is taken out of `spare`, so that it fills one seat only. */
  #withStandIns(first: Candidate, spare: Candidate[]): Seat {
    if (Object.keys(this.#options.settings.seats).length > 0) return this.#seat(first);
    const tried = (candidate: Candidate): ModelSeat => {
      const seat = this.#seat(candidate);
      this.#tried.push(seat);
      return seat;
    };
    return new FirstSignedIn(tried(first), () => {
      const next = spare.shift();
      return next && tried(next);
    });
  }

  #nobody(): Candidate {
    return Object.keys(this.#options.settings.seats).length > 0 ? ONLY_WORKERS : NO_SEAT;
  }

  #named(name: string): Candidate {
    const { settings, root, changedPaths = [] } = this.#options;
    const seat = findSeat(settings.seats, name);
    if (!seat) throw new ReadbackError(`There is no seat "${name}". Use ${seatNames(settings.seats)}.`);
    return { name, settings: seat, family: familyOf(seat), transport: transportFor(seat, root, changedPaths) };
  }

  /** Whoever lists seats has said where code may go, so an agent CLI never stands in for one that cannot be used. */
  #ranked(avoidFamily: string | undefined): Candidate[] {
    const configured = Object.keys(this.#options.settings.seats).map((name) => this.#named(name));
    const candidates =
      configured.length > 0
        ? configured.filter(({ settings }) => !('acp' in settings))
        : SEAT_AGENT_IDS.map((name) => this.#named(name)).filter(({ transport }) => !transport.obstacle);
    const source =
      configured.length > 0 ? `chosen from ${SETTINGS_FILE}` : 'found on the PATH, as no seat is configured';
    const signedOut = this.#tried.filter(({ isSignedOut }) => isSignedOut).map(({ name }) => name);
    const rank = ({ name, transport, family }: Candidate): number =>
      (transport.obstacle || signedOut.includes(name) ? 2 : 0) + Number(isSameFamily(family, avoidFamily));
    const isAvoiding = candidates.some(({ family }) => isSameFamily(family, avoidFamily));
    return candidates
      .toSorted((a, b) => rank(a) - rank(b))
      .map((one) => ({
        ...one,
        why: isAvoiding && rank(one) === 0 ? `${source}; of another family than the author` : source,
      }));
  }

  #seat({ name, family, settings, transport, why }: Candidate): ModelSeat {
    const { contextTokens, outputTokens, timeoutSeconds } = settings;
    const { stateFolder, signal, onProgress } = this.#options;
    const description = why ? `${transport.description}, ${why}` : transport.description;
    const shared = { budget: this.#budget, stateFolder, signal, onProgress };
    return new ModelSeat({
      name,
      family,
      description,
      transport,
      contextTokens,
      outputTokens,
      timeoutSeconds,
      ...shared,
    });
  }
}
