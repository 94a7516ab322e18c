import { join } from 'node:path';
import { isInside } from '../../adapters/paths.ts';
import type { Finding } from '../../core/finding.ts';
import type { Loss } from '../../core/target.ts';
import { waitingFindings } from '../approvals/findings.ts';
import { unansweredMail } from '../mail/reviews.ts';
import type { Project } from '../project.ts';

/** Mail about an action's target that nobody has acknowledged, and blocks on it that nobody has mended or waived. */
export async function openReviews(project: Project, losses: readonly Loss[]): Promise<string[]> {
  const { root } = project.repository;
  const about = losses.flatMap((loss) => loss.about);
  const isOnTarget = ({ file = '' }: Finding): boolean =>
    about.some(({ kind, name }) => kind === 'branch' || (kind === 'path' && isInside(join(root, file), name)));
  const blocks = waitingFindings(project.journal(), root).filter(
    (found) => found.severity === 'block' && isOnTarget(found),
  );
  return [
    ...(await unansweredMail(project, about)).map(({ id, from, text }) => `mail ${id} from ${from}: "${text}"`),
    ...blocks.map(({ rule, message }) => `${rule} in the latest verdict: ${message}`),
  ];
}
