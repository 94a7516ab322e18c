import { appendLine } from '../results/lines.ts';
import type { TestResult } from '../results/test-run.ts';

/** One of the tests inside a program, which CTest takes for a single test. */
interface Case {
  name: string;
  status: TestResult['status'];
  output: string;
}

const GOOGLE_START = /^\[ RUN {6}\] (\S+)/;
const GOOGLE_END = /\[ +(OK|FAILED|SKIPPED) +\] /;
const UNITY = /^.+?:\d+:(\w[^:]*):(PASS|FAIL|IGNORE)\b/;
const TOTALS = /^(\[=+\] \d+ tests? from .* ran\.|\d+ Tests \d+ Failures \d+ Ignored)/m;
const CUT = /test output was removed since it exceeds/;

const statusOf = (word: string): Case['status'] =>
  word.startsWith('FAIL') ? 'failed' : /OK|PASS/.test(word) ? 'passed' : 'skipped';

/** The cases that GoogleTest or Unity printed, and whether the program got to its totals. */
export function casesIn(output: string): { cases: Case[]; isWhole: boolean } {
  if (CUT.test(output)) return { cases: [], isWhole: false };
  const cases: Case[] = [];
  let running: Case | undefined;
  for (const line of output.split(/\r?\n/)) {
    const started = GOOGLE_START.exec(line)?.[1];
    const ended = GOOGLE_END.exec(line)?.[1];
    const [, name, word] = UNITY.exec(line.slice(0, 1000)) ?? [];
    if (started) {
      // It stays failed if the program dies in it.
      running = { name: started, status: 'failed', output: '' };
      cases.push(running);
    } else if (running && ended) {
      running.status = statusOf(ended);
      running = undefined;
    } else if (running) running.output = appendLine(running.output, line);
    else if (name && word) cases.push({ name, status: statusOf(word), output: line });
  }
  // `gtest_discover_tests` has already made this case a test of its own.
  const isRegistered = cases.length === 1 && output.includes('Google Test filter = ');
  return { cases: isRegistered ? [] : cases, isWhole: TOTALS.test(output) };
}
