import { expect, test } from 'vitest';
import { settingsLoosened } from '../../src/services/settings/loosening.ts';
import { parseSettings } from '../../src/services/settings/schema.ts';
import { applyLevels } from '../../src/services/settings/severities.ts';
import { shop } from '../support/shop.ts';

const RULE = 'tamper/test-removed';
const settings = (text) => parseSettings(text, 'readback.yaml');
const withRule = (levels) => settings(levels ? `rules:\n  ${RULE}: ${levels}\n` : '');

test.each([
  ['block', 'warn', 'a.js', 'block'],
  ['block', 'warn', undefined, 'block'],
  ['block', 'note', 'a.js', 'note'],
  ['note', 'block', 'a.js', 'note'],
  ['off', 'note', 'a.js', undefined],
  ['{ src: block, "src/old/**": off }', 'warn', 'src/old/a.js', undefined],
  ['{ "src/old/**": off, src: block }', 'warn', 'src/old/a.js', 'block'],
  ['{ src: off }', 'warn', 'lib/a.js', 'warn'],
])('%s turns a %s in %s into %s', (levels, severity, file, expected) => {
  const findings = [RULE, 'tamper/stub'].map((rule) => ({ rule, severity, file }));
  const result = applyLevels(findings, withRule(levels).rules);
  expect([result.find(({ rule }) => rule === RULE)?.severity, result.at(-1)]).toEqual([expected, findings[1]]);
});

test.each([
  ['rules:\n  tamper/stub: off\n  tamper/test-remove: block', /line 3: .*Did you mean "tamper\/test-removed"/],
  ['rules:\n  tests/failing: off', /line 2: unknown key "tests\/failing"/],
  ['rules:\n  tamper/stub: error', /line 2: .*block, warn, note or off/],
  ['rules:\n  tamper/stub:\n    src: error', /line 3: .*block, warn, note or off/],
  ['rules:\n  tamper/stub: { "!src": off }', /line 2: .*last match wins/],
  ['rules:\n  tamper/stub: { src: off, 2024: block }', /line 2: .*"2024\/\*\*"/],
  ['probe: { budgt: 1m }', /Did you mean "budget"/],
])('explains %j', (text, message) => {
  expect(() => settings(text)).toThrow(message);
});

test.each([
  ['', 'block', false],
  ['', 'warn', true],
  ['', '{ legacy: off }', true],
  ['block', '', true],
  ['off', '', false],
  ['off', '{ legacy: off }', false],
  ['{ legacy: off }', '{ legacy: off, src: block }', false],
  ['{ legacy: off, src: block }', '{ legacy: off, src: block }', false],
  ['{ "src/old": off, src: block }', '{ src: block, "src/old": off }', true],
  ['{ src: block, lib: block }', '{ src: block }', true],
])('from %j to %j loosens: %s', (before, after, loosens) => {
  expect(settingsLoosened(withRule(before), withRule(after))).toHaveLength(loosens ? 1 : 0);
});

test("a shorter budget loosens, and the probe's own severity spelt out does not", () => {
  const edits = ['probe: { budget: 1m }', 'probe: { budget: 5m }', 'rules: { probe/unnoticed: warn }'];
  expect(edits.map((text) => settingsLoosened(settings(''), settings(text)).length)).toEqual([1, 0, 0]);
});

test("the base's levels decide the verdict, and a change cannot lower them for itself", async () => {
  const repo = shop({ 'readback.yaml': 'rules:\n  probe/unnoticed: { "**": block, legacy: off }\n' });
  const untested = 'export const free = () => true;\n';
  repo.write({ 'src/new.js': untested, 'legacy/new.js': untested });
  const raised = await repo.verify(['--probe']);
  expect([raised.code, raised.check.probe.details]).toEqual([1, [expect.stringContaining('1 finding switched off')]]);
  expect(raised.findings).toMatchObject([{ severity: 'block', file: 'src/new.js', approval: {} }]);

  const lowered = await repo.edit('readback.yaml', 'block', 'off').verify(['--probe']);
  expect(lowered.rulesOf()).toEqual(['block settings/loosened', 'block probe/unnoticed']);
});
