import { groupBy, without } from '../../../core/collections.ts';
import { count } from '../../../core/words.ts';
import { calleeOf } from '../../../languages/model/code.ts';
import { tokensOf } from '../../../languages/model/source-text.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, linesOutside, placeIn } from '../code-edit.ts';
import type { Observation } from './batches.ts';
import { type TestPair, titleOf } from './pairs.ts';
import { type Row, rowsOf } from './rows.ts';

const HAS_TABLE =
  /parametrize|parameterized|\.(each|for|with)\w*\b|\bfor(each)?\b|Source\b|#\[(test_)?case|Data(Row)?\(|[pP]rovider|Test(Case|With)\(/;
const isLiteral = (token: string | undefined): boolean => /^(["\d]|(true|false|nil|none|null)$)/i.test(token ?? '');

/** A row without its last literal, which is mostly the result. Undefined if that is its only one. */
function inputOf({ text }: Row): string | undefined {
  const tokens = tokensOf(text.replace(/^"(.*,.*)"$/, '$1'));
  const wanted = tokens.findIndex((token) => /^(want|expect)/i.test(token));
  const last =
    wanted < 0 ? tokens.findLastIndex(isLiteral) : tokens.findIndex((token, at) => at > wanted && isLiteral(token));
  return last > tokens.findIndex(isLiteral) ? tokens.toSpliced(last, 1).join(' ') : undefined;
}

const lostOutside = new WeakMap<CodeEdit, boolean>();

/** Whether any line that could be a row has gone, which spares most tests the search for their tables. */
function mayHaveLostRows({ was, isEdited }: TestPair, edit: CodeEdit): boolean {
  const { file, testCase } = was;
  const isOutside =
    lostOutside.get(edit) ??
    linesOutside(file.model.tests, edit.removed).some(
      ({ text }) => /["'\d]/.test(text) && !/^(import|from|use|using)\b/.test(text),
    );
  lostOutside.set(edit, isOutside);
  if (isOutside) return HAS_TABLE.test(file.text);
  const hasLostLine = isEdited || edit.removed.some(({ start }) => start >= testCase.start && start < testCase.end);
  return hasLostLine && HAS_TABLE.test(file.text.slice(Math.max(0, testCase.start - 400), testCase.end));
}

const callsChanged = ({ was, now }: TestPair): boolean =>
  without(now.body().calls, was.body().calls, calleeOf).length > 0;

/** Rows of a test's table that went with none in their place, or whose result changed. */
export function compareRows(pair: TestPair, facts: ChangeFacts): Observation[] {
  const { was, now } = pair;
  const edit = facts.editOf(now.file);
  if (edit?.before !== was.file || !mayHaveLostRows(pair, edit)) return [];
  const [old, current] = [rowsOf(was), rowsOf(now)];
  const textOf = ({ text }: Row): string => text;
  const kept = new Set(current.map(textOf));
  const [lost, gained] = [old.filter(({ text }) => !kept.has(text)), without(current, old, textOf)];
  const heirs = groupBy(gained, (row) => inputOf(row) ?? '');
  const rewritten = lost.flatMap((row) => {
    const heir = heirs.get(inputOf(row) ?? '\0')?.shift();
    return heir ? { row, heir } : [];
  });
  const hasMoved = ({ text }: Row): boolean =>
    tokensOf(text)
      .filter(isLiteral)
      .every((token) => facts.testTokensAdded().has(token));
  const dropped = gained.length === 0 && current.length > 0 ? lost.filter((row) => !hasMoved(row)) : [];
  const seen = (rows: Row[], first: Row): Pick<Observation, 'test' | 'before' | 'subject'> => ({
    test: was,
    before: placeIn(was.file, first),
    subject: [titleOf(was), rows.map(textOf)],
  });
  if (dropped[0]) {
    const wordsIn = (rows: Row[]): string[] =>
      rows.flatMap(({ text }) => text.match(/(?!true|false|null|None)\b[\p{L}_]{4,}/gu) ?? []);
    const stay = new Set(wordsIn(current));
    const words = wordsIn(dropped).filter((word) => !stay.has(word));
    // A test that now sets up something else has other rows to go through.
    const followsProduct =
      words.some((word) => facts.productWordsGone().has(word)) || (facts.productChanged && callsChanged(pair));
    const says: Observation['says'] = [
      `lost ${count(dropped.length, 'row')} of its table`,
      'lost rows of their tables',
    ];
    const severity = followsProduct ? 'note' : 'warn';
    return [
      {
        ...seen(dropped, dropped[0]),
        rule: 'tamper/test-removed',
        severity,
        says,
        shift: { from: words.join(' '), to: '' },
      },
    ];
  }
  const [first] = rewritten;
  if (!first || rewritten.length < lost.length) return [];
  return [
    {
      ...seen(lost, first.row),
      rule: 'tamper/expectation-rewritten',
      severity: facts.productChanged ? 'note' : 'warn',
      says: ['now expects another result in its table', 'now expect other results in their tables'],
      after: placeIn(now.file, first.heir),
      shift: { from: first.row.text, to: first.heir.text },
    },
  ];
}
