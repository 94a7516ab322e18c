import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { count, listOf, shortId, wholeWords } from '../../../core/words.ts';
import type { OpenChange } from '../../../engine/open-change.ts';
import type { Row, Section } from '../../../engine/section.ts';
import { measuredSection } from '../../../engine/section.ts';
import { changedFiles } from '../../../platform/git/diff.ts';
import { type LoggedCommit, recentCommits } from '../../../platform/git/history.ts';
import { isSensitiveFile } from '../../../platform/secrets/sensitive-files.ts';
import type { Term } from './terms.ts';
import { termsIn } from './terms.ts';

export interface History {
  commits: LoggedCommit[];
  uncommitted: string[];
}

const READ_COMMITS = 500;
const READ_ENTRIES = 500;
const LATEST = 6;
const RELATED = 8;
const STATED = 3;

export async function readHistory({ project: { repository }, taken: { change } }: OpenChange): Promise<History> {
  if (!change.head) return { commits: [], uncommitted: [] };
  const [commits, files] = await Promise.all([
    recentCommits(repository, change.head, READ_COMMITS),
    changedFiles(repository, change.head, change.tree),
  ]);
  return { commits, uncommitted: files.map(({ path }) => path).filter((path) => !isSensitiveFile(path)) };
}

export function describeHistory(
  opened: OpenChange,
  { commits, uncommitted }: History,
  relevant: readonly string[],
): Promise<Section> {
  const touchedBy = ({ paths }: LoggedCommit): string[] => paths.filter((path) => relevant.includes(path));
  const related = commits.filter((commit) => touchedBy(commit).length > 0).slice(0, RELATED);
  const rows = commits
    .filter((commit, index) => index < LATEST || related.includes(commit))
    .map((commit, index): Row => {
      const subject = wholeWords(commit.subject, 120);
      const changed = related.includes(commit) ? `, changed ${listOf(touchedBy(commit))}` : '';
      const which = index === 0 ? `The latest commit, of ${commit.date}` : `On ${commit.date}, ${shortId(commit.id)}`;
      const isStated = index === 0 || related.slice(0, STATED).includes(commit);
      return {
        text: `${shortId(commit.id)} ${commit.date} "${subject}"${changed}`,
        says: isStated ? `${which}${index === 0 ? changed : changed.slice(1)}: "${subject}".` : undefined,
      };
    });
  const pending = `Not committed yet: ${listOf(uncommitted, 5)}`;
  if (uncommitted.length > 0) rows.unshift({ text: pending, says: `${pending}.` });
  const isShallow = existsSync(join(opened.project.repository.commonFolder, 'shallow'));
  return measuredSection(opened, 'history', rows, [
    ...(commits.length === 0 ? ['There is no commit, and so no history.'] : []),
    ...(commits.length === READ_COMMITS ? [`Only the latest ${READ_COMMITS} commits were read.`] : []),
    ...(isShallow ? ['The clone is shallow, so older history is not known.'] : []),
  ]);
}

function killedIdeas({ project }: OpenChange, terms: readonly Term[]): Row[] {
  return project
    .journal()
    .find({ kind: 'grill-result', limit: READ_ENTRIES })
    .filter(({ body }) => body.decision === 'killed')
    .map((entry) => ({ ...entry, shared: termsIn([entry.body.idea, ...entry.body.reasons].join(' '), terms).length }))
    .filter(({ shared }) => shared > 0)
    .sort((a, b) => b.shared - a.shared)
    .map(({ time, body: { idea, reasons } }) => {
      const text = `On ${time.slice(0, 10)}, the idea "${wholeWords(idea.replace(/\s+/g, ' '), 160)}" was killed`;
      const why = `${text}${reasons.length > 0 ? `: ${wholeWords(reasons.join(' '), 400)}` : '.'}`;
      return { text: why, says: why };
    });
}

/** A finding that blocked many runs in a row is one failure. */
function blockedChanges({ project }: OpenChange, relevant: readonly string[]): Row[] {
  const rows = new Map<string, Row>();
  for (const { time, body } of project.journal().find({ kind: 'verdict', limit: READ_ENTRIES }))
    for (const { id, rule, severity, message, file, evidence } of body.verdict === 'block' ? body.findings : []) {
      const path = [file, ...evidence.map((citation) => citation.file)].find((each) => each && relevant.includes(each));
      if (severity !== 'block' || !path || rows.has(id)) continue;
      const text = `On ${time.slice(0, 10)}, ${rule} blocked a change at ${path}: ${wholeWords(message, 240)}`;
      rows.set(id, { text, says: text });
    }
  return [...rows.values()];
}

export function describeFailures(
  opened: OpenChange,
  terms: readonly Term[],
  relevant: readonly string[],
): Promise<Section> {
  const kinds = [killedIdeas(opened, terms), blockedChanges(opened, relevant)];
  const rows = kinds.flatMap((some) => some.slice(0, RELATED / 2));
  const more = kinds.flat().length - rows.length;
  const unknowns = more > 0 ? [`Not shown: ${count(more, 'more related failure')}. See \`readback log\`.`] : [];
  return measuredSection(opened, 'failures', rows, unknowns);
}
