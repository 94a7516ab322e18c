import { posix } from 'node:path';
import type { ChangedFile } from '../../core/change.ts';
import type { ParsedFile } from '../../languages/model/source-model.ts';
import { blankSpans } from '../../languages/model/source-text.ts';
import { editTree, type TreeEdit } from '../../platform/git/edit-tree.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import { MANIFEST } from '../../tools/file-roles.ts';
import type { Evidence } from '../check.ts';
import { sortEdits, type TestEdits } from './test-edits.ts';

type Side = 'before' | 'after';
const otherSide = (side: Side): Side => (side === 'before' ? 'after' : 'before');

function takeFrom(side: Side, files: readonly ChangedFile[]): TreeEdit[] {
  const removals = files.flatMap((file) => file[otherSide(side)]?.path ?? []).map((path) => ({ path }));
  return [
    ...removals,
    ...files.flatMap((file) => file[side] ?? []).map((version) => ({ path: version.path, version })),
  ];
}

/** One file's code with another's test modules. Only those at the top level can be moved safely. */
function withInlineTests(code: ParsedFile, tests: ParsedFile | undefined): string {
  const topLevel = (file: ParsedFile | undefined) =>
    file?.model.inlineTests.filter(({ start }) => start === 0 || file.text[start - 1] === '\n') ?? [];
  return [
    blankSpans(code.text, topLevel(code)),
    ...topLevel(tests).map(({ start, end }) => tests?.text.slice(start, end)),
    '',
  ].join('\n');
}

async function takeInlineTestsFrom(
  side: Side,
  reader: ChangeReader,
  files: readonly ChangedFile[],
): Promise<TreeEdit[]> {
  const edits: TreeEdit[] = [];
  for (const file of files) {
    const code = await reader.parse(file[otherSide(side)]);
    if (code) edits.push({ path: code.path, text: withInlineTests(code, await reader.parse(file[side])) });
  }
  return edits;
}

async function restoreHarness(reader: ChangeReader, file: ChangedFile): Promise<TreeEdit[]> {
  // The manifest of a package that came or went is the product's, not a test setting.
  const isManifest = MANIFEST.test(posix.basename(file.path)) && !file.path.endsWith('pyproject.toml');
  const [before, after] = [await reader.text(file.before), await reader.text(file.after)];
  if (before === undefined || after === undefined || file.before?.path !== file.path)
    return isManifest ? [] : takeFrom('before', [file]);
  const text = (await import('../../tools/manifests/test-settings.ts')).restoreTestSettings(file.path, before, after);
  return text === after ? [] : [{ path: file.path, version: file.before, text }];
}

/** A manifest's version or dependencies are no test settings. */
export async function changesTestSettings({ reader }: Evidence, { harness }: TestEdits): Promise<boolean> {
  return (await Promise.all(harness.map((file) => restoreHarness(reader, file)))).flat().length > 0;
}

/** The new code under the base's tests and, unless `harness` is false, the base's test settings. */
export async function oldTestsOnNewCode(
  { change, reader }: Evidence,
  edits: TestEdits,
  harness = true,
): Promise<string> {
  const settings = harness ? await Promise.all(edits.harness.map((file) => restoreHarness(reader, file))) : [];
  return editTree(reader.repository, change.tree, [
    ...takeFrom('before', edits.tests),
    ...(await takeInlineTestsFrom('before', reader, edits.inline)),
    ...settings.flat(),
  ]);
}

export async function newTestsOnOldCode(evidence: Evidence, known?: TestEdits): Promise<string> {
  const { change, reader } = evidence;
  const edits = known ?? (await sortEdits(evidence, []));
  return editTree(reader.repository, change.baseTree, [
    ...takeFrom('after', [...edits.tests, ...edits.harness]),
    ...(await takeInlineTestsFrom('after', reader, edits.inline)),
  ]);
}
