import type { HookEvent } from '../../agents/payload.ts';
import { carriesMail, mailboxName } from './holder.ts';
import { Mailboxes, presenceOf, recordPresence } from './mailboxes.ts';

type Collect = (event: HookEvent, home: string, mailbox: string) => Promise<string | undefined>;

/** Records a sign of life, and gives what waits. Most calls touch only a few small files, and never need `collect`. */
export async function mailFor(
  event: HookEvent,
  home: string,
  given: string,
  collect: Collect,
): Promise<string | undefined> {
  const name = mailboxName(given);
  const presence = presenceOf(home, event, name);
  const mailboxes = presence?.venue && new Mailboxes({ stateHome: home, ...presence.venue });
  const needsRepository = mailboxes
    ? mailboxes.isTakenBy(name, event) ||
      (carriesMail(event) && mailboxes.isFlagged(name) && mailboxes.isHeldBy(name, event))
    : event.moment !== 'end' && !(presence && event.moment.endsWith('tool'));
  if (needsRepository) return collect(event, home, name);
  recordPresence(home, event, name, presence?.venue);
  return undefined;
}
