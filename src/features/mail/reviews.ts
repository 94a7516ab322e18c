import type { Subject } from '../../core/target.ts';
import { isInside } from '../../platform/paths.ts';
import type { Project } from '../../services/project.ts';
import { isUnanswered } from './message.ts';
import { MailStore } from './store.ts';

function overlap(a: Subject, b: Subject): boolean {
  if (a.kind !== b.kind) return false;
  return a.kind === 'path' ? isInside(a.name, b.name) || isInside(b.name, a.name) : a.name === b.name;
}

/** Messages about any of these that are neither acknowledged nor void, oldest first. */
export async function unansweredMail(
  project: Project,
  about: Subject[],
): Promise<{ id: string; from: string; text: string; time: string }[]> {
  const store = new MailStore(project);
  const related = store
    .all()
    .filter((message) => isUnanswered(message) && message.about.some((a) => about.some((b) => overlap(a, b))));
  return store.settle(related, (measured) =>
    measured
      .map(({ message }) => message)
      .filter(isUnanswered)
      .map(({ id, from, text, at }) => ({ id, from: from ?? 'someone with no mailbox', text, time: at.sent })),
  );
}
