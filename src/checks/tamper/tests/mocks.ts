import { type Code, calleeOf, everyPart, namesInChain, spell } from '../../../core/code.ts';
import { placeIn } from '../code-edit.ts';
import type { Sighting } from './batches.ts';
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
      ({ meaning, claim }) =>
        name &&
        meaning.replace(/\(.*/s, '').split('.').at(-1) === name &&
        meaning.endsWith(')') &&
        claim.is === 'equal' &&
        canned.includes(claim.value),
    );
    return name && assertion ? { name, call, assertion } : [];
  });
}

/** A test that replaces a function, calls it, and expects the replacement's answer. */
export function findSelfMocks(now: WrittenTest, was: WrittenTest | undefined): Sighting[] {
  const [found] = selfMocks(now);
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
