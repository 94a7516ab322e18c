import { appendLine } from '../results/lines.ts';
import type { TestResult } from '../results/test-run.ts';

export interface LibtestCase {
  name: string;
  status: TestResult['status'];
  output: string;
}

const STATUSES: Record<string, TestResult['status']> = { ok: 'passed', FAILED: 'failed', ignored: 'skipped' };

/** Reads the text of one Rust test program, from its `running N tests` to its `test result:`. */
export class LibtestRun {
  private readonly statuses = new Map<string, TestResult['status'] | undefined>();
  private readonly outputs = new Map<string, string>();
  private readonly announced: number;
  /** With one thread, a test's name comes before its own output, and its result after. */
  private awaited: string | undefined;
  private quoting: string | undefined;
  private inSummary = false;
  private listingFailures = false;
  ended = false;

  constructor(announced: number) {
    this.announced = announced;
  }

  /** False when the program stopped short, or named fewer tests than it announced. */
  get complete(): boolean {
    return this.ended && this.statuses.size >= this.announced;
  }

  get cases(): LibtestCase[] {
    return [...this.statuses].flatMap(([name, status]) =>
      status ? [{ name, status, output: this.outputs.get(name) ?? '' }] : [],
    );
  }

  read(line: string): void {
    const counts = line.match(/^test result: \w+\. (\d+) passed; (\d+) failed; (\d+) ignored; (\d+) measured/);
    // A failing test's captured output may quote another run; the real summary follows the list of failures.
    if (counts && !this.quoting && counts.slice(1).reduce((sum, count) => sum + Number(count), 0) === this.announced) {
      this.end(Number(counts[2]));
    } else if (line === 'failures:' || line === 'successes:') {
      this.inSummary = true;
      this.listingFailures = line === 'failures:';
      this.quoting = undefined;
    } else if (this.inSummary) this.readSummary(line);
    else this.readProgress(line);
  }

  private readProgress(line: string): void {
    const [, name, rest = line] =
      line.match(/test (\S+|\S.* \(line \d+\))(?: - (?:should panic|compile fail|compile))? \.\.\. ?(.*)$/) ?? [];
    if (name) this.awaited = name;
    if (!this.awaited) return;
    const status = STATUSES[rest.match(/^(ok|FAILED|ignored)(?=$|, | <| \()/)?.[1] ?? ''];
    this.statuses.set(this.awaited, status);
    if (status) this.awaited = undefined;
  }

  private readSummary(line: string): void {
    const heading = line.match(/^---- (.+) stdout ----$/)?.[1];
    if (heading) this.quoting = heading;
    else if (this.quoting) this.outputs.set(this.quoting, appendLine(this.outputs.get(this.quoting) ?? '', line));
    else if (this.listingFailures && this.statuses.has(line.trim())) this.statuses.set(line.trim(), 'failed');
  }

  /** A result that other output garbled is a pass only if every failure is accounted for. */
  private end(failures: number): void {
    const statuses = [...this.statuses.values()];
    if (statuses.filter((status) => status === 'failed').length < failures) return;
    for (const [name, status] of this.statuses) this.statuses.set(name, status ?? 'passed');
    this.ended = true;
  }
}
