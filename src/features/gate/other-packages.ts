import { missingIn } from '../../checks/no-answer.ts';
import { TESTS_RULES } from '../../checks/tests/rules.ts';
import type { ChangedFile } from '../../core/change.ts';
import { findCommit } from '../../platform/git/base.ts';
import { changedFiles } from '../../platform/git/diff.ts';
import type { ObjectStore } from '../../platform/git/objects.ts';
import { readContent } from '../../platform/git/tree.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Judged } from './work.ts';

/** Whether the branch names it in a manifest or lock file, where the checkout's does not. */
async function isDeclaredAnew(objects: ObjectStore, files: readonly ChangedFile[], missing: string): Promise<boolean> {
  const name = (/^(@[^/]+\/)?[^./]+/.exec(missing)?.[0] ?? missing).toLowerCase();
  const names = async (version: ChangedFile['after']): Promise<boolean> =>
    Boolean(version && (await readContent(objects, version)).text?.toLowerCase().includes(name));
  for (const { path, before, after } of files)
    if (!['source', 'test', 'prose'].includes(roleOf(path)) && (await names(after)) && !(await names(before)))
      return true;
  return false;
}

/** The installed packages are those of the checkout, so another branch's tests may lack theirs. */
export async function allowingForPackages(judged: Judged, objects: ObjectStore): Promise<Judged> {
  const { report, refusable } = judged;
  const failures = report.findings.filter((each) => refusable.includes(each.id) && TESTS_RULES.made(each));
  const lacking = failures.flatMap(({ evidence }) =>
    evidence.length === 0
      ? [undefined]
      : evidence.flatMap(({ source, quote }) => (source === 'output' ? [missingIn(quote)] : [])),
  );
  const checkout = lacking[0] && (await findCommit(objects, 'HEAD'));
  if (!checkout) return judged;
  const files = await changedFiles(objects.repository, checkout.tree, report.tree);
  for (const missing of new Set(lacking))
    if (!missing || !(await isDeclaredAnew(objects, files, missing))) return judged;
  return {
    ...judged,
    refusable: refusable.filter((id) => !failures.some((failure) => failure.id === id)),
    notices: [`Its tests need ${lacking[0]}, which is not installed for the branch that is checked out.`],
  };
}
