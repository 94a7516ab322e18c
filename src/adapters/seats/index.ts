import type { SeatSettings } from '../../core/seat.ts';
import { apiChannel } from './api.ts';
import { blockedChannel, type Channel } from './channel.ts';
import { commandChannel } from './command.ts';

export function channelFor(seat: SeatSettings, root: string, changedPaths: readonly string[]): Channel {
  if ('command' in seat) return commandChannel(seat, root, changedPaths);
  if ('provider' in seat) return apiChannel(seat);
  return blockedChannel(seat.agent, { reason: 'cannot be used yet', next: 'Use a model API or a command.' });
}
