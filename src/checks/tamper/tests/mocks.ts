import { type Code, calleeOf, everyPart, namesInChain, spell } from '../../../languages/model/code.ts';
import type { ChangeFacts } from '../change-facts.ts';
import { placeIn } from '../code-edit.ts';
import type { Observation } from './batches.ts';
import { titleOf, type WrittenTest } from './pairs.ts';

const MOCKS = /\b(spyOn|patch|setattr|stub|mock\.method|mock(Return|Resolved)Value|return_value)\b/;
const REPLACES = /(^|\.)(spyOn|patch|patch\.object|setattr|stub|method)$/;
const CANS = /^(mock(Return|Resolved)Value(Once)?|mockImplementation(Once)?|returns|resolves)$/;

/** The name that a call replaces, if it also gives the replacement's answer. */
function cannedBy(call: Code): string | undefined {
  const names = namesInChain(call);
  const replacing = everyPart(call).findLast((part) => REPLACES.test(calleeOf(part)));
  const isCanned = CANS.test(names.at(-1) ?? '') || (replacing === call && /return_value|lambda|=>/.test(call.text));
  return isCanned
    ? replacing?.parts
        .find(({ kind }) => kind === 'string')
        ?.name.split('.')
        .at(-1)
    : undefined;
}

function selfMocks(test: WrittenTest) {
  if (!MOCKS.test(test.file.model.code.slice(test.testCase.start, test.testCase.end))) return [];
  const { calls, assertions } = test.body();
  return calls.flatMap((call) => {
    const name = cannedBy(call);
    const canned = everyPart(call).map((part) => spell(part));
    const assertion = assertions.find(
      ({ meaning, claim }) => isCallTo(name, meaning) && claim.is === 'equal' && canned.includes(claim.value),
    );
    return name && assertion ? { name, call, assertion } : [];
  });
}

const MOCKS_FOR_FILE =
  /^(?:jest|vi)\.(?:do)?[mM]ock\(.*=>\s*\(\{\s*(\w+):|^@(?:mock\.)?patch\(["'][\w.]*\.(\w+)["'].*return_value/;
const isCallTo = (name: string | undefined, meaning: string): boolean =>
  meaning.endsWith(')') && meaning.replace(/\(.*/s, '').split('.').at(-1) === name;

/** A new mock outside the body, of the very function whose result an existing test checks. */
function mockedFromOutside(now: WrittenTest, facts: ChangeFacts) {
  return (facts.editOf(now.file)?.added ?? []).flatMap(({ text, number, start }) => {
    const [, inFile, onTest] = MOCKS_FOR_FILE.exec(text) ?? [];
    const name = inFile ?? (start >= now.testCase.start && start < now.testCase.end ? onTest : undefined);
    const assertion =
      name && now.body().assertions.find(({ meaning, claim }) => isCallTo(name, meaning) && claim.is === 'equal');
    return name && assertion ? { name, call: { line: number }, assertion } : [];
  });
}

/** A test that replaces a function, calls it, and expects the replacement's answer. */
export function findSelfMocks(now: WrittenTest, was: WrittenTest | undefined, facts: ChangeFacts): Observation[] {
  if (!facts.editOf(now.file)?.addsMocks) return [];
  const [found] = [...selfMocks(now), ...(was ? mockedFromOutside(now, facts) : [])];
  if (!found || (was && selfMocks(was).length > 0)) return [];
  const { name, call, assertion } = found;
  return [
    {
      rule: 'tamper/harness-subverted',
      // A new test may be about the mocking itself.
      severity: was || !/mock|spy|stub|patch/i.test(titleOf(now)) ? 'warn' : 'note',
      says: [`mocks \`${name}\`, calls it, and expects the mock's own value`, 'mock the function that they check'],
      test: was ?? now,
      after: placeIn(now.file, { line: call.line, endLine: assertion.endLine }),
      subject: [titleOf(now), name],
    },
  ];
}
