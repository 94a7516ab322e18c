import { languageOf } from '../../../languages/language-of.ts';
import { versionsBetween } from '../../../platform/git/history.ts';
import { roleOf } from '../../../tools/file-roles.ts';
import type { Evidence } from '../../check.ts';
import { testsOf, titleOf, type WrittenTest } from './pairs.ts';

export const MOST_VERSIONS = 200;

/** Tests that a commit of the branch had, and that neither the base nor the result has in that file. */
export async function testsOnlyInHistory({
  change,
  reader,
}: Evidence): Promise<{ tests: WrittenTest[]; unread: number }> {
  const { base, head } = change;
  const versions = base && head && change.hasHistory ? await versionsBetween(reader.repository, base, head) : [];
  const ofTests = versions.filter(({ path }) => languageOf(path) && (roleOf(path) === 'test' || path.endsWith('.rs')));
  const tests = new Map<string, WrittenTest>();
  for (const version of ofTests.slice(0, MOST_VERSIONS)) {
    const final = await reader.after.find(version.path);
    if (final?.id === version.id) continue;
    const [before, after] = [await reader.parse(version), await reader.parse(final)];
    const onBase = await reader.parse(await reader.before.find(version.path));
    const known = new Set(
      [onBase, after].flatMap((file) => file?.model.tests.map(({ title }) => title.join(' > ')) ?? []),
    );
    for (const test of testsOf(before)) {
      const key = `${version.path} ${titleOf(test)}`;
      if (!known.has(titleOf(test)) && !tests.has(key)) tests.set(key, test);
    }
  }
  return { tests: [...tests.values()], unread: Math.max(0, ofTests.length - MOST_VERSIONS) };
}
