import type { Change, FileVersion } from '../core/change.ts';
import { type ChangedFile, pathsOf } from '../core/change.ts';
import { type Citation, citePassages, type FileSpan, type Passage } from '../core/citation.ts';
import { languageOf } from '../languages/language-of.ts';
import type { ParsedFile } from '../languages/model/source-model.ts';
import type { ObjectStore } from '../platform/git/objects.ts';
import type { Repository } from '../platform/git/repository.ts';
import { type Content, GitTree, readContent } from '../platform/git/tree.ts';
import { Masker } from '../platform/secrets/masker.ts';
import type { FileRole } from '../tools/file-roles.ts';
import { roleOf } from '../tools/file-roles.ts';
import { roleByContent } from './roles-by-content.ts';

/** Reads both sides of a change from git's objects, never from the disk. */
export class ChangeReader {
  readonly repository: Repository;
  readonly before: GitTree;
  readonly after: GitTree;
  readonly masker: Masker;
  readonly objects: ObjectStore;
  readonly #files: readonly ChangedFile[];
  readonly #roles = new Map<string, FileRole>();
  readonly #parsed = new Map<string, Promise<ParsedFile | undefined>>();

  constructor(objects: ObjectStore, change: Change) {
    this.repository = objects.repository;
    this.before = new GitTree(objects, change.baseTree);
    this.after = new GitTree(objects, change.tree);
    this.masker = new Masker(process.env, objects.repository.root);
    this.objects = objects;
    this.#files = change.files;
  }

  /** By its content, if `settleRoles` found that the path misleads. */
  roleOf(path: string): FileRole {
    return this.#roles.get(path) ?? roleOf(path);
  }

  isTestSide(path: string): boolean {
    return ['test', 'support'].includes(this.roleOf(path));
  }

  /** Looks into the changed files, or into those of them that a runner collected. True if a role changed. */
  async settleRoles(collected?: ReadonlySet<string>): Promise<boolean> {
    const known = this.#roles.size;
    for (const file of this.#files) {
      if (this.#roles.has(file.path) || (collected && !pathsOf(file).some((path) => collected.has(path)))) continue;
      const role = await roleByContent(this, file, collected !== undefined);
      if (role) for (const path of pathsOf(file)) this.#roles.set(path, role);
    }
    return this.#roles.size > known;
  }

  content(version: FileVersion): Promise<Content> {
    return readContent(this.objects, version);
  }

  async text(version: FileVersion | undefined): Promise<string | undefined> {
    return version && (await this.content(version)).text;
  }

  /** Undefined for a file that is absent, unreadable, or in a language that Readback does not parse. */
  parse(version: FileVersion | undefined, role?: FileRole): Promise<ParsedFile | undefined> {
    if (!version || !languageOf(version.path)) return Promise.resolve(undefined);
    const isTest = (role ?? this.roleOf(version.path)) === 'test';
    const key = `${version.id} ${isTest} ${version.path}`;
    const parsed = this.#parsed.get(key) ?? this.#parse(version, isTest);
    this.#parsed.set(key, parsed);
    return parsed;
  }

  async cite(
    side: 'before' | 'after',
    path: string,
    line: number,
    endLine: number = line,
    text?: string,
  ): Promise<Citation[]> {
    return this.citeBoth({ [side]: { path, line, endLine, text } });
  }

  /** With two sides, each quote shows where they differ, however long they are. */
  async citeBoth(spans: { before?: FileSpan; after?: FileSpan }): Promise<Citation[]> {
    const passages: Passage[] = [];
    for (const source of ['before', 'after'] as const) {
      const span = spans[source];
      if (!span) continue;
      const { path: file, line, endLine = line, text } = span;
      const lines = (text ?? (await this[source].read(file)))?.split('\n', endLine).slice(line - 1);
      if (lines?.length) passages.push({ source, file, line, quote: await this.masker.mask(lines.join('\n')) });
    }
    return citePassages(passages);
  }

  async #parse(version: FileVersion, isTest: boolean): Promise<ParsedFile | undefined> {
    const text = await this.text(version);
    if (text === undefined) return undefined;
    const { modelSource } = await import('../languages/index.ts');
    const model = await modelSource(version.path, text, isTest);
    return model && { path: version.path, text, model };
  }
}
