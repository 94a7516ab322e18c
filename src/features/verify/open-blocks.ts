import { join } from 'node:path';
import { pathsOf } from '../../core/change.ts';
import type { Report } from '../../core/verdict.ts';
import type { TakenChange } from '../../engine/take-change.ts';
import { type Base, type Commit, findCommit } from '../../platform/git/base.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import { tryGit } from '../../platform/git/git.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import { readJsonFile, writeJsonFile } from '../../platform/json-file.ts';
import { approvalOf } from '../../services/approvals/requests.ts';
import type { Project } from '../../services/project.ts';

// Where no branch says where the work began, the default base follows HEAD, and would leave a block behind it.

interface OpenBlock {
  base: string;
  /** What the blocked change touched. */
  paths: string[];
  findings: { id: string; rule: string }[];
}

const MOST_KEPT = 20;
const MOST_PATHS = 200;

const fileOf = ({ stateFolder }: Project): string => join(stateFolder, 'open-blocks.json');

function openBlocks(project: Project): OpenBlock[] {
  const { blocks } = readJsonFile(fileOf(project), { version: 1, blocks: [] as OpenBlock[] });
  return blocks.filter(({ findings }) => findings.some(({ id }) => !approvalOf(project.journal(), id)));
}

/** The base of a block that is neither fixed nor approved, if the blocked work has since become part of `usual`. */
export async function heldBase(project: Project, objects: ObjectStore, usual: Commit): Promise<Base | undefined> {
  const { repository } = project;
  for (const { base, paths } of openBlocks(project)) {
    const commit = base === usual.id ? undefined : await findCommit(objects, base);
    if (!commit || !(await tryGit(repository.root, ['merge-base', '--is-ancestor', base, usual.id])).ok) continue;
    const since = (await changedFiles(repository, commit.tree, usual.tree)).flatMap(pathsOf);
    if (since.some((path) => paths.includes(path)))
      return { commit, reason: 'that of an earlier verdict, whose block was neither fixed nor approved' };
  }
  return undefined;
}

/** Only a check that has reached an answer from the same base can close its own block. */
export function trackBlocks(project: Project, { change }: TakenChange, report: Report): void {
  const { base, files } = change;
  const known = openBlocks(project);
  const earlier = known.find((block) => block.base === base);
  const answered = report.checks.filter(({ id, status, unknown }) => {
    const isStandIn = id === 'tests' && report.testCommand !== undefined;
    return status !== 'skipped' && unknown.length === 0 && !isStandIn;
  });
  const isStillOpen = ({ rule }: { rule: string }): boolean =>
    files.length > 0 && !answered.some(({ id }) => rule.startsWith(`${id}/`));
  // A contract, a transcript and the models come with flags that a later run may not have.
  const blocking = report.findings.filter(
    ({ severity, rule }) => severity === 'block' && /^(tests|tamper|secrets|settings|commands)\//.test(rule),
  );
  const fresh = blocking.filter(({ rule }) => report.testCommand === undefined || !rule.startsWith('tests/'));
  const findings = [
    ...(earlier?.findings.filter(isStillOpen) ?? []),
    ...fresh.map(({ id, sameAs, rule }) => ({ id: sameAs ?? id, rule })),
  ];
  if (base === null || (!earlier && findings.length === 0)) return;
  const own = {
    base,
    paths: files.flatMap(pathsOf).slice(0, MOST_PATHS),
    findings: [...new Map(findings.map((each) => [each.id, each])).values()],
  };
  const blocks = [...known.filter((block) => block !== earlier), ...(findings.length > 0 ? [own] : [])];
  writeJsonFile(fileOf(project), { version: 1, blocks: blocks.slice(-MOST_KEPT) });
}
