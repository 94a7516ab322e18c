import { expect, test } from 'vitest';
import { checks } from '../../src/checks/index.ts';
import { WATCH_RULES } from '../../src/checks/outputs/watch-rules.ts';
import { TESTS_RULES } from '../../src/checks/tests/rules.ts';
import type { RuleTable } from '../../src/core/finding.ts';
import { DRIFT_RULES } from '../../src/features/drift/rules.ts';
import { GUARD_RULES } from '../../src/features/guard/rules.ts';
import { RUN_RULES } from '../../src/features/run/rules.ts';
import { tableOf } from './table.ts';

const TABLES: [string, RuleTable][] = [
  ...checks.map(({ id, rules }): [string, RuleTable] => [id, rules]),
  ['guard', GUARD_RULES],
  ['run', RUN_RULES],
  ['watch', WATCH_RULES],
  ['drift', DRIFT_RULES],
];

const HEAD = `<!-- Generated from the rules.ts files by \`npm run schemas\`. The prose is in test/package/rules-page.test.ts. -->

# Rules

A rule's name starts with its check's id. A \`block\` or \`warn\` sets the verdict, and a \`note\` leaves it alone.
`;

const PROSE: Record<string, string> = {
  secrets: 'Only added lines count. A secret is masked in every report and never stored.',
  settings: 'An edit is not in force until it is approved.',
  tests: `Failures on both sides give \`unknown\` when there are no per-test results, when nothing passes, or when the lock file
changed and the base ran without its own dependencies.`,
  claims: 'See [claims](claims.md).',
  report: "These hold a worker's [report](run.md#the-report) against its diff.",
  tamper: `The severity depends on the case, and the table gives the usual one. See [tamper rules](tamper.md) and
[weaker settings](tamper-settings.md).`,
  contract: 'A drafted contract needs a [signature](grill.md#signing).',
  outputs: 'See [watch](watch.md).',
  probe: 'See [probe](probe.md).',
  witness: 'These block only if the settings let the [witness](witness.md) block, and otherwise warn.',
  review: 'See [review](review.md).',
  guard: `Here \`block\` means that the action waits for a person. See the [guard](guard.md), and
[actions outside the repository](guard-outside.md).`,
  run: 'See [run](run.md).',
  watch: 'See [watch](watch.md).',
  drift: '[Drift](drift.md#warnings) gives the thresholds.',
};

/** Padded as the formatter would. */
function section([name, { byId }]: [string, RuleTable]): string {
  const rows = Object.entries(byId).map(([id, rule]) => [`\`${id}\``, rule.severity, rule.summary, rule.remedy ?? '']);
  const table = tableOf(['Rule', 'Severity', 'Observation', 'Remedy'], rows);
  return `${[`## ${name}`, PROSE[name], table].filter(Boolean).join('\n\n')}\n`;
}

test('docs/rules.md is current; `npm run schemas` writes it', async () => {
  await expect([HEAD, ...TABLES.map(section)].join('\n')).toMatchFileSnapshot('../../docs/rules.md');
});

test.for(TABLES)('every rule of %s starts with that name', ([name, { byId }]) => {
  expect(Object.keys(byId).filter((id) => !id.startsWith(`${name}/`))).toEqual([]);
});

test("a finding takes its rule's severity and remedy unless it gives its own, and a note has no remedy", () => {
  const draft = { rule: 'tests/failing', message: 'It fails.', subject: 'a' } as const;
  const plain = TESTS_RULES.finding(draft);
  expect(plain).toMatchObject({ severity: 'block', next: 'Fix the code so that it passes.' });
  const own = { severity: 'warn', next: 'Look.' } as const;
  expect(TESTS_RULES.finding({ ...draft, ...own })).toEqual({ ...plain, ...own });
  expect(TESTS_RULES.finding({ ...draft, severity: 'note' }).next).toBeUndefined();
});
