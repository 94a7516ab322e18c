import { ReadbackError } from '../../../core/errors.ts';
import { Bubblewrap } from '../../../platform/sandbox/bubblewrap.ts';
import { Seatbelt } from '../../../platform/sandbox/seatbelt.ts';
import { folderWithoutSpaces } from '../../../platform/state.ts';
import { openPorts, SETTINGS_FILE, type Settings } from '../../settings/settings.ts';
import { Slot } from '../slot.ts';
import { BubblewrapPlace } from './bubblewrap.ts';
import type { Place, PlaceOptions } from './place.ts';
import { PlainCopy } from './plain-copy.ts';
import { SealedPlace } from './sealed.ts';
import { SeatbeltPlace } from './seatbelt.ts';

/** One that has been seen to work here, or why there is none. */
export function findSandbox(sandbox: Settings['sandbox']): Bubblewrap | Seatbelt | string {
  if (!sandbox) return 'the sandbox is switched off';
  if (process.platform !== 'darwin') return Bubblewrap.find();
  return sandbox.macos ? Seatbelt.find() : `${SETTINGS_FILE} does not ask for \`sandbox: { macos: true }\``;
}

/** Why code that nobody vouches for must not run here, if it must not. */
export function whyNotSealedHere({ sandbox }: Pick<Settings, 'sandbox'>): string | undefined {
  const found = findSandbox(sandbox);
  if (typeof found === 'string' || !sandbox) return String(found);
  if (sandbox.network) return "the sandbox's network is open";
  if (!(found instanceof Bubblewrap) || openPorts({ sandbox }).length > 0)
    return 'services on this machine are in reach';
  return sandbox.writable.length > 0 ? 'the sandbox may write to folders outside the copy' : undefined;
}

export function openPlace(options: PlaceOptions, repositoryName: string): { place: Place; slot: Slot } {
  const found = findSandbox(options.settings.sandbox);
  if (options.isSealed) {
    if (!(found instanceof Bubblewrap)) throw new ReadbackError('What a model wrote runs only in bubblewrap.');
    // Its own slot, so that it cannot leave anything in a cache that the project's tests use.
    const slot = Slot.take(options.stateHome, `${repositoryName}-sealed`);
    return { slot, place: new SealedPlace(options, slot, found) };
  }
  // Only bubblewrap shows the copy at the repository's own path. Many tests fail at one with a space.
  const parent = found instanceof Bubblewrap ? options.stateHome : folderWithoutSpaces(options.stateHome);
  const slot = Slot.take(parent, repositoryName);
  if (typeof found === 'string') return { slot, place: new PlainCopy(options, slot, found) };
  const place =
    found instanceof Bubblewrap ? new BubblewrapPlace(options, slot, found) : new SeatbeltPlace(options, slot, found);
  return { slot, place };
}
