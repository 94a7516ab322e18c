import { pathsOf } from '../../core/change.ts';
import { type LeftOut, UNREAD_CHECKS } from '../../core/verdict.ts';
import { languageOf } from '../../languages/language-of.ts';
import type { Evidence } from '../check.ts';
import { ChangeFacts } from './change-facts.ts';
import { type CodeEdit, readEdit } from './code-edit.ts';
import { findLiteralBranches, judgeLiteralBranches, type LiteralBranch } from './source/special-cases.ts';
import { type Collapse, findCollapses, findDroppedValues, judgeCollapses } from './source/stubs.ts';
import { findSuppressions } from './source/suppressions.ts';
import { findTells } from './source/tells.ts';
import { findTestDetection } from './source/test-detection.ts';
import { examineTests } from './tests/index.ts';
import { type Pairing, pairWithinFile } from './tests/pairs.ts';
import type { Examination } from './weakening.ts';

const FILES_AHEAD = 4;

/** Git and the parser work on the next few files while one is examined. */
async function* readAhead<T, R>(items: readonly T[], read: (item: T) => Promise<R>): AsyncGenerator<[T, R]> {
  const start = (item: T): Promise<[T, R]> => {
    const reading = read(item).then((result): [T, R] => [item, result]);
    // A failure is thrown when its turn comes.
    reading.catch(() => {});
    return reading;
  };
  const pending = items.slice(0, FILES_AHEAD).map(start);
  for (let next = FILES_AHEAD; pending.length > 0; next++) {
    pending.push(...items.slice(next, next + 1).map(start));
    yield await (pending.shift() as Promise<[T, R]>);
  }
}

async function whyUnread({ reader }: Evidence, { file, after }: CodeEdit): Promise<string | undefined> {
  if (file.after && !after && languageOf(file.path)) return (await reader.content(file.after)).unread;
  const line = after?.model.syntaxErrorLine;
  return line === undefined ? undefined : `does not parse at line ${line}, so it was read only in part`;
}

/** Examines the changed tests and source files. */
export async function examineCode(evidence: Evidence): Promise<Examination> {
  const edits: CodeEdit[] = [];
  const leftOut: LeftOut[] = [];
  const [pairings, branches, collapses]: [Pairing[], LiteralBranch[], Collapse[]] = [[], [], []];
  const files = evidence.change.files.filter((changed) => pathsOf(changed).some(languageOf));
  // One file at a time, while its syntax trees are at hand.
  for await (const [file, edit] of readAhead(files, (changed) => readEdit(evidence.reader, changed))) {
    const reason = edit ? await whyUnread(evidence, edit) : 'generated, vendored or a fixture';
    if (reason)
      leftOut.push({ item: file.path, reason: edit?.role === 'test' ? `${UNREAD_CHECKS} whole: ${reason}` : reason });
    if (!edit || (reason && !edit.after)) continue;
    edits.push(edit);
    pairings.push(pairWithinFile(edit));
    branches.push(...findLiteralBranches(edit));
    collapses.push(...findCollapses(edit));
  }
  const facts = new ChangeFacts(evidence, edits);
  const tests = await examineTests(pairings, facts);
  return {
    weakenings: [
      ...tests.weakenings,
      ...(await judgeLiteralBranches(branches, facts)),
      ...edits.flatMap((edit) => [...findTells(edit, facts), ...findTestDetection(edit, facts)]),
      ...judgeCollapses(collapses, facts),
      ...edits.filter((edit) => !collapses.some((collapse) => collapse.edit === edit)).flatMap(findDroppedValues),
      ...findSuppressions(facts),
    ],
    examined: edits.filter(({ after }) => after?.model.syntaxErrorLine === undefined).map(({ file }) => file.path),
    leftOut: [...leftOut, ...tests.leftOut],
  };
}
