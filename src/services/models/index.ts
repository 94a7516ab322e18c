import { blockedTransport, type Transport } from '../../agents/model/transport.ts';
import type { SeatSettings } from '../../core/seat.ts';
import { agentTransport } from './agent.ts';
import { apiTransport } from './api.ts';
import { commandTransport } from './command.ts';

const ONLY_WORKS = {
  reason: 'is an ACP agent, which can only be a worker: its tools cannot be taken away',
  next: 'Use a seat with provider, agent or command.',
};

export function transportFor(seat: SeatSettings, root: string, changedPaths: readonly string[]): Transport {
  if ('acp' in seat) return blockedTransport('an ACP agent', ONLY_WORKS);
  if ('command' in seat) return commandTransport(seat, root, changedPaths);
  return 'provider' in seat ? apiTransport(seat) : agentTransport(seat, root, changedPaths);
}
