import { posix } from 'node:path';
import type { ChangedFile } from '../../core/change.ts';
import type { ParsedFile } from '../../languages/model/source-model.ts';
import { blankSpans, wordsOf } from '../../languages/model/source-text.ts';
import type { ChangeReader } from '../../services/change-reader.ts';
import type { Located } from './locate.ts';

/** How runtimes and compilers say that a name does not exist. */
export const MISSING_NAME: RegExp =
  /is not (a function|a constructor|defined)|ImportError|ModuleNotFoundError|AttributeError|NameError|unexpected keyword|undefined:| undefined \(|unknown field|cannot find|could not find|unresolved import|no (method|field|variant|function)|does not (provide an export|exist)|ERR_MODULE_NOT_FOUND|failed to (load|resolve)|no such option|unknown (option|flag)|unrecognized arg/i;

function productCode({ model }: ParsedFile): string {
  return blankSpans(model.code, model.inlineTests);
}

/** What a change took out of the product, by name. */
export class RemovedFeatures {
  /** Words that the changed source had and no longer has. */
  readonly #words = new Set<string>();
  /** Of those, the functions, types and members; also the names of deleted modules. */
  readonly #declared = new Set<string>();
  readonly #deletedPaths = new Set<string>();

  static async of(reader: ChangeReader, source: readonly ChangedFile[]): Promise<RemovedFeatures> {
    const removed = new RemovedFeatures();
    const kept = new Set<string>();
    for (const file of source) {
      const [before, after] = [await reader.parse(file.before), await reader.parse(file.after)];
      for (const word of wordsOf(after ? productCode(after) : ((await reader.text(file.after)) ?? ''))) kept.add(word);
      for (const word of wordsOf(before ? productCode(before) : ((await reader.text(file.before)) ?? '')))
        removed.#words.add(word);
      for (const { name } of before?.model.declarations ?? []) removed.#declared.add(name);
      if (file.after) continue;
      const { name, dir } = posix.parse(file.path);
      removed.#deletedPaths.add(file.path);
      for (const set of [removed.#words, removed.#declared])
        set.add(/^(index|__init__|mod)$/.test(name) ? posix.basename(dir) : name);
    }
    for (const word of kept) removed.#words.delete(word);
    return removed;
  }

  /** A removed name that a failure complains of. */
  missedBy(failure: string | undefined): string | undefined {
    if (!failure || !MISSING_NAME.test(failure)) return undefined;
    const complaints = failure
      .split('\n')
      .filter((line) => MISSING_NAME.test(line) || /^\s*(\[ERROR\]\s*)?symbol/.test(line));
    const path = [...this.#deletedPaths].find((deleted) =>
      complaints.some((line) => line.includes(posix.basename(deleted))),
    );
    return path ?? wordsOf(complaints.join('\n')).find((word) => this.#words.has(word) && this.#declared.has(word));
  }

  /** The removed feature that a test was about, if there is one. `failure` is what its old version says on the new code. */
  testedBy({ file, testCase }: Located, failure: string | undefined): string | undefined {
    if (this.#deletedPaths.has(file.path)) return file.path;
    const { tokens } = testCase;
    const complaint = failure && MISSING_NAME.test(failure) ? new Set(wordsOf(failure)) : new Set();
    return tokens.find((token, index) => {
      const flag = /^"(--[\w-]+)/.exec(token)?.[1];
      if (flag) return this.#words.has(wordsOf(flag)[0] ?? '');
      if (!this.#words.has(token)) return false;
      const [previous, next] = [tokens[index - 1], tokens[index + 1]];
      const isOwnVariable = /^(const|let|var|for|mut)$/.test(previous ?? '') || (next === '=' && previous !== '.');
      const isOptionKey = next === ':' && tokens[index + 2] !== '=' && file.model.language === 'javascript';
      return (
        (this.#declared.has(token) && !isOwnVariable) ||
        (complaint.has(token) && /^[a-z]/.test(token) && next === '=') ||
        isOptionKey
      );
    });
  }
}
