import type { HookEvent } from '../../agents/payload.ts';

/** The part of the hook that needs git and the journal. */
export async function collectMail(event: HookEvent, home: string, mailbox: string): Promise<string | undefined> {
  const delivery = await (await import('./deliver.ts')).attendMailbox(event, home, mailbox);
  return delivery && (await import('./text.ts')).formatDelivery(delivery, mailbox);
}
