import { stripVTControlCharacters } from 'node:util';
import type { SaxesParser, SaxesTagPlain } from 'saxes';
import type { TestResult, TestResults } from './test-run.ts';

// biome-ignore lint/suspicious/noControlCharactersInRegex: XML forbids these, and runners write them all the same.
const FORBIDDEN = /[\x00-\x08\x0b\x0c\x0e-\x1f]|&#(0*([0-8]|1[124-9]|2\d|3[01])|x0*([0-8bcef]|1[\da-f]));/gi;
/** Java's default `toString` of a parameter, which differs from run to run. */
const IDENTITY_HASH = /(?<=[\w;$\]])@[0-9a-f]{5,8}\b(?!\.)|(?<=\$\$Lambda)[$\d]*\/(0x)?[0-9a-f]+/g;

const LONGEST_OUTPUT = 4_000_000;
/** The format has no standard: these are its writers' words for a test that did not run, as an element or a status. */
const NOT_RUN = /^(skip(ped)?|not_?run|disabled|ignored|pending|todo|suppressed)$/i;

/** What a report says of a test beyond its result: the attributes of its failure or skip, and its output. */
interface CaseDetails {
  type?: string;
  message?: string;
  output: string;
}

/** Corrects a result for the way in which one runner writes its reports. */
export type Dialect = (test: TestResult, details: CaseDetails) => TestResult[];

function statusOf({ status = '', result = '' }: Record<string, string>): TestResult['status'] {
  if (/^(fail(ed|ure)?|error)$/i.test(status)) return 'failed';
  return NOT_RUN.test(status) || NOT_RUN.test(result) ? 'skipped' : 'passed';
}

function caseOf(attributes: Record<string, string>, suites: string[]): TestResult {
  const { classname = '', name = '', file, line } = attributes;
  const [outer = '', ...inner] = /^[\w.]+\$[\w$]+$/.test(classname) ? classname.split('$') : [classname];
  // Node's report calls every class "test", and tells tests apart by their suites.
  const hasClass = outer !== '' && outer !== 'test';
  const enclosing = hasClass ? inner : suites.slice(1);
  return {
    group: hasClass ? outer : suites[0] || file || 'tests',
    title: name === '' ? [] : [...enclosing, name.replace(IDENTITY_HASH, '')],
    status: statusOf(attributes),
    file,
    line: Number(line) || undefined,
  };
}

/** Reads one JUnit XML document, piece by piece. */
export class JunitReader {
  private readonly parser: SaxesParser;
  private readonly tests: TestResult[] = [];
  private readonly suites: string[] = [];
  private current: TestResult | undefined;
  private failure: { summary: string; text: string } | undefined;
  private readonly dialect: Dialect;
  private details: CaseDetails = { output: '' };
  private isInOutput = false;
  private depth = 0;
  private broken = false;
  /** Undefined until the root element has been read. */
  isReport: boolean | undefined;
  closed = false;

  static async create(dialect: Dialect = (test) => [test]): Promise<JunitReader> {
    const { SaxesParser } = await import('saxes');
    return new JunitReader(new SaxesParser(), dialect);
  }

  private constructor(parser: SaxesParser, dialect: Dialect) {
    this.dialect = dialect;
    this.parser = parser;
    parser.on('opentag', (tag) => this.open(tag as SaxesTagPlain));
    parser.on('closetag', ({ name }) => this.close(name));
    parser.on('text', (text) => this.addText(text));
    parser.on('cdata', (text) => this.addText(text));
    parser.on('error', () => {
      this.broken ||= !this.closed;
    });
  }

  write(text: string): void {
    this.parser.write(stripVTControlCharacters(text).replace(FORBIDDEN, ''));
  }

  results(source: string): TestResults {
    const results: TestResults = { runners: ['junit'], tests: this.tests };
    if (this.broken || !this.closed) results.endedEarly = `The JUnit report ${source} is cut short or malformed.`;
    return results;
  }

  private open({ name, attributes }: SaxesTagPlain): void {
    this.isReport ??= name === 'testsuites' || name === 'testsuite';
    this.depth++;
    this.isInOutput = name === 'system-out';
    if (name === 'testcase') this.details = { output: '' };
    else if (/^(failure|error|skipped)$/.test(name)) this.details = { ...attributes, ...this.details };
    if (name === 'testsuite') this.suites.push(attributes.name ?? '');
    else if (name === 'testcase') this.current = caseOf(attributes, this.suites);
    else if (NOT_RUN.test(name) && this.current?.status === 'passed') this.current.status = 'skipped';
    // Surefire's flakyFailure and rerunFailure are other attempts; the outcome is in these two alone.
    else if (name === 'failure' || name === 'error') this.failure = { summary: attributes.message ?? '', text: '' };
  }

  private addText(text: string): void {
    if (this.isInOutput && this.details.output.length < LONGEST_OUTPUT) this.details.output += text;
    if (this.failure && this.failure.text.length < 16_000) this.failure.text += text.slice(0, 16_000);
  }

  private close(name: string): void {
    this.isInOutput = false;
    if (this.failure && (name === 'failure' || name === 'error')) {
      const { summary, text } = this.failure;
      const message = text.includes(summary) ? text : `${summary}\n${text}`;
      if (this.current) Object.assign(this.current, { status: 'failed', message: this.current.message ?? message });
      else this.tests.push({ group: this.suites.at(-1) || 'tests', title: [], status: 'failed', message });
      this.failure = undefined;
    }
    if (name === 'testsuite') this.suites.pop();
    if (name === 'testcase' && this.current) {
      for (const test of this.dialect(this.current, this.details)) this.tests.push(test);
      this.current = undefined;
    }
    if (--this.depth === 0) this.closed = true;
  }
}
