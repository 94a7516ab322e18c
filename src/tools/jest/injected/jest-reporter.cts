import fs = require('node:fs');
import path = require('node:path');
import reach = require('../../results/injected/shared/reach-recorder.ts');
import record = require('../../results/injected/shared/record.ts');

interface JestTest {
  ancestorTitles: string[];
  title: string;
  status: string;
  failing?: boolean;
  failureMessages: string[];
}

interface JestFile {
  testFilePath: string;
  testResults: JestTest[];
  testExecError?: unknown;
  failureMessage?: string | null;
}

function statusOf({ status, failing }: JestTest): record.TestRecord['status'] {
  if (status === 'failed') return 'failed';
  return status === 'passed' && !failing ? 'passed' : 'skipped';
}

class JestReporter {
  private readonly recorder = record.startRecording(__dirname, 'jest');

  /** Reporters are made after the global setup and before any worker. */
  constructor({ collectCoverage, coverageProvider }: { collectCoverage: boolean; coverageProvider: string }) {
    const countsCalls = process.env.NODE_V8_COVERAGE || (collectCoverage && coverageProvider === 'v8');
    if (countsCalls || !fs.existsSync(path.join(__dirname, 'record-reach'))) return;
    reach.ReachRecorder.start(__dirname, 'files')?.finish();
    const probe = path.join(__dirname, 'jest-reach.cjs');
    require(probe);
    process.execArgv.push(`--require=${probe}`);
  }

  onTestResult(_test: unknown, { testFilePath: file, testResults, testExecError, failureMessage }: JestFile): void {
    for (const test of testResults) {
      const title = [...test.ancestorTitles, test.title];
      this.recorder.test({ file, title, status: statusOf(test), message: test.failureMessages.join('\n') });
    }
    if (!testExecError) return;
    const message = failureMessage?.split('Test suite failed to run').at(-1) ?? record.describeError(testExecError);
    this.recorder.test({ file, title: [], status: 'failed', message });
  }

  onRunComplete(_contexts: unknown, { wasInterrupted }: { wasInterrupted: boolean }): void {
    if (!wasInterrupted) this.recorder.end();
  }
}

export = JestReporter;
