import { presenceOf, recordPresence, Seats } from '../adapters/agents/occupants.ts';
import type { HookEvent } from '../adapters/agents/payload.ts';
import { loadBundle } from '../adapters/bundles.ts';
import { carriesMail, seatName } from '../core/occupancy.ts';

/** Records a sign of life, and gives what waits for the agent. Most calls touch only a few small files. */
export async function mailFor(event: HookEvent, home: string, given: string): Promise<string | undefined> {
  const seat = seatName(given);
  const presence = presenceOf(home, event, seat);
  const seats = presence?.venue && new Seats({ stateHome: home, ...presence.venue });
  const needsRepository = seats
    ? seats.isTakenBy(seat, event) || (carriesMail(event) && seats.isFlagged(seat) && seats.isHeldBy(seat, event))
    : event.moment !== 'end' && !(presence && event.moment.endsWith('tool'));
  if (needsRepository) return loadBundle<typeof import('./turn.ts')>('turn', 'mail').deliverMail(event, home, seat);
  recordPresence(home, event, seat, presence?.venue);
  return undefined;
}
