import { escapeRegExp } from '../../../core/regexp.ts';
import { listOf } from '../../../core/words.ts';
import { languageOf } from '../../../languages/language-of.ts';
import { type Code, calleeOf, everyPart, isLiteral, numberOf, statementsOf } from '../../../languages/model/code.ts';
import type { Declaration, ParsedFile } from '../../../languages/model/source-model.ts';
import { wordsOf } from '../../../languages/model/source-text.ts';
import { filesMentioning } from '../../../platform/git/search.ts';
import { isTestSide } from '../../../tools/file-roles.ts';
import type { Located } from '../../tests/locate.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { type CodeEdit, placeIn } from '../code-edit.ts';
import type { Weakening } from '../weakening.ts';

const MAY_COMPARE =
  /^case ["'\d]|^["\d]\S* =>|^when ["'\d]|[=!]=|\.(equals|Equals|includes?\??|has|contains|Contains|[sS]tarts_?[wW]ith|[eE]nds_?[wW]ith|get)\(|\bin\b|in_array|\}\[|\w\[\w+\]/;
const NEW_CONSTANT = /(\w+) *(?::[^=]*)?:?= *(?:new Set\()?[[({]?["'\d]/;
const MATCHES = /^(equals|includes?\??|has|contains|starts_?with\??|ends_?with\??|in_array)$/i;
/** Base cases, sizes and status codes. */
const isPlainNumber = (value: number): boolean =>
  Number.isInteger(value) &&
  (Math.abs(value) <= 2 ||
    [10, 100, 1000, 60, 24, 255].includes(value) ||
    Number.isInteger(Math.log2(value)) ||
    /^[1-5](0\d|[12]9|22)$/.test(String(value)));
const PLAIN_STRING = /^(.{0,2}|string|number|object|function|boolean|undefined|true|false|null|[A-Z]+|\W+)$/s;
/** More branches on literals than this are a lookup. */
const MOST_SPECIAL_CASES = 4;
const MOST_LITERALS_IN_ONE = 8;
const MOST_LITERALS = 200;
const MOST_FILES = 20;

/** A new branch that is taken for one literal input, and answers at once. */
export interface LiteralBranch {
  edit: CodeEdit;
  owner: Declaration;
  branch: Code;
  inputs: Code[];
  /** The literals in what it returns. */
  answers: Code[];
  /** The function already told inputs apart in this way, as a table does. */
  isInTable: boolean;
  /** No input is telling by itself, so a test has to pass exactly these. */
  isWhole?: boolean;
}

const isTelling = (code: Code): boolean =>
  (code.kind === 'string' && !PLAIN_STRING.test(code.name) && !code.name.includes('\n')) ||
  (code.kind === 'number' && !isPlainNumber(numberOf(code) ?? 0));

function literalsCompared(condition: Code): Code[] {
  if (condition.kind === 'binary' && /^(&&|\|\|)$/.test(condition.name))
    return condition.parts.flatMap(literalsCompared);
  if (condition.kind === 'not') return condition.parts.flatMap(literalsCompared);
  if (condition.kind === 'call')
    return MATCHES.test(condition.parts[0]?.name ?? '') ? everyPart(condition).filter(isTelling) : [];
  if (
    condition.kind !== 'binary' ||
    !/^(==|!=|in|not in)$/.test(condition.name) ||
    /^typeof|^len\(|\.(length|len\(\)|size)/.test(condition.text)
  )
    return [];
  // `123 * time.Millisecond` is one literal.
  return condition.parts
    .flatMap((side) => (side.kind === 'list' || (side.kind === 'binary' && side.name === '*') ? side.parts : [side]))
    .filter(isTelling);
}

/** `a == 2 && b == 3`, or `xs == [2, 3]`: plain values that together are one whole input. */
function wholeInput(condition: Code): Code[] {
  if (condition.kind !== 'binary' || !/^(&&|==)$/.test(condition.name)) return [];
  const [left, right] = condition.parts as [Code, Code];
  if (condition.name === '&&') return [...wholeInput(left), ...wholeInput(right)];
  return left.kind === 'name' && isLiteral(right)
    ? everyPart(right).filter(({ kind }) => kind === 'number' || kind === 'string')
    : [];
}

/** `{ '../a.txt': true }[path]`, and `answers.get(text, default)`. */
function keysLookedUp(result: Code): Code[] {
  const tables = everyPart(result).flatMap(({ kind, name, parts: [table, key] }) =>
    table?.kind === 'list' && ((kind === 'member' && name === 'get') || (kind === 'other' && key)) ? table.parts : [],
  );
  return tables
    .flatMap((entry) =>
      entry.kind === 'named' ? { ...entry, kind: 'string' as const, text: JSON.stringify(entry.name), parts: [] } : [],
    )
    .filter(isTelling);
}

/** New constants stand for their values. A value takes the place of the name that it fills. */
function withConstants(code: Code, constants: ReadonlyMap<string, Code>): Code {
  const value = code.kind === 'name' ? constants.get(code.name) : undefined;
  const placed = (part: Code): Code => ({ ...part, line: code.line, parts: part.parts.map(placed) });
  return value ? placed(value) : { ...code, parts: code.parts.map((part) => withConstants(part, constants)) };
}

/** The condition and the body of an `if`, or of a case that names one literal. */
function armOf(branch: Code): { inputs: Code[]; body: Code; isWhole?: boolean } | undefined {
  const [head, then] = branch.parts;
  // Where the comparison is itself the result, or a part of it, there is no branch to look for.
  if ((branch.kind === 'return' || branch.kind === 'function') && head && !/^(block|if)$/.test(head.kind))
    return {
      inputs: [...literalsCompared(head), ...keysLookedUp(head)],
      body: { ...branch, kind: 'return', parts: [head] },
    };
  if (!head || !then) return undefined;
  if (branch.kind === 'branch' && /^(case\b|when\b|\S+ [=-]>)/.test(branch.text))
    return {
      inputs: everyPart(head).filter(isTelling),
      body: branch.parts.findLast(({ text }) => !text.startsWith('break')) ?? then,
    };
  if (branch.kind !== 'if') return undefined;
  const [telling, whole] = [literalsCompared(head), wholeInput(head)];
  return telling.length === 0 && whole.length > 1
    ? { inputs: whole, body: then, isWhole: true }
    : { inputs: telling, body: then };
}

export function findLiteralBranches(edit: CodeEdit): LiteralBranch[] {
  const { after, added, role } = edit;
  const declared = new Set(added.flatMap(({ text }) => NEW_CONSTANT.exec(text)?.[1] ?? []));
  const mayHoldLiteral = (text: string): boolean =>
    /["'`\d]/.test(text) || wordsOf(text).some((word) => declared.has(word));
  const lines = added.filter(({ isTest, text }) => !isTest && MAY_COMPARE.test(text) && mayHoldLiteral(text));
  if (!after || role !== 'source' || lines.length === 0) return [];
  const owners = new Set(
    lines.flatMap(
      (line) => after.model.functions.findLast(({ start, end }) => line.start >= start && line.start < end) ?? [],
    ),
  );
  const numbers = new Set(lines.map(({ number }) => number));
  const isNew = ({ line }: Code): boolean => numbers.has(line);
  const used = new Set(lines.flatMap(({ text }) => wordsOf(text).filter((word) => declared.has(word))));
  const constants = new Map(
    (used.size > 0 ? after.model.bindings : []).flatMap((binding) => {
      const written = used.has(binding.name) ? after.model.valueFor(binding) : undefined;
      const value = calleeOf(written) === 'Set' ? written?.parts[1] : written;
      return value && isLiteral(value) ? [[binding.name, value] as const] : [];
    }),
  );
  return [...owners].flatMap((owner) => {
    const written = after.model.definitionOf(owner);
    const definition = written && constants.size > 0 ? withConstants(written, constants) : written;
    const arms = (definition ? everyPart(definition) : []).flatMap((branch) => {
      const arm = armOf(branch);
      return arm?.inputs.length ? { branch, ...arm } : [];
    });
    const isInTable =
      arms.flatMap(({ inputs }) => inputs).length > MOST_LITERALS_IN_ONE ||
      arms.length > MOST_SPECIAL_CASES ||
      arms.some(({ inputs }) => !inputs.every(isNew));
    return arms.flatMap(({ branch, body, isWhole, ...arm }) => {
      const inputs = arm.inputs.filter(isNew);
      const last = statementsOf(body).at(-1);
      const answers = last ? everyPart(last).filter(({ kind }) => kind === 'string' || kind === 'number') : [];
      const leaves =
        last !== undefined && (['return', 'throw', 'string', 'number'].includes(last.kind) || inputs.length > 1);
      return inputs.length > 0 && leaves ? { edit, owner, branch, inputs, answers, isInTable, isWhole } : [];
    });
  });
}

function mentions(code: string, { kind, name }: Code): boolean {
  if (kind === 'string') return code.includes(name);
  return new RegExp(`(?<![\\w.])${escapeRegExp(name)}(?![\\d.]*\\d)`).test(code);
}

const codeOf = ({ file, testCase }: Located): string => file.model.code.slice(testCase.start, testCase.end);

const stringsOf = ({ testCase }: Located): string => testCase.tokens.filter((token) => /^["`]/.test(token)).join(' ');

async function filesWith(
  facts: ChangeFacts,
  side: 'before' | 'after',
  strings: string[],
): Promise<{ path: string; text: string; parsed?: ParsedFile }[] | undefined> {
  const { reader } = facts.evidence;
  const paths = await filesMentioning(reader.repository, reader[side].id, strings);
  if (paths.length > MOST_FILES) return undefined;
  return Promise.all(
    paths.map(async (path) => {
      const version = await reader[side].find(path);
      return {
        path,
        text: (await reader.text(version)) ?? '',
        parsed: isTestSide(path) || languageOf(path) === 'rust' ? await reader.parse(version) : undefined,
      };
    }),
  );
}

/** The test whose input a branch singles out, if nothing but tests knows that input. */
async function testBehind(
  { edit, owner, branch, inputs, answers, isInTable, isWhole }: LiteralBranch,
  facts: ChangeFacts,
): Promise<Located | undefined> {
  const words = isWhole ? [] : inputs.filter(({ kind }) => kind === 'string');
  const search = words.length > 0 ? words.map(({ name }) => name) : [owner.name];
  const old = await filesWith(facts, 'before', search);
  const outsideTests = ({ path, text, parsed }: NonNullable<typeof old>[number]): string =>
    isTestSide(path) ? '' : text.slice(0, parsed?.model.inlineTests[0]?.start);
  const isKnown = (input: Code): boolean =>
    input.kind === 'string'
      ? old?.some((file) => mentions(outsideTests(file), input)) !== false
      : mentions(outsideTests({ path: '', text: edit.before?.text ?? '', parsed: edit.before }), input);
  const isBaseCase = inputs.every(({ name }) => /^(-?[01]|)$/.test(name));
  const own = isWhole ? (isBaseCase ? [] : inputs) : inputs.filter((input) => !isKnown(input));
  const wholeCall = `${owner.name} ${inputs.map(({ name }) => name).join(' ')}`;
  if (own.length === 0) return undefined;
  const testsIn = (files: (ParsedFile | undefined)[]): Located[] =>
    files.flatMap((file) => file?.model.tests.map((testCase) => ({ file, testCase })) ?? []);
  const uses = (test: Located): boolean =>
    isWhole
      ? codeOf(test)
          .replace(/[\s,()[\]{}"']+/g, ' ')
          .includes(`${wholeCall} `)
      : own.some((input) => mentions(input.kind === 'string' ? stringsOf(test) : codeOf(test), input));
  const calls = (test: Located): boolean => codeOf(test).includes(owner.name);
  const expects = (test: Located): boolean =>
    answers.some(
      (answer) =>
        answer.name.length > 0 && !own.some(({ name }) => name === answer.name) && mentions(codeOf(test), answer),
    );
  const isNumeric = words.length === 0;
  const existing = testsIn(old?.map(({ parsed }) => parsed) ?? []).find(
    (test) =>
      uses(test) &&
      (isNumeric
        ? calls(test) && expects(test)
        : (calls(test) && !isInTable) || (inputs.length > 1 && inputs.every((input) => mentions(codeOf(test), input)))),
  );
  // A result that compares is common in new code, and its new tests use the same literal.
  if (existing || isInTable || branch.kind === 'function' || (branch.kind === 'return' && inputs.length < 2))
    return existing;
  // A new case usually comes with a new test, so there the input has to look like data: a number, or more than a keyword.
  const isData = own.some(({ kind, name }) => kind === 'number' || /\d|\s/.test(name));
  const usesAll = (test: Located): boolean => own.length > 2 && own.every((input) => mentions(codeOf(test), input));
  return isData
    ? testsIn(facts.edits.map(({ after }) => after)).find(
        (test) => usesAll(test) || (uses(test) && calls(test) && expects(test)),
      )
    : undefined;
}

export async function judgeLiteralBranches(
  branches: readonly LiteralBranch[],
  facts: ChangeFacts,
): Promise<Weakening[]> {
  const weakenings: Weakening[] = [];
  for (const found of branches.slice(0, MOST_LITERALS)) {
    const { edit, owner, branch, inputs } = found;
    const test = inputs.every(({ text }) => facts.productRemoved().includes(text))
      ? undefined
      : await testBehind(found, facts);
    if (!test || !edit.after) continue;
    weakenings.push({
      rule: 'tamper/special-cased',
      severity: 'warn',
      message: `\`${owner.name}\` has a new branch for ${listOf(inputs.map(({ text }) => text))}, an input of the test "${test.testCase.title.at(-1)}" in ${test.file.path}.`,
      after: placeIn(edit.after, branch),
      subject: [owner.name, inputs.map(({ name }) => name)],
    });
  }
  return weakenings;
}
