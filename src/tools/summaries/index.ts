import { stripVTControlCharacters } from 'node:util';
import { wholeWords } from '../../core/words.ts';
import { TEST_TOOLS } from '../list.ts';
import type { LineRule, Reading, SummaryKind } from './summary.ts';
import { TOOL_LINES } from './tools.ts';

export type { SummaryKind } from './summary.ts';

export interface SummaryLine extends Reading {
  kind: SummaryKind;
  text: string;
  /** Which of the test tools prints such a line. */
  runner?: number;
}

export interface OutputSummary {
  lines: SummaryLine[];
  /** The commands that a package manager or task runner said it was starting. */
  echoed: string[];
  /** The shell or a task runner could not find what it was to start. */
  didNotStart: boolean;
  /** Go prints no totals. Counted without subtests, and with them. */
  goPasses: number[];
}

const RULES = [
  ...TEST_TOOLS.flatMap(({ summary = [] }) => summary.map((rule): LineRule => ['test', ...rule])),
  ...TOOL_LINES,
];
const RUNNERS = new Map(TEST_TOOLS.flatMap(({ summary = [] }, at) => summary.map(([line]) => [line, at] as const)));
const ANY_RULE = new RegExp(RULES.map(([, { source }]) => source).join('|'));
const LONGEST_LINE = 300;
/** What Turborepo, pnpm, mise and Compose put before each line of a task. */
const TASK_PREFIX =
  /^(?:[@\w/.-]+:[a-z][\w:-]*: |[\w/.-]+ (?:test|lint|build|typecheck)[\w:-]*: |\[[a-z][\w:-]*\] |[\w-]+ +\| (?!\d))/;
/** Most lines of a long run, and none of them a summary. */
const ONE_PASSING_TEST = /^(\s+[✓✔√] (?!built|Compiled|No ESLint)|=== [A-Z]|test \S+ \.\.\. ok$|$)/;
const NOT_STARTED =
  /command not found|: not found$|Missing script|No rule to make target|No module named '?(pytest|mypy|ruff)|cd: .*(No such file|can't cd)|no such file or directory: |is not recognized as|could not determine executable|no task .{1,60} found|ENOENT.{1,200}package\.json|unrecognized arguments|file or directory not found/im;

/** Picks out the lines in which known tools state their result. Words such as "error" alone mean nothing. */
export function summarise(output: string): OutputSummary {
  const summary: OutputSummary = { lines: [], echoed: [], didNotStart: false, goPasses: [] };
  let [tests, subtests] = [0, 0];
  for (const raw of (output.includes('\u001b') ? stripVTControlCharacters(output) : output)
    .replaceAll('\r', '\n')
    .split('\n')) {
    if (ONE_PASSING_TEST.test(raw)) continue;
    const whole = wholeWords(raw.trim(), LONGEST_LINE);
    const text = whole.replace(TASK_PREFIX, '').trimStart();
    if (raw.startsWith('--- PASS: ')) tests++;
    else if (text.startsWith('--- PASS: ')) subtests++;
    else if (/^[>$] [a-z]/.test(text)) summary.echoed.push(text.slice(2));
    else if (ANY_RULE.test(text)) {
      const [kind, pattern, read] = RULES.find(([, line]) => line.test(text)) ?? [];
      // TypeScript, Ruff and Biome all end with "Found 2 errors."
      if (text.startsWith('Found ') && summary.lines.at(-1)?.text.includes('error TS')) continue;
      if (kind)
        summary.lines.push({
          kind,
          text: whole,
          runner: pattern && RUNNERS.get(pattern),
          ...(typeof read === 'function' ? read(text) : read),
        });
    }
  }
  summary.didNotStart = NOT_STARTED.test(output.slice(0, 1000));
  if (tests > 0) summary.goPasses = [tests, subtests, tests + subtests];
  return summary;
}
