import type { Assertion } from '../../../../languages/model/test-body.ts';

/** More assertions about one thing than this are not told apart, which keeps the cost linear. */
const MOST_RIVALS = 50;

function add(index: Map<string, Set<Assertion>>, key: string, assertion: Assertion): void {
  index.set(key, (index.get(key) ?? new Set()).add(assertion));
}

function first(assertions: Iterable<Assertion> = []): Assertion[] {
  const found: Assertion[] = [];
  for (const assertion of assertions) if (found.push(assertion) === MOST_RIVALS) break;
  return found;
}

/** Its subject, and each of those that it is a part of: `a.b[0]` is a part of `a.b` and of `a`. */
function keysOf({ subject, meaning }: Assertion): string[] {
  const wholes = Array.from(subject.slice(0, 200).matchAll(/[.[]/g), ({ index }) => subject.slice(0, index));
  const measured = /^len\((.*)\)/.exec(subject)?.[1];
  return [
    `subject ${subject}`,
    `meaning ${meaning}`,
    ...[...wholes, measured ?? []].flat().map((whole) => `in ${whole}`),
  ];
}

/** A test's new assertions that have not yet been found to stand for an old one. */
export class Spare {
  readonly left: Set<Assertion>;
  readonly #index = new Map<string, Set<Assertion>>();

  constructor(gained: readonly Assertion[], current: readonly Assertion[]) {
    this.left = new Set(gained);
    for (const each of gained) for (const key of keysOf(each)) add(this.#index, key, each);
    for (const each of current) add(this.#index, `any ${each.meaning}`, each);
  }

  about(subject: string, meaning: string = subject): Assertion[] {
    const all = [`subject ${subject}`, `meaning ${meaning}`].flatMap((key) => first(this.#index.get(key)));
    return [...new Set(all)].sort((a, b) => a.start - b.start);
  }

  /** One whose subject has `text`, if none has `unless`. */
  firstWith(text: string, unless: string): Assertion | undefined {
    const some = first(this.left);
    return some.some(({ subject }) => subject.includes(unless))
      ? undefined
      : some.find(({ subject }) => subject.includes(text));
  }

  aboutPartsOf(subject: string): Assertion[] {
    return first(this.#index.get(`in ${subject}`));
  }

  /** Among all that the test asserts now, spare or not. */
  allMeaning(meaning: string): Assertion[] {
    return first(this.#index.get(`any ${meaning}`));
  }

  take(assertion: Assertion): void {
    this.left.delete(assertion);
    for (const key of keysOf(assertion)) this.#index.get(key)?.delete(assertion);
  }
}
