import type { HookEvent } from '../agents/payload.ts';
import { carriesMail, mailboxName } from '../features/mail/holder.ts';
import { Mailboxes, presenceOf, recordPresence } from '../features/mail/mailboxes.ts';
import { loadBundle } from '../platform/bundles.ts';

/** Records a sign of life, and gives what waits for the agent. Most calls touch only a few small files. */
export async function mailFor(event: HookEvent, home: string, given: string): Promise<string | undefined> {
  const mailbox = mailboxName(given);
  const presence = presenceOf(home, event, mailbox);
  const mailboxes = presence?.venue && new Mailboxes({ stateHome: home, ...presence.venue });
  const needsRepository = mailboxes
    ? mailboxes.isTakenBy(mailbox, event) ||
      (carriesMail(event) && mailboxes.isFlagged(mailbox) && mailboxes.isHeldBy(mailbox, event))
    : event.moment !== 'end' && !(presence && event.moment.endsWith('tool'));
  if (needsRepository) return loadBundle<typeof import('./turn.ts')>('turn', 'mail').deliverMail(event, home, mailbox);
  recordPresence(home, event, mailbox, presence?.venue);
  return undefined;
}
