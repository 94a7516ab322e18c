import { HOOKED_AGENTS } from '../../../agents/list.ts';
import { stateHome } from '../../../platform/state.ts';
import { withLocation } from '../../../services/location.ts';
import { type AgentHealth, examineAgent } from './agents.ts';
import { type AlertHealth, examineAlerts } from './alerts.ts';
import { examineGuarantees, type Guarantee, readSettings } from './guarantees.ts';
import { examineSeats, type SeatHealth } from './seats.ts';

export interface Diagnosis {
  version: 1;
  /** Nothing that is set up is kept from working. */
  healthy: boolean;
  root: string | null;
  agents: AgentHealth[];
  seats: SeatHealth[];
  alerts: AlertHealth;
  guarantees: Guarantee[];
}

export function doctor(cwd: string | undefined): Promise<Diagnosis> {
  return withLocation({ cwd }, async (place) => {
    const root = place.project?.repository.root;
    const agents = HOOKED_AGENTS.map((agent) => examineAgent(agent, root, stateHome()));
    const inForce = await readSettings(place);
    const seats = examineSeats(inForce.settings, root ?? cwd ?? process.cwd());
    const guarantees = examineGuarantees(place, agents, inForce);
    const alerts = await examineAlerts(cwd);
    const hasProblem =
      alerts.undelivered.length > 0 ||
      agents.some(({ remarks }) => remarks.some(({ level }) => level === 'problem')) ||
      guarantees.some(({ status }) => status === 'broken');
    return { version: 1, healthy: !hasProblem, root: root ?? null, agents, seats, alerts, guarantees };
  });
}
