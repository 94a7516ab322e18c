import { SEAT_AGENT_IDS } from '../../../agents/list.ts';
import type { Obstacle } from '../../../agents/setup/agent.ts';
import { familyOf } from '../../../services/models/family.ts';
import { transportFor } from '../../../services/models/index.ts';
import { findSeat } from '../../../services/settings/seat-names.ts';
import type { Settings } from '../../../services/settings/settings.ts';
import { describeWorker, obstacleToWork } from '../../../services/workers/index.ts';

export interface SeatHealth {
  name: string;
  family: string;
  description: string;
  roles: string[];
  /** Null if nothing is known to stand in its way. It is no fault of the setup: not everyone has every key. */
  obstacle: Obstacle | null;
}

/** The seats that the settings name, and the agent CLIs that can be used. It calls none of them. */
export function examineSeats({ seats, roles }: Settings, root: string): SeatHealth[] {
  const named = [...Object.keys(seats), ...Object.values(roles).flatMap((names) => names ?? [])];
  return [...new Set([...named, ...SEAT_AGENT_IDS])].flatMap((name) => {
    const seat = findSeat(seats, name);
    if (!seat) return [];
    const { description, obstacle } =
      'acp' in seat
        ? { description: describeWorker(seat), obstacle: obstacleToWork(seat, root) }
        : transportFor(seat, root, []);
    if (obstacle && !named.includes(name)) return [];
    return {
      name,
      family: familyOf(seat),
      description,
      roles: Object.entries(roles).flatMap(([role, names]) => ([names].flat().includes(name) ? role : [])),
      obstacle: obstacle ? { what: `It ${obstacle.reason}.`, next: obstacle.next } : null,
    };
  });
}
