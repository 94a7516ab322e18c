import { stripVTControlCharacters } from 'node:util';
import type { Parser, Result } from 'tap-parser';
import { linesOf } from './lines.ts';
import { mergeResults } from './merge.ts';
import type { TestResult, TestResults } from './test-run.ts';

const VERSION = /^TAP version \d+$/;
const PLAN = /^1\.\.(\d+)\s*(#.*)?$/;
const POINT = /^(not )?ok( \S|$)/;
/** "ok" alone starts too many ordinary lines to count as TAP. */
const FIRST_POINT = /^(not )?ok 1( |$)|^# Subtest\b/;

function messageOf({ diag }: Result): string | undefined {
  if (!diag) return undefined;
  return ['message', 'error', 'operator', 'expected', 'actual', 'diff']
    .filter((key) => diag[key] !== undefined)
    .map((key) => {
      const value = typeof diag[key] === 'string' ? diag[key] : JSON.stringify(diag[key]);
      return key === 'message' || key === 'error' ? value : `${key}: ${value}`;
    })
    .join('\n');
}

/** One TAP stream, from its first line to its plan. */
class TapDocument {
  private readonly parser: Parser;
  private readonly group: string;
  private readonly tests: TestResult[] = [];
  /** tape names each test in a comment, and its points only say "should be equal". */
  private readonly headings = new Map<TestResult, string>();
  private heading: string | undefined;
  private isTape = false;
  private planned: number | undefined;
  private points = 0;
  private problem: string | undefined;

  constructor(parser: Parser, group: string) {
    this.parser = parser;
    this.group = group;
    this.listen(parser, []);
    parser.on('comment', (comment: string) => {
      this.isTape ||= /^# pass {2}\d+/.test(comment);
      this.heading = comment.replace(/^#/, '').trim();
    });
    parser.on('bailout', (reason: string) => {
      this.problem = `The TAP stream bailed out${reason ? `: ${reason}` : ''}.`;
    });
  }

  /** Whether the line belongs to the next stream of a command that prints several. */
  endsBefore(line: string): boolean {
    if (VERSION.test(line)) return true;
    if (PLAN.test(line)) return this.planned !== undefined;
    return FIRST_POINT.test(line) && (this.isFinished || (this.points > 0 && POINT.test(line)));
  }

  write(line: string): void {
    // Go's "ok  pkg", and anything like a point after the last one, is other output.
    if (/^(not )?ok\b/.test(line) && (!POINT.test(line) || (this.isFinished && !/ok \d/.test(line)))) return;
    if (POINT.test(line)) this.points++;
    const plan = line.match(PLAN);
    if (plan) this.planned = Number(plan[1]);
    this.parser.write(`${line}\n`);
  }

  results(): TestResults {
    this.parser.end();
    if (this.isTape) for (const [test, heading] of this.headings) test.title.unshift(heading);
    if (this.planned !== this.points) this.problem ??= 'The TAP stream does not hold the tests that its plan counts.';
    return { runners: ['tap'], tests: this.tests, endedEarly: this.problem };
  }

  private get isFinished(): boolean {
    return this.planned !== undefined && this.points >= this.planned;
  }

  private listen(parser: Parser, parents: string[]): void {
    let firstSubtest: number | undefined;
    parser.on('child', (child: Parser) => {
      firstSubtest = this.tests.length;
      this.listen(child, [...parents, child.name]);
    });
    parser.on('assert', (point: Result) => {
      const subtests = firstSubtest === undefined ? [] : this.tests.slice(firstSubtest);
      firstSubtest = undefined;
      const name = point.name || `test ${point.id}`;
      for (const subtest of subtests) subtest.title[parents.length] ||= name;
      // A point that only sums up its subtests is not a test of its own.
      if (subtests.length > 0 && (point.ok || subtests.some(({ status }) => status === 'failed'))) return;
      const outcome = point.ok ? 'passed' : 'failed';
      const status = point.skip || point.todo ? 'skipped' : outcome;
      const test: TestResult = { group: this.group, title: [...parents, name], status, message: messageOf(point) };
      this.tests.push(test);
      if (this.heading) this.headings.set(test, this.heading);
    });
  }
}

/** Undefined when the file holds no TAP. */
export async function readTap(path: string, group: string): Promise<TestResults | undefined> {
  const parts: TestResults[] = [];
  let document: TapDocument | undefined;
  for await (const raw of linesOf(path)) {
    const line = stripVTControlCharacters(raw);
    if (document ? document.endsBefore(line) : VERSION.test(line) || PLAN.test(line) || FIRST_POINT.test(line)) {
      if (document) parts.push(document.results());
      const { Parser } = await import('tap-parser');
      document = new TapDocument(new Parser(), group);
    }
    document?.write(line);
  }
  return mergeResults([...parts, document?.results()]);
}
