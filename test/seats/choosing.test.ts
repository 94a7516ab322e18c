import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { familyOf } from '../../src/services/models/family.ts';
import { parseSettings } from '../../src/services/settings/schema.ts';
import { Machine } from '../setup/machine.ts';
import { scriptedSeat } from './scripted-seat.ts';
import { GOOD, PROMPT, SCHEMA, seatingFor } from './support.ts';

function withPrograms(settings, ...programs) {
  const { root, seating } = seatingFor(settings);
  for (const program of programs) writeFileSync(join(root, program), '');
  return seating;
}

test('with no seat configured, an installed CLI of another family is chosen', () => {
  const seating = withPrograms({}, 'claude', 'gemini');
  expect(seating.open(undefined).name).toBe('claude-code');
  expect(seating.open(undefined, 'claude').description).toMatch(
    /^Gemini CLI, found on the PATH.*another family than the author$/,
  );
  expect(seating.openSeveral(3, 'claude').map(({ name }) => name)).toEqual(['gemini', 'claude-code']);
});

test('a CLI never stands in for a configured seat, and a usable seat goes first', () => {
  const keyless = { provider: 'openai', model: 'gpt-5', keyEnv: 'NOT_SET' };
  expect(withPrograms({ seats: { keyless } }, 'claude').open(undefined).name).toBe('keyless');
  const seats = { keyless, one: { agent: 'claude-code' }, two: { agent: 'claude-code', model: 'opus' } };
  expect(
    withPrograms({ seats }, 'claude')
      .openSeveral(3)
      .map(({ name }) => name),
  ).toEqual(['one']);
});

test('with no seat at all, the answer is the next step', async () => {
  const seating = withPrograms({});
  expect((await seating.open(undefined).ask(PROMPT, SCHEMA)).failure?.next).toContain('Install Claude Code');
  expect(seating.settingsOf(undefined)).toBeUndefined();
  expect(seating.settingsOf('google/gemini-3-pro')).toMatchObject({ family: 'gemini' });
  for (const name of ['cluade', 'constructor', 'openai/']) expect(() => seating.open(name)).toThrow('There is no seat');
});

test.for([
  ['qwen3:8b', 'qwen'],
  ['anthropic/claude-sonnet-4', 'claude'],
  ['openai/o3', 'gpt'],
  ['DeepSeek-R1-Distill-Llama-8B', 'deepseek'],
  ['ollama/our-own', 'unknown'],
])('%s is of the family %s', ([model, family]) => {
  expect(familyOf({ provider: 'openai-compatible', model })).toBe(family);
});

test.for([
  ['{ provider: antropic, model: m }', '"seats.a.provider" must be one of anthropic,'],
  ['{ provider: openai }', '"seats.a.model" must be given'],
  ['{ provider: openai-compatible, model: m }', '"seats.a.baseUrl" must be given'],
  ['{ provider: openai, model: m, baseUrl: "localhost:11434" }', 'must be a URL such as'],
  ['{ provider: openai, model: m, baseUrl: "http://me:hush@localhost" }', 'no password'],
  ['{ provider: openai, model: m, baseURL: x }', 'Did you mean "baseUrl"?'],
  ['{ provider: openai, model: m, apiKey: sk-hush }', '"seats.a.apiKey" must be taken out'],
  ['{ provider: openai, model: m, keyEnv: sk-hush }', 'never the key itself'],
  ['{ command: ollama run qwen3 }', 'a list of a program and its arguments'],
  ['{ command: [] }', 'a list of a program and its arguments'],
  ['{ agent: claude }', 'must be one of claude-code,'],
  ['{ agent: codex, keyEnv: KEY }', '"seats.a.keyEnv" must be left out of a seat with agent'],
  ['{ model: m }', 'a seat with provider, agent, command or acp'],
  ['{ acp: opencode }', 'such as [opencode, acp]'],
  ['codex', 'a mapping with provider and model'],
  ['{ agent: codex }\nroles: { reviewers: [a, gemini, b] }', 'There is no seat "b"'],
])('the seat %s is refused', ([seat, message]) => {
  const parse = () => parseSettings(`seats:\n  a: ${seat}\n`, 'readback.yaml');
  expect(parse).toThrow(message);
  expect(parse).not.toThrow('hush');
});

test('doctor shows which seats can be used, and calls none', async () => {
  const { settings, requests } = await scriptedSeat(() => GOOD);
  const roles = { witness: 'local', reviewers: ['openai/gpt-5'] };
  const machine = Machine.create({ 'readback.yaml': JSON.stringify({ seats: { local: settings }, roles }) });
  // With no other work the last commit is the change, and its settings are not in force.
  machine.write({ 'work.txt': 'under way' });
  expect(JSON.parse((await machine.run(['doctor', '--format', 'json'])).stdout).seats).toMatchObject([
    { name: 'local', roles: ['witness'], obstacle: null },
    { name: 'openai/gpt-5', family: 'gpt', obstacle: { next: 'Set OPENAI_API_KEY in the environment.' } },
  ]);
  expect((await machine.run(['doctor'])).stdout).toMatch(/openai\/gpt-5 +unusable.*\n +It has no key/);
  expect(requests).toEqual([]);
});
