import { SEAT_AGENT_IDS } from '../../agents/list.ts';
import { PROVIDERS, type SeatSettings } from '../../core/seat.ts';

/** Those whose address is known. */
const NAMED_PROVIDERS = PROVIDERS.filter((provider) => provider !== 'openai-compatible');

/** A seat from the settings, or one that needs none: an agent CLI, or PROVIDER/MODEL. */
export function findSeat<Seat>(seats: Record<string, Seat>, name: string): Seat | SeatSettings | undefined {
  if (Object.hasOwn(seats, name)) return seats[name];
  const agent = SEAT_AGENT_IDS.find((known) => known === name);
  if (agent) return { agent };
  const [, prefix, model] = /^([^/]+)\/(\S+)$/.exec(name) ?? [];
  const provider = NAMED_PROVIDERS.find((known) => known === prefix);
  return provider && model ? { provider, model } : undefined;
}

export function seatNames(seats: Record<string, unknown>): string {
  const names = new Set([...Object.keys(seats), ...SEAT_AGENT_IDS, ...NAMED_PROVIDERS.map((name) => `${name}/MODEL`)]);
  return `one of ${[...names].join(', ')}`;
}
