import { Bubblewrap } from '../../../platform/sandbox/bubblewrap.ts';
import type { Slot } from '../slot.ts';
import { BubblewrapPlace } from './bubblewrap.ts';
import type { Place, PlaceOptions } from './place.ts';
import { PlainCopy } from './plain-copy.ts';

export function openPlace(options: PlaceOptions, slot: Slot): Place {
  const found = options.settings.sandbox ? Bubblewrap.find() : 'the sandbox is switched off';
  return typeof found === 'string' ? new PlainCopy(options, slot, found) : new BubblewrapPlace(options, slot, found);
}
