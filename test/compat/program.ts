// A user's program. scripts/pin-release.mjs copies it into each recording, so bring it up to date before a release.
import type { CheckReport, Citation, Finding, Report, Severity, Verdict, VerifyOptions } from 'readback';
import { ReadbackError, verify } from 'readback';

const options: VerifyOptions = {
  cwd: '.',
  base: 'main',
  head: 'HEAD',
  contract: 'task.yaml',
  transcript: 'session.jsonl',
  description: 'Done.',
  static: true,
  fresh: false,
  probe: false,
  witness: false,
  review: false,
  ask: ['Mend it.'],
  seats: ['red'],
  cache: false,
  sandbox: false,
  requireSandbox: false,
  home: 'state',
  onProgress: (message: string) => void message,
  signal: new AbortController().signal,
};

export const VERDICTS: Verdict[] = ['pass', 'warn', 'block', 'unknown'];
export const SEVERITIES: Severity[] = ['block', 'warn', 'note'];
export const quoteOf = (citation: Citation): string => citation.quote;

const report: Report = await verify({ static: options.static, base: options.base, signal: options.signal });
const checks: string[] = report.checks.map((check: CheckReport) => `${check.id} ${check.status}`);
const findings = report.findings.map(
  ({ id, rule, severity, file, line, message }: Finding): [string, string, Severity, string?, number?, string?] => [
    id,
    rule,
    severity,
    file,
    line,
    typeof message,
  ],
);
const isRefused = await verify({ base: 'absent' }).catch((error) => error instanceof ReadbackError);
console.log(JSON.stringify({ verdict: report.verdict, checks, findings, isRefused }));
