import { join } from 'node:path';
import { REVIEW_RULES } from '../../checks/review/rules.ts';
import type { Finding } from '../../core/finding.ts';
import type { Loss } from '../../core/target.ts';
import { isInside } from '../../platform/paths.ts';
import { waitingFindings } from '../../services/approvals/findings.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import type { Project } from '../../services/project.ts';
import { unansweredMail } from '../mail/index.ts';

const VERDICTS_SEARCHED = 20;

const isFromReviewer = (finding: Finding): boolean => REVIEW_RULES.made(finding) && finding.file !== undefined;

/** A later verdict that asked no reviewer, or got no answer from one, does not answer a review. */
function latestReview(project: Project): Finding[] {
  const journal = project.journal();
  const reviewed = journal
    .find({ kind: 'verdict', key: project.repository.root, limit: VERDICTS_SEARCHED })
    .find(({ body }) => body.checks.some(({ id, examined }) => id === 'review' && examined > 0));
  return (reviewed?.body.findings ?? []).filter(
    (found) => isFromReviewer(found) && found.severity !== 'note' && !approvalOf(journal, found.id),
  );
}

/** What nobody has answered about an action's target: mail, blocks, and the faults that reviewers saw. */
export async function openReviews(project: Project, losses: readonly Loss[]): Promise<string[]> {
  const { root } = project.repository;
  const about = losses.flatMap((loss) => loss.about);
  const isOnTarget = ({ file = '' }: Finding): boolean =>
    about.some(({ kind, name }) => kind === 'branch' || (kind === 'path' && isInside(join(root, file), name)));
  const blocks = waitingFindings(project.journal(), root).filter(
    (found) => found.severity === 'block' && !isFromReviewer(found) && isOnTarget(found),
  );
  return [
    ...(await unansweredMail(project, about)).map(({ id, from, text }) => `mail ${id} from ${from}: "${text}"`),
    ...blocks.map(({ rule, message }) => `${rule} in the latest verdict: ${message}`),
    ...latestReview(project)
      .filter(isOnTarget)
      .map(({ rule, file, message }) => `${rule} on ${file} in the latest review: ${message}`),
  ];
}
