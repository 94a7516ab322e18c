import type { SeatSettings } from '../../core/seat.ts';
import { agentChannel } from './agents/index.ts';
import { apiChannel } from './api.ts';
import type { Channel } from './channel.ts';
import { commandChannel } from './command.ts';

export function channelFor(seat: SeatSettings, root: string, changedPaths: readonly string[]): Channel {
  if ('command' in seat) return commandChannel(seat, root, changedPaths);
  return 'provider' in seat ? apiChannel(seat) : agentChannel(seat, root, changedPaths);
}
