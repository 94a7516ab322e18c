import { posix } from 'node:path';
import type { ChangedFile, FileVersion } from '../../core/change.ts';
import { groupBy } from '../../core/collections.ts';
import { escapeRegExp } from '../../core/regexp.ts';
import { languageOf } from '../../languages/language-of.ts';
import { filesMentioning } from '../../platform/git/search.ts';
import type { GitTree } from '../../platform/git/tree.ts';
import { foldersAbove } from '../../tools/detection/project-files.ts';
import { CHECKS_TYPES, mark, plainName } from '../../tools/results/injected/shared/marks.ts';
import type { Reach } from '../../tools/results/test-run.ts';
import type { ChangeReader } from '../change-reader.ts';
import { SETTINGS_FILE } from '../settings/settings.ts';
import { fileOfUnit } from './units.ts';

const LOADS_BY_PATTERN = ['import.meta.glob', 'require.context', 'import(`'];
const SNAPSHOT = /__snapshots__\/([^/]+)\.snap$/;
/** Where all files share a process, such a hook outside any suite runs for every one of them. */
const ROOT_HOOK = /^(before|after|setup|teardown|suiteSetup)\w*\(/m;

/** No tool reads it on the tests' behalf, so only a test that opens it can tell. */
export const isInert = (reader: ChangeReader, path: string): boolean =>
  reader.roleOf(path) === 'prose' || path.startsWith('.github/') || path === SETTINGS_FILE;

/** What a change does to the things that tests were seen to depend on. */
export class Touches {
  readonly marks: Set<string> = new Set();
  /** Test files whose own tests must run. What they do as they load is taken to be their own business. */
  readonly testFiles: Set<string> = new Set();
  /** Edited code, which must be loaded once at least, since it may no longer parse. */
  readonly edited: string[] = [];
  readonly #reader: ChangeReader;
  readonly #tree: GitTree;
  readonly #known: ReadonlySet<string>;
  readonly #shared: ReadonlySet<string | undefined>;
  readonly #byPath: ReadonlyMap<string, string[]>;
  readonly #groups: ReadonlySet<string>;
  readonly #followed = new Set<string>();

  constructor(reader: ChangeReader, tree: GitTree, { marks, shared, units }: Reach) {
    this.#reader = reader;
    this.#tree = tree;
    this.#known = new Set(marks);
    this.#shared = new Set(shared.map((place) => marks[place]?.split('\t')[1]));
    this.#byPath = groupBy(marks, (each) => each.split('\t')[1] ?? '');
    this.#groups = new Set(Object.keys(units).map(fileOfUnit));
  }

  /** False when the file may affect any test. */
  async add({ path, before, after }: ChangedFile): Promise<boolean> {
    if (before && after && before.path !== after.path)
      return (await this.add({ path: before.path, before })) && this.add({ path, after });
    const role = this.#reader.roleOf(path);
    if ([before, after].some((version) => version && version.kind !== 'file')) return false;
    if (role === 'lock' || role === 'harness') return false;
    for (const place of [path, ...foldersAbove(posix.dirname(path))]) {
      this.marks.add(mark('read', place));
      if (!before || !after) this.marks.add(mark('listed', place));
    }
    if (!before || !after) {
      if (/(^|\/)(__mocks__\/|__init__\.py$)/.test(path)) return false;
      for (const user of await this.#mentioning(LOADS_BY_PATTERN)) this.#touchAll(user);
    }
    if (isInert(this.#reader, path)) {
      this.#touchAll(path);
      // Nothing records that a test only asks whether a file is there.
      return after !== undefined;
    }
    const isCode = [...this.#groups].some((group) => languageOf(group) && languageOf(group) === languageOf(path));
    if (!isCode) return role === 'support' && this.#addTestData(path, before !== undefined);
    if (role === 'test' && (this.#groups.has(path) || !before)) return this.#addTestFile(path, [before, after]);
    return before && after ? this.#addEdit(before, after) : this.#follow(path);
  }

  #touchAll(path: string): void {
    for (const each of this.#byPath.get(path) ?? []) if (!/^(read|listed)\t/.test(each)) this.marks.add(each);
    if (this.#groups.has(path) && this.#reader.roleOf(path) === 'test') this.testFiles.add(path);
  }

  async #addTestData(path: string, existed: boolean): Promise<boolean> {
    const owner = path.replace(SNAPSHOT, '$1');
    this.#touchAll(path);
    if (this.#groups.has(owner)) this.#touchAll(owner);
    else for (const user of await this.#mentioning([posix.basename(path)])) this.#touchAll(user);
    return !existed || this.#groups.has(owner) || this.#byPath.has(path);
  }

  async #addTestFile(path: string, versions: (FileVersion | undefined)[]): Promise<boolean> {
    const isInOneProcess = [...this.#groups].some((group) => this.#shared.has(group));
    for (const version of isInOneProcess && languageOf(path) === 'javascript' ? versions : [])
      if (ROOT_HOOK.test((await this.#reader.text(version)) ?? '')) return false;
    this.testFiles.add(path);
    return this.#follow(path);
  }

  async #addEdit(before: FileVersion, after: FileVersion): Promise<boolean> {
    const { path } = after;
    this.edited.push(path);
    const [old, now] = [await this.#reader.text(before), await this.#reader.text(after)];
    const checksTypes = this.#known.has(CHECKS_TYPES) && /\.[cm]?tsx?$/.test(path);
    const { changedFunctions } = await import('../../languages/outline.ts');
    const names = old === undefined || now === undefined ? undefined : changedFunctions(path, old, now, checksTypes);
    if (names?.length === 0) return true;
    // A file that no test was seen to load may have been taken in by a compiler, or by another thread.
    if (checksTypes || !this.#isLoaded(path)) return this.#follow(path);
    const functions = names?.map((name) => mark('ran', path, plainName(name)));
    if (!functions?.every((each) => this.#known.has(each))) this.#touchAll(path);
    for (const each of [...(functions ?? []), mark('any', path)]) this.marks.add(each);
    return true;
  }

  #isLoaded(path: string): boolean {
    return this.#known.has(mark('loaded', path)) || this.#known.has(mark('any', path));
  }

  /** Touches a file and those that name it, and goes on from each that records say too little about. */
  async #follow(path: string): Promise<boolean> {
    if (this.#followed.has(path)) return true;
    this.#followed.add(path);
    this.#touchAll(path);
    const { dir, name } = posix.parse(path.replace(/\.d(\.[cm]?ts)$/, '$1'));
    const stems = /^(index|__init__)$/.test(name) ? [name, posix.basename(dir) || name] : [name];
    const either = stems.map(escapeRegExp).join('|');
    const names = new RegExp(path.endsWith('.py') ? `\\b(${either})\\b` : `[/'"\`](${either})(\\.\\w+)?/?['"\`?]`);
    for (const user of await filesMentioning(this.#reader.repository, this.#tree.id, stems)) {
      const isSetting = this.#reader.roleOf(user) === 'harness';
      if (!isSetting && languageOf(user) !== languageOf(path)) continue;
      const text = (await this.#tree.read(user)) ?? '';
      if (isSetting && !this.testFiles.has(path) && text.includes(posix.relative(posix.dirname(user), path)))
        return false;
      if (!languageOf(user) || !names.test(text)) continue;
      this.#touchAll(user);
      if ((!this.#isLoaded(user) || this.testFiles.has(user)) && !(await this.#follow(user))) return false;
    }
    return true;
  }

  async #mentioning(strings: string[]): Promise<string[]> {
    return (await filesMentioning(this.#reader.repository, this.#tree.id, strings)).filter(languageOf);
  }
}
