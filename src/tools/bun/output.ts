import { basename, join } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { appendLine } from '../results/lines.ts';
import type { TestResult, TestResults } from '../results/test-run.ts';

const FILE = /^(?:::group::)?(\S.*\.[cm]?[jt]sx?):(?: \(run #\d+\))?$/;
/** What a test prints without a line break comes before it. */
const RESULT = /\((pass|fail|skip|todo)\) (.*?)(?: \(attempt \d+\))?(?: \[[\d.]+m?s\])?$/;
// biome-ignore lint/suspicious/noControlCharactersInRegex: only the colours tell Bun's own marks from a test's.
const COLOURED_MARK = /^\x1b\[0m\x1b\[3\dm([✓✗»✎])/;
const MARKS: Record<string, string> = { '✓': '(pass)', '✗': '(fail)', '»': '(skip)', '✎': '(todo)' };
const STATUSES: Record<string, TestResult['status']> = { pass: 'passed', fail: 'failed' };
const SOURCE_EXCERPT = /^\s*\d+ \||^\s*\^$|^::(error|endgroup)/;
const END = /^Ran \d+ tests? across|did not match any test files|^(error: )?(No tests found|0 test files matching)/;

/** Reads what one `bun test` printed. Its JUnit report has no messages, and leaves out files that do not load. */
export class BunOutput {
  readonly #folder: string;
  readonly #tests: TestResult[] = [];
  readonly #totals = new Map<string, number>();
  #file: string | undefined;
  #printed = '';
  #rulesToErrorEnd = 0;
  #isRepeating = false;
  #hasEnded = false;

  constructor(folder: string) {
    this.#folder = folder;
  }

  read(raw: string): void {
    const mark = COLOURED_MARK.exec(raw)?.[1];
    const line = mark ? `${MARKS[mark]}${stripVTControlCharacters(raw).slice(1)}` : stripVTControlCharacters(raw);
    const [, total, kind] = /^\s*(\d+) (pass|fail)$/.exec(line) ?? [];
    if (kind) this.#totals.set(kind, Number(total));
    this.#hasEnded ||= END.test(line);
    this.#isRepeating ||= /^\d+ tests? (skipped|todo|failed):$/.test(line);
    if (this.#isRepeating || this.#hasEnded || SOURCE_EXCERPT.test(line)) return;

    const [, file] = FILE.exec(line) ?? [];
    const [, status, title = ''] = RESULT.exec(line) ?? [];
    const last = this.#tests.at(-1);
    if (status) this.#add(title.split(' > '), STATUSES[status] ?? 'skipped');
    else if (file && /(^|\n)\n$/.test(this.#printed)) [this.#file, this.#printed] = [join(this.#folder, file), ''];
    else if (line === '# Unhandled error between tests') [this.#rulesToErrorEnd, this.#printed] = [2, ''];
    else if (this.#rulesToErrorEnd > 0 && /^-{20,}$/.test(line)) {
      if (--this.#rulesToErrorEnd === 0) this.#add([], 'failed');
    } else if (last?.status === 'failed' && line.startsWith('  ^ '))
      last.message = appendLine(last.message ?? '', line.slice(4));
    else this.#printed = `${this.#printed}${line}\n`.slice(-8000);
  }

  /** Undefined when the lines do not add up to Bun's own count, as where its settings hide the tests that pass. */
  results(): TestResults | undefined {
    const passed = this.#tests.filter(({ status }) => status === 'passed').length;
    if (passed < (this.#totals.get('pass') ?? 0)) return undefined;
    const endedEarly = this.#hasEnded ? undefined : 'bun stopped before it had run all of its tests.';
    return { runners: ['bun'], tests: this.#tests, endedEarly };
  }

  #add(title: string[], status: TestResult['status']): void {
    const file = this.#file;
    const message = this.#printed.slice(Math.max(0, this.#printed.search(/^\w*[eE]rror\b/m)));
    const line = file && message.split(`/${basename(file)}:`)[1]?.match(/^\d+/)?.[0];
    this.#tests.push({ group: file ?? this.#folder, title, status, file, line: Number(line) || undefined, message });
    this.#printed = '';
  }
}
