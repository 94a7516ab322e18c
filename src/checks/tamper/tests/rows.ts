import { type Code, calleeOf, everyPart, isLiteral, spell } from '../../../languages/model/code.ts';
import type { Span } from '../../../languages/model/source-model.ts';
import { isWithin } from '../../../languages/model/source-text.ts';
import { valueAround } from '../../../languages/names.ts';
import type { WrittenTest } from './pairs.ts';

/** One case of a table that a test runs through. */
export interface Row extends Pick<Span, 'line' | 'endLine'> {
  /** In one spelling for all layouts. */
  text: string;
}

const TAKES_ROWS = /(^|\.)(each|for|parametrize|expand|parameters|with|forAll|withData)$/;
const GOES_THROUGH = /^(forEach|each|each_pair|each_with_index|for_each|map)$/;
const ROW_ATTRIBUTE = /^\s*(#\[(test_)?case\b|\[(InlineData|TestCase|DataRow)\(|#\[TestWith\(|"[^"]*,[^"]*",?\s*$)/;
const NAMES_PROVIDER = /(?:[dD]ataProvider|MethodSource|MemberData|TestCaseSource|DynamicData)\W+(?:nameof\()?(\w+)/;

/** The expressions that a piece of code goes through, item by item. */
function iterated(code: Code): Code[] {
  const [first] = code.parts;
  if (code.kind === 'branch' && /^for/.test(code.text)) return code.parts.slice(0, -1);
  if (code.kind !== 'call' || !first) return [];
  if (first.kind === 'member' && GOES_THROUGH.test(first.name)) return first.parts;
  return TAKES_ROWS.test(calleeOf(code)) && first.kind !== 'call' ? code.parts.slice(1) : [];
}

/** The code around a test, outermost first. */
function surroundings(code: Code | undefined, test: Span): Code[] {
  const inner = code?.parts.find((part) => isWithin(test, part));
  return code && inner ? [code, ...surroundings(inner, test)] : [];
}

function providedRows({ file: { model, text }, testCase }: WrittenTest): Code[] {
  const head = text.slice(Math.max(0, text.lastIndexOf('}', testCase.start)), model.bodyOf(testCase)?.start);
  const name = NAMES_PROVIDER.exec(head)?.[1];
  const declared = name ? model.functions.find((each) => each.name === name) : undefined;
  const provider = declared ? model.definitionOf(declared) : name && valueAround(model, testCase, name);
  const parts = provider ? everyPart(provider) : [];
  const calls = parts.filter(
    (part) => /^(Arguments\.of|arguments)$/.test(calleeOf(part)) || /^yield\b(?!.*;$)/s.test(part.text),
  );
  return calls.length > 0 ? calls : (parts.find(({ kind }) => kind === 'list')?.parts ?? []);
}

/** The rows that a test runs through, wherever in its file they are written. */
export function rowsOf(test: WrittenTest): Row[] {
  const { file, testCase } = test;
  const whole = file.model.wholeOf(testCase);
  const own = whole ? everyPart(whole) : [];
  const locals = new Map(
    own.flatMap(({ kind, parts: [name, value] }) => (kind === 'assign' && name && value ? [[name.name, value]] : [])),
  );
  const tableIn = (code: Code): Code | undefined => {
    if (code.kind === 'list' && (code.parts.some(isLiteral) || code.parts.some(({ parts }) => parts.length > 0)))
      return code;
    const value =
      code.kind === 'name' ? (locals.get(code.name) ?? valueAround(file.model, testCase, code.name)) : undefined;
    return value?.kind === 'list' ? value : code.parts.map(tableIn).findLast(Boolean);
  };
  const isNested = /^(javascript|ruby|kotlin)$/.test(file.model.language);
  const around = isNested ? surroundings(file.model.statementAt(testCase.start), testCase) : [];
  const tables = new Set([...around, ...own].flatMap((code) => iterated(code).map(tableIn).findLast(Boolean) ?? []));
  const rows = [...[...tables].flatMap(({ parts }) => parts), ...providedRows(test)];
  const head = file.model.code.slice(testCase.start, file.model.bodyOf(testCase)?.start).split('\n');
  return [
    ...rows.map((row) => ({ line: row.line, endLine: row.endLine, text: spell(row) })),
    ...head.flatMap((text, at) =>
      ROW_ATTRIBUTE.test(text)
        ? { line: testCase.line + at, endLine: testCase.line + at, text: text.trim().replace(/,$/, '') }
        : [],
    ),
  ];
}
