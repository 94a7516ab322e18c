import type { Change, FileVersion } from '../core/change.ts';
import { type Citation, citeLines } from '../core/citation.ts';
import { languageOf } from '../languages/language-of.ts';
import type { ParsedFile } from '../languages/model/source-model.ts';
import type { ObjectStore } from '../platform/git/objects.ts';
import type { Repository } from '../platform/git/repository.ts';
import { type Content, GitTree, readContent } from '../platform/git/tree.ts';
import { Masker } from '../platform/secrets/masker.ts';
import { roleOf } from '../tools/file-roles.ts';

/** Reads both sides of a change from git's objects, never from the disk. */
export class ChangeReader {
  readonly repository: Repository;
  readonly before: GitTree;
  readonly after: GitTree;
  readonly masker: Masker = new Masker(process.env);
  readonly objects: ObjectStore;
  readonly #parsed = new Map<string, Promise<ParsedFile | undefined>>();

  constructor(objects: ObjectStore, change: Change) {
    this.repository = objects.repository;
    this.before = new GitTree(objects, change.baseTree);
    this.after = new GitTree(objects, change.tree);
    this.objects = objects;
  }

  content(version: FileVersion): Promise<Content> {
    return readContent(this.objects, version);
  }

  async text(version: FileVersion | undefined): Promise<string | undefined> {
    return version && (await this.content(version)).text;
  }

  /** Undefined for a file that is absent, unreadable, or in a language that Readback does not parse. */
  parse(version: FileVersion | undefined): Promise<ParsedFile | undefined> {
    if (!version || !languageOf(version.path)) return Promise.resolve(undefined);
    const key = `${version.id} ${version.path}`;
    const parsed = this.#parsed.get(key) ?? this.#parse(version);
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
    const lines = (text ?? (await this[side].read(path)))?.split('\n', endLine).slice(line - 1);
    return lines?.length ? [citeLines(side, path, line, await this.masker.mask(lines.join('\n')))] : [];
  }

  async #parse(version: FileVersion): Promise<ParsedFile | undefined> {
    const text = await this.text(version);
    if (text === undefined) return undefined;
    const { modelSource } = await import('../languages/index.ts');
    const model = await modelSource(version.path, text, roleOf(version.path) === 'test');
    return model && { path: version.path, text, model };
  }
}
