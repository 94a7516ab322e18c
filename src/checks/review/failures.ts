import type { CommandRun } from '../../services/sandbox/command-run.ts';
import type { TestResult } from '../../tools/results/test-run.ts';
import { mayLiveIn } from '../tests/locate.ts';
import { indexTests, isGroupFailure, type TestsById } from '../tests/results.ts';
import type { OfferedTest } from './prompt.ts';

const ASSERTION =
  /^\s*([\w.]*(Assertion(Failed)?Error|ComparisonFailure|MultipleFailuresError)\b|(Error: )?expect\(|assert |Failed: (?!Timeout))/m;

/** Whether one of the test's own checks failed, as opposed to a crash. */
export function failedAnAssertion(test: TestResult, path: string): boolean {
  const { status, message = '' } = test;
  if (status !== 'failed' || isGroupFailure(test)) return false;
  // Go has no assertions: a test that fails without a panic has said so itself.
  if (path.endsWith('.go')) return /_test\.go:\d+: /.test(message) && !/^\s*(panic|fatal error): /m.test(message);
  if (path.endsWith('.rs')) {
    // An assertion with a message of its own is known only by where it panics.
    const [, file, said = ''] = /panicked at (\S+?):\d+:\d+:?\s*(.*)/.exec(message) ?? [];
    return file ? path.endsWith(file) && !said.startsWith('called `') : /did not panic/.test(message);
  }
  return ASSERTION.test(message);
}

/** The results of the offered file, without those of the project's tests that ran beside it. */
export function resultsOf(run: CommandRun, { path, content }: OfferedTest): TestsById {
  const isNamed = ({ title: [first] }: TestResult): boolean =>
    first === undefined || new RegExp(`\\b${/(\w+)(?:[[(].*)?$/.exec(first)?.[1]}\\s*\\(`).test(content);
  // Cargo gives the file in which a test panicked, and Go and Java may give none.
  const isOwn = (test: TestResult): boolean =>
    [test.file, test.group].includes(path) || (!test.group.endsWith('.rs') && mayLiveIn(test, path) && isNamed(test));
  return indexTests(run.tests.filter(isOwn));
}

/** A plain script has no runner to speak for it, and is one test. */
export function asOneTest(run: CommandRun, path: string): TestsById {
  const status = run.exitCode === 0 ? 'passed' : 'failed';
  return indexTests([{ group: path, file: path, title: [path], status, message: run.output }]);
}

/** What a failure says, without its stack and the ids of threads. */
export function gistOf({ message = '' }: TestResult): string {
  return message.replace(/^\s+at .*\n?|(?<=^thread '.*') \(\d+\)/gm, '').trim();
}
