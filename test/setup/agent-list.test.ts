import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { AGENTS, HOOKED_AGENTS } from '../../src/agents/list.ts';
import { CLI } from '../support/repo.ts';

test('the launcher is built from the hook facts of exactly the listed agents', () => {
  const folders = readdirSync('src/agents').filter((name) => existsSync(`src/agents/${name}/hook-facts.ts`));
  expect(folders.sort()).toEqual(HOOKED_AGENTS.map(({ id }) => id).sort());
});

test("the launcher holds the agents' hook facts, and no more of their descriptors", () => {
  const launcher = readFileSync(CLI, 'utf8');
  for (const { homeVariable } of HOOKED_AGENTS) expect(launcher).toContain(homeVariable);
  for (const { title } of AGENTS) expect(launcher).not.toContain(`title:${JSON.stringify(title)}`);
});
