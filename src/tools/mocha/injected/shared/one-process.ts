import { readFileSync } from 'node:fs';
import type { ReachRecorder } from '../../../results/injected/shared/reach-recorder.ts';

/** A module that can hand a later test what an earlier one worked out. */
const KEEPS_STATE =
  /^(export )?(let \w+|var \w+\s*(;|=\s*(null|undefined))|(const|var) \w+[^=\n]*=\s*(new \w+|\{\}|\[\]|Object\.create))|cache/im;
/** A call that such a wrapper answers runs none of the project's code. */
const WRAPS_FUNCTIONS = /memoi[sz]e|\b(memo|mem|once|lazy|lru)\b/i;

const filesOf = (marks: Iterable<string>, kind: string): string[] => [
  ...new Set([...marks].filter((mark) => mark.startsWith(`${kind}\t`)).map((mark) => mark.split('\t')[1] ?? '')),
];

/** Test files that run in one process share its modules, so a later one depends on what an earlier one left there. */
export class OneProcess {
  readonly #recorder: ReachRecorder;
  readonly #keeps = new Map<string, 'state' | 'results' | undefined>();
  readonly #leftIn = new Map<string, Set<string>>();

  constructor(recorder: ReachRecorder) {
    this.#recorder = recorder;
  }

  outsideFiles(): void {
    this.#recorder.write(undefined);
  }

  endFile(file: string): void {
    const marks = this.#recorder.take();
    const used = filesOf(marks, 'ran').filter((path) => path !== file);
    const isShared =
      [...marks].some((mark) => /^(loaded|any)\t/.test(mark)) || used.some((path) => this.#kept(path) === 'results');
    if (isShared) this.#recorder.write(undefined, marks);
    const stateful = used.filter((path) => this.#kept(path) === 'state');
    for (const path of stateful) for (const mark of this.#leftIn.get(path) ?? []) marks.add(mark);
    for (const path of stateful) this.#leftIn.set(path, marks);
    this.#recorder.write(file, marks);
  }

  #kept(path: string): 'state' | 'results' | undefined {
    if (!this.#keeps.has(path)) {
      let text = 'memoize';
      try {
        text = readFileSync(path, 'utf8');
      } catch {
        // What cannot be read may keep anything.
      }
      this.#keeps.set(path, WRAPS_FUNCTIONS.test(text) ? 'results' : KEEPS_STATE.test(text) ? 'state' : undefined);
    }
    return this.#keeps.get(path);
  }
}
