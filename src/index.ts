export type { Citation } from './core/citation.ts';
export { ReadbackError } from './core/errors.ts';
export type { Finding, Severity } from './core/finding.ts';
export type { CheckReport, Report, Verdict } from './core/verdict.ts';
export type { VerifyOptions } from './engine/options.ts';
export { verify } from './features/verify/verify.ts';
