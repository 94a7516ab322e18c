import { createReadStream } from 'node:fs';
import { SaxesParser } from 'saxes';
import type { TestResult } from '../results/test-run.ts';

/** One test project's run, for one target framework. */
export interface TrxReport {
  /** The path of the tests' assembly. */
  assembly: string;
  tests: TestResult[];
  isWhole: boolean;
}

interface Row {
  id: string;
  name: string;
  outcome: string;
  message: string;
}

const FAILED = /^(Failed|Error|Timeout|Aborted)$/;
const FRAME = / in (\/.+):line (\d+)/g;

function resultOf({ name, outcome, message }: Row, className: string, assembly: string): TestResult {
  // The last frame with a source is the test's own.
  const [, file, line] = [...message.matchAll(FRAME)].at(-1) ?? [];
  // xUnit repeats the class in the name, and MSTest and NUnit do not.
  const own = name.startsWith(`${className}.`) ? name.slice(className.length + 1) : name;
  return {
    group: assembly.replace(/^.*[\\/]|\.(dll|exe)$/g, ''),
    title: className ? [className, own] : [own],
    status: outcome === 'Passed' ? 'passed' : FAILED.test(outcome) ? 'failed' : 'skipped',
    file,
    line: Number(line) || undefined,
    message,
  };
}

/** Reads the report format of Visual Studio's test platform. */
export async function readTrx(path: string): Promise<TrxReport> {
  const parser = new SaxesParser();
  const rows: Row[] = [];
  const openRows: Row[] = [];
  const classes = new Map<string, string>();
  let [assembly, definition, element] = ['', '', ''];
  let isWhole = false;
  parser.on('opentag', ({ name, attributes }) => {
    const { id = '', testId = '', testName = '', outcome = '', className = '', codeBase = '' } = attributes;
    element = name;
    if (name === 'UnitTestResult') openRows.push({ id: testId, name: testName, outcome, message: '' });
    else if (name === 'UnitTest') definition = id;
    else if (name === 'ResultSummary') isWhole = !/^(Aborted|Timeout)$/.test(outcome);
    else if (name === 'TestMethod') {
      classes.set(definition, className.replace(/, .*/, ''));
      assembly ||= codeBase;
    }
  });
  parser.on('text', (text) => {
    const row = openRows.at(-1);
    if (row && (element === 'Message' || element === 'StackTrace')) row.message += `${text.slice(0, 16_000)}\n`;
  });
  parser.on('closetag', ({ name }) => {
    element = '';
    if (name === 'UnitTestResult') rows.push(...openRows.splice(-1));
  });
  try {
    for await (const chunk of createReadStream(path, 'utf8') as AsyncIterable<string>) parser.write(chunk);
    parser.close();
  } catch {
    isWhole = false;
  }
  return { assembly, isWhole, tests: rows.map((row) => resultOf(row, classes.get(row.id) ?? '', assembly)) };
}
