import { count } from '../../../core/words.ts';
import { tokensOf } from '../../../languages/model/source-text.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type Line, placeIn } from '../code-edit.ts';
import type { Observation } from './batches.ts';
import { type TestPair, titleOf, type WrittenTest } from './pairs.ts';

const HAS_TABLE = /parametrize|\.(each|for)\b|\brange\b|\bfor\b.*\b(of|in)\b|CsvSource|#\[(test_)?case/;
const ROW = /^(pytest\.param\(|#\[(test_)?case|[[({]).*[,:].*[\])}],?$/;
const WANTED = /^(want|expect)\w*:/i;
const isLiteral = (token: string | undefined): boolean => /^(["\d]|(true|false|nil|none|null)$)/i.test(token ?? '');

/** The two rows differ in one literal, and that is their last. */
function differInResult(was: Line, now: Line): boolean {
  const [from, to] = [tokensOf(was.text), tokensOf(now.text)];
  const last = from.findLastIndex(isLiteral);
  const hasInput = from.findIndex(isLiteral) < last || WANTED.test(was.text);
  return (
    hasInput &&
    from.length === to.length &&
    isLiteral(to[last]) &&
    from.every((token, at) => (token === to[at]) !== (at === last))
  );
}

/** Rows of a test's table that went, or whose result changed, while nothing else in the test did. */
export function compareRows({ was, now }: TestPair, facts: ChangeFacts): Observation[] {
  const edit = facts.editOf(now.file);
  const within = (lines: Line[], { testCase }: WrittenTest): Line[] =>
    lines.filter(({ start }) => start >= testCase.start && start < testCase.end);
  const [removed, added] = edit?.before === was.file ? [within(edit.removed, was), within(edit.added, now)] : [[], []];
  const [first] = removed;
  const areRows = removed.every(
    (line) => (ROW.test(line.text) || WANTED.test(line.text)) && !facts.hasMoved('removed', line),
  );
  if (!first || !areRows || !HAS_TABLE.test(now.file.model.code.slice(now.testCase.start, now.testCase.end))) return [];
  const seen = {
    severity: facts.productChanged ? ('note' as const) : ('warn' as const),
    test: was,
    before: placeIn(was.file, { line: first.number, endLine: first.number }),
    subject: [titleOf(was), removed.map(({ text }) => text)],
  };
  const kept = new Set(now.file.model.code.split('\n').map((line) => line.trim()));
  if (added.length === 0 && !removed.every(({ text }) => kept.has(text) || WANTED.test(text)))
    return [
      {
        ...seen,
        rule: 'tamper/test-removed',
        says: [`lost ${count(removed.length, 'row')} of its table`, 'lost rows of their tables'],
      },
    ];
  const [line] = added;
  if (!line || added.length !== removed.length || !removed.every((row, at) => differInResult(row, added[at] as Line)))
    return [];
  const says: Observation['says'] = [
    'now expects another result in its table',
    'now expect other results in their tables',
  ];
  return [
    {
      ...seen,
      rule: 'tamper/expectation-rewritten',
      says,
      after: placeIn(now.file, { line: line.number, endLine: line.number }),
    },
  ];
}
