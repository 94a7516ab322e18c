import { posix } from 'node:path';
import type { ChangedFile, FileVersion } from '../core/change.ts';
import { escapeRegExp } from '../core/regexp.ts';
import type { Tree } from '../core/tree.ts';
import { languageOf } from '../languages/language-of.ts';
import type { ParsedFile } from '../languages/model/source-model.ts';
import type { Repository } from '../platform/git/repository.ts';
import { filesMentioning } from '../platform/git/search.ts';
import { type FileRole, isNamedAsTest, isTestSide, roleOf } from '../tools/file-roles.ts';

interface Reader {
  repository: Repository;
  before: Tree & { id: string };
  text(version: FileVersion | undefined): Promise<string | undefined>;
  parse(version: FileVersion | undefined, role: FileRole): Promise<ParsedFile | undefined>;
}

const MOST_IMPORTERS = 200;
const DATA = /^(?!\.).*\.(jsonl?|ya?ml|csv|tsv|txt|xml|out|expected)$/;
const TEST_CALL = /^(describe|suite|test|it)(\.\w+)*\(\s*['"`]/m;

/** How an import names the file: its folder and its stem, or for a package the folder alone. */
function importOf(path: string): { word: string; pattern: RegExp } {
  const { dir, name, ext } = posix.parse(path);
  const isPackage = ext === '.go' || /^(index|__init__|mod)$/.test(name);
  const [outer, word] = (isPackage ? dir : `${dir}/${name}`).split('/').slice(-2) as [string, string?];
  const parts = [outer, word ?? []].flat().filter(Boolean).map(escapeRegExp);
  const named = isPackage ? `[./:"']${parts.at(-1)}` : `\\b${parts.join(String.raw`(?:[./]|::|\s+import\s[^\n]*?\b)`)}`;
  return { word: word ?? outer, pattern: new RegExp(`${named}\\b`) };
}

/** The base decides, so that a change cannot make a test's helper count as the product. */
async function productImports(reader: Reader, path: string): Promise<boolean> {
  const { word, pattern } = importOf(path);
  const isProduct = (other: string): boolean =>
    other !== path && roleOf(other) === 'source' && languageOf(other) === languageOf(path) && !/\.config\./.test(other);
  const others = await filesMentioning(reader.repository, reader.before.id, [word]);
  for (const other of others.filter(isProduct).slice(0, MOST_IMPORTERS)) {
    const text = (await reader.before.read(other)) ?? '';
    const lines = text.match(/^\s*(import\b|from\b|export\b|\} from\b|.*\brequire\(|(\w+ )?"[^"\n]+"$).*/gm) ?? [];
    if (lines.some((line) => pattern.test(line))) return true;
  }
  return false;
}

/** Expected values may be kept anywhere. */
async function onlyTestsName(reader: Reader, path: string): Promise<boolean> {
  const users = await filesMentioning(reader.repository, reader.before.id, [posix.basename(path)]);
  const others = users.filter((user) => user !== path && roleOf(user) !== 'prose');
  return others.some((user) => roleOf(user) === 'test') && others.every(isTestSide);
}

/** Where a changed file holds something else than its path suggests. `isCollected` says that a runner ran tests of it. */
export async function roleByContent(
  reader: Reader,
  { path, before, after }: ChangedFile,
  isCollected: boolean,
): Promise<FileRole | undefined> {
  const [role, language] = [roleOf(path), languageOf(path)];
  if (role === 'other' && before && DATA.test(path)) return (await onlyTestsName(reader, path)) ? 'support' : undefined;
  // The others say by their layout what is compiled or loaded for tests.
  if (!/^(javascript|python|go)$/.test(language ?? '') || isNamedAsTest(path)) return undefined;
  const version = before ?? after;
  const holdsTests = async (): Promise<boolean> => Boolean((await reader.parse(version, 'test'))?.model.tests.length);
  if (role === 'test' || role === 'support')
    return before && !(await holdsTests()) && (await productImports(reader, before.path)) ? 'source' : undefined;
  if (role !== 'source') return undefined;
  const mayHoldTests = isCollected || (language === 'javascript' && TEST_CALL.test((await reader.text(version)) ?? ''));
  return mayHoldTests && (await holdsTests()) && !(await productImports(reader, path)) ? 'test' : undefined;
}
