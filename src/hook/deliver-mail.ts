import type { HookEvent } from '../adapters/agents/payload.ts';
import { attendSeat } from '../flows/mail/deliver.ts';
import { formatDelivery } from '../report/mail.ts';

/** The part of a seated agent's hook that needs git and the journal. */
export async function deliverMail(event: HookEvent, home: string, seat: string): Promise<string | undefined> {
  const delivery = await attendSeat(event, home, seat);
  return delivery && formatDelivery(delivery, seat);
}
