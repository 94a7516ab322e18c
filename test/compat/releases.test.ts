// @module-tag slow
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { replay } from '../temporal/replay.ts';
import { useLibrary } from './library.mjs';
import { gaps, keysOf } from './shape.mjs';
import { readLines, World } from './world.mjs';

const RELEASES = 'test/compat/releases';
const HOOK_FILES = ['.claude/settings.local.json', '.codex/hooks.json', '.gemini/settings.json'];

describe.skipIf(process.platform !== 'linux').each(readdirSync(RELEASES))('release %s', (release) => {
  const recorded = (name) => readLines(`${RELEASES}/${release}/${name}.jsonl`);
  const [state, steps] = [recorded('state'), recorded('steps')];
  let world: World;
  beforeAll(async () => {
    world = await World.open(process.env.READBACK_TEST_BUILD ?? '.');
  });
  afterAll(() => world?.close());

  test.each([...new Set(steps.map(({ group }) => group))])('%s: the same exit codes, fields and ids', async (name) => {
    world.restore(state);
    for (const { step, code, prints } of steps.filter(({ group }) => group === name)) {
      const result = await world.take(step);
      const label = `${step.args?.join(' ') ?? step.line} in ${step.cwd}\n${result.stderr}`;
      expect.soft(result.code, label).toBe(code);
      if (prints) expect.soft(gaps(prints, JSON.parse(result.stdout || 'null')), label).toEqual([]);
      // A hook's silence is its yes.
      else if (step.input) expect.soft(result.stdout + result.stderr, label).toBe('');
    }
  });

  test('each kind of journal entry is shown whole', async () => {
    world.restore(state);
    const entries = state.filter(({ table, path }) => table === 'entries' && path.includes('/shop-'));
    const byKind = new Map(entries.map(({ row }) => [row[2], row]));
    expect(byKind.size).toBeGreaterThan(0);
    for (const [id, time, kind, key, hash, body] of byKind.values()) {
      const show = (...flags) => world.take({ cwd: 'shop', args: ['log', String(id), ...flags] });
      const [text, json] = await Promise.all([show(), show('--format', 'json')]);
      expect.soft(text, kind).toMatchObject({ code: 0, stderr: '', stdout: expect.stringMatching(/\S/) });
      expect
        .soft(gaps({ id, time, kind, key, hash, body: JSON.parse(body) }, JSON.parse(json.stdout)), kind)
        .toEqual([]);
    }
  });

  test.for([
    ['shop', /\/shop-\w+\/ui\.json$/],
    ['.', /\/machine\/ui\.json$/],
  ])('the browser view in %s takes the old token, and opens every page', async ([cwd, file], { onTestFinished }) => {
    world.restore(state);
    const { token } = JSON.parse(state.find(({ path }) => file.test(path)).text);
    const { child, done } = world.readback(['ui', '--port', '0'], { cwd });
    onTestFinished(() => child.kill() && done);
    const { origin } = new URL(String(await once(child.stdout, 'data')).trim());
    const paths = new Set(['/']);
    for (const path of paths) {
      const response = await fetch(`${origin}${path}?token=${token}`);
      expect(response.status, path).toBe(200);
      for (const [, link] of (await response.text()).matchAll(/href="(\/[^"?#]*)/g)) paths.add(link);
    }
    expect(paths.size).toBeGreaterThan(1);
  });

  test("`init --remove` takes out the release's hook lines", async () => {
    world.restore(state);
    const count = () =>
      world
        .snapshot()
        .filter(({ path, text }) => HOOK_FILES.includes(path.replace('hooked/', '')) && text.includes('# readback'))
        .length;
    expect(count()).toBe(HOOK_FILES.length);
    await world.take({ cwd: 'hooked', args: ['init', '--yes', '--remove'] });
    expect(count()).toBe(0);
  });

  test('every command has its flags, with their values and choices', async () => {
    for (const { command, flags } of recorded('flags'))
      expect.soft(gaps(flags, (await world.help(command)).flags), command.join(' ')).toEqual([]);
  });

  test.each(recorded('keys'))('the $schema schema has every key, type and value', ({ schema, keys }) => {
    const now = keysOf(JSON.parse(readFileSync(`${world.build}/schemas/${schema}.json`, 'utf8')));
    expect(keys.filter((key) => !now.includes(key))).toEqual([]);
  });

  test('a program for its library compiles and prints the same', async () => {
    world.restore(state);
    const [{ program, ...before }] = recorded('library');
    expect(gaps(before, await useLibrary(world, program))).toEqual([]);
  });

  test('its Temporal history replays, and an altered one does not', async () => {
    const events = recorded('history');
    await expect(replay({ events })).resolves.toBeUndefined();
    const other = JSON.parse(JSON.stringify(events).replace('"takeStep"', '"otherStep"'));
    await expect(replay({ events: other })).rejects.toThrow(/[Nn]ondeterminism/);
  });
});
