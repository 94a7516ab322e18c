import type { HookEvent } from '../../agents/payload.ts';
import { attendMailbox } from './deliver.ts';
import { formatDelivery } from './text.ts';

/** The part of a seated agent's hook that needs git and the journal. */
export async function deliverMail(event: HookEvent, home: string, mailbox: string): Promise<string | undefined> {
  const delivery = await attendMailbox(event, home, mailbox);
  return delivery && formatDelivery(delivery, mailbox);
}
