import { once } from '../../core/once.ts';
import type { ParsedFile } from '../../languages/model/source-model.ts';
import { tokensOf, wordsOf } from '../../languages/model/source-text.ts';
import { roleOf } from '../../tools/file-roles.ts';
import type { Evidence } from '../check.ts';
import { type CodeEdit, type Line, linesOutside } from './code-edit.ts';

/** What the rest of the change says about one part of it. */
export class ChangeFacts {
  readonly evidence: Evidence;
  readonly edits: readonly CodeEdit[];
  /** Something that tests could notice changed: the product's code, its data or its dependencies. */
  readonly productChanged: boolean;
  readonly productAdded = once(() => this.#lines('added', false));
  readonly productRemoved = once(() => this.#lines('removed', false));
  readonly testsAdded = once(() => this.#lines('added', true));
  readonly testTokensAdded = once(() => new Set(tokensOf(this.testsAdded())));
  readonly squeezedTestsAdded = once(() => tokensOf(this.testsAdded()).join(''));
  readonly productWordsChanged = once(() => new Set(wordsOf(`${this.productAdded()}\n${this.productRemoved()}`)));
  /** Those that the product's changed files had, and have no longer. */
  readonly productWordsGone = once(() => {
    const kept = new Set(
      this.edits.flatMap(({ role, after }) => (role === 'source' ? wordsOf(after?.model.code ?? '') : [])),
    );
    return new Set(wordsOf(this.productRemoved()).filter((word) => !kept.has(word)));
  });
  /** The words that are new, or gone, in what sets tests up: the lines of test files that are in no test. */
  readonly fixtureWords = once(() => {
    const on = (side: 'added' | 'removed'): Set<string> =>
      new Set(
        this.edits.flatMap((edit) =>
          linesOutside(edit[side === 'added' ? 'after' : 'before']?.model.tests ?? [], edit[side]).flatMap(
            ({ text }) => text.match(/[\p{L}\p{N}_]+/gu) ?? [],
          ),
        ),
      );
    return { added: on('added'), removed: on('removed') };
  });
  readonly squeezedTestLines = once(
    () =>
      new Set(
        this.testsAdded()
          .split('\n')
          .map((line) => tokensOf(line).join('')),
      ),
  );
  readonly #bySide = once(
    () => new Map(this.edits.flatMap((edit) => [edit.before, edit.after].map((side) => [side, edit] as const))),
  );
  readonly #linesOn = { added: once(() => this.#set('added')), removed: once(() => this.#set('removed')) };

  constructor(evidence: Evidence, edits: readonly CodeEdit[]) {
    this.evidence = evidence;
    this.edits = edits;
    const parsed = new Map(edits.map((edit) => [edit.file, edit]));
    this.productChanged = evidence.change.files.some((file) => {
      const edit = parsed.get(file);
      if (edit) return edit.role === 'source' && [...edit.added, ...edit.removed].some(({ isTest }) => !isTest);
      return !['test', 'support', 'prose'].includes(roleOf(file.path)) && !/^\.|\.(md|txt|jsonl|log)$/.test(file.path);
    });
  }

  /** The edit that a parsed file is one side of. */
  editOf(file: ParsedFile): CodeEdit | undefined {
    return this.#bySide().get(file);
  }

  /** An added line that another file lost, or a removed line that another gained. */
  hasMoved(side: 'added' | 'removed', { text }: Line): boolean {
    return this.#linesOn[side === 'added' ? 'removed' : 'added']().has(text);
  }

  #set(side: 'added' | 'removed'): Set<string> {
    return new Set(this.edits.flatMap((edit) => edit[side].map(({ text }) => text)));
  }

  #lines(side: 'added' | 'removed', isTest: boolean): string {
    return this.edits
      .flatMap((edit) => edit[side].flatMap((line) => (line.isTest === isTest ? line.text : [])))
      .join('\n');
  }
}
