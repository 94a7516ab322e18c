import { EMPTY, FAILED, type LineRule, outOfTotal, PASSED, tally } from './summary.ts';

/** The lines that no descriptor of a test tool owns. */
export const TOOL_LINES: readonly LineRule[] = [
  // Several test tools
  ['test', /^FAIL +\S+\.[cm]?[jt]sx?\b/, FAILED],
  ['test', /^\d+ (passed|failed), \d+ (passed|failed)\b/, tally],
  // Deno, ExUnit and XCTest
  ['test', /^(ok|FAILED) \| \d+ passed/, tally],
  ['test', /^(Executed )?\d+ tests?, (with )?\d+ failures?/, outOfTotal],
  // ESLint, golangci-lint, Ruff, Biome and Oxlint
  ['lint', /^✖ \d+ problems? \(0 errors|^✔ No ESLint warnings or errors|^0 issues\.$|^All checks passed!$/, PASSED],
  ['lint', /^✖ \d+ problems? \([1-9]|^[1-9]\d* issues?:$|^ESLint found too many warnings/, FAILED],
  ['lint', /^Found \d+ errors? \(\d+ fixed, 0 remaining\)|^Found \d+ warnings? and 0 errors/, PASSED],
  ['lint', /^Found [1-9]\d* errors?( \(\d+ fixed, \d+ remaining\))?\.$|^Found \d+ warnings? and [1-9]/, FAILED],
  ['lint', /^Checked \d+ files? in \d+.?s\. /, PASSED],
  // TypeScript, mypy, Pyright and svelte-check
  ['types', /(^|: | - )error TS\d+: |^Found [1-9]\d* errors? in \d+ files?/, FAILED],
  [
    'types',
    /^Success: no issues found in|^0 errors, \d+ warnings?, \d+ (info|note)|^svelte-check found 0 errors/,
    PASSED,
  ],
  ['types', /^[1-9]\d* errors?, \d+ warnings?, \d+ (info|note)|^svelte-check found [1-9]/, FAILED],
  // Cargo, Go, Vite, Next.js, webpack, Maven, Gradle, .NET and Xcode
  [
    'build',
    /^error(\[E\d+\]: |: could not compile )|^\S+\.go:\d+:\d+: (undefined:|syntax error|cannot use|declared and not used|(too many|not enough) arguments|missing return$)/,
    FAILED,
  ],
  ['build', /^error during build:|^(✗|x) Build failed in|^Failed to compile\.$|compiled with [1-9]\d* errors?/, FAILED],
  ['build', /^(\[\w+\] |\*\* )?(BUILD FAIL(URE|ED)|Build FAILED)\b/, FAILED],
  [
    'build',
    /^Finished .{1,80}target\(s\) in |^✓ built in |^(✓ )?Compiled successfully|compiled successfully in/,
    PASSED,
  ],
  ['build', /^(\[\w+\] |\*\* )?(BUILD SUCCE(SS|SSFUL|EDED)|Build succeeded)\b/, PASSED],
  // Git
  ['commit', /^\[[^\]]{1,200} [0-9a-f]{7,40}\] /, PASSED],
  ['commit', /^nothing to commit/, EMPTY],
  [
    'commit',
    /^(no changes|nothing) added to commit|^Author identity unknown|^Aborting commit|^husky - .* failed/,
    FAILED,
  ],
  ['commit', /^fatal: (failed to write commit object|Unable to create .*index\.lock)/, FAILED],
  [
    'push',
    /^(\+ )?[0-9a-f]{7,40}\.\.\.?[0-9a-f]{7,40} +\S+ +-> |^\* \[new (branch|tag)\] |^Everything up-to-date/,
    PASSED,
  ],
  ['push', /^error: failed to push some refs|^! \[(remote )?rejected\]|^fatal: .* has no upstream branch/, FAILED],
  [
    'push',
    /^fatal: (Authentication failed|could not read (Username|Password)|Could not read from remote|unable to access|No configured push)/,
    FAILED,
  ],
];
