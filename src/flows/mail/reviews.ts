import { isInside } from '../../adapters/paths.ts';
import { isUnanswered } from '../../core/mail.ts';
import type { Subject } from '../../core/target.ts';
import type { Project } from '../project.ts';
import { Mailbox } from './mailbox.ts';

function overlap(a: Subject, b: Subject): boolean {
  if (a.kind !== b.kind) return false;
  return a.kind === 'path' ? isInside(a.name, b.name) || isInside(b.name, a.name) : a.name === b.name;
}

/** Messages about any of these that are neither acknowledged nor void, oldest first. */
export async function unansweredMail(
  project: Project,
  about: Subject[],
): Promise<{ id: string; from: string; text: string; time: string }[]> {
  const mailbox = new Mailbox(project);
  const related = mailbox
    .all()
    .filter((message) => isUnanswered(message) && message.about.some((a) => about.some((b) => overlap(a, b))));
  return mailbox.settle(related, (measured) =>
    measured
      .map(({ message }) => message)
      .filter(isUnanswered)
      .map(({ id, from, text, at }) => ({ id, from: from ?? 'someone with no seat', text, time: at.sent })),
  );
}
