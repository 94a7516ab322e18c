import type { SeatSettings } from '../../core/seat.ts';
import { agentChannel } from './agents/index.ts';
import { apiChannel } from './api.ts';
import { blockedChannel, type Channel } from './channel.ts';
import { commandChannel } from './command.ts';

const ONLY_WORKS = {
  reason: 'is an ACP agent, which can only be a worker: its tools cannot be taken away',
  next: 'Use a seat with provider, agent or command.',
};

export function channelFor(seat: SeatSettings, root: string, changedPaths: readonly string[]): Channel {
  if ('acp' in seat) return blockedChannel('an ACP agent', ONLY_WORKS);
  if ('command' in seat) return commandChannel(seat, root, changedPaths);
  return 'provider' in seat ? apiChannel(seat) : agentChannel(seat, root, changedPaths);
}
