import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { filesUnder } from '../support/repo.ts';

const read = (path) => readFileSync(path, 'utf8');

test('the notices hold the licence of each bundled library, and of no tool', () => {
  const notices = read('dist/THIRD-PARTY-NOTICES.txt');
  for (const name of ['commander', 'yaml', '@modelcontextprotocol/server'])
    expect(notices).toContain(read(`node_modules/${name}/LICENSE`).trim());
  expect(notices).toMatch(/^ajv \(MIT\)/m);
  expect(notices).not.toMatch(/^(vitest|esbuild|typescript) \(/m);
});

test('only `readback mcp` loads the MCP SDK', () => {
  const bundles = filesUnder('dist').filter((file) => /\.c?js$/.test(file));
  expect(bundles.filter((file) => read(file).includes('notifications/roots/list_changed'))).toEqual([
    'dist/libraries/mcp-server.cjs',
  ]);
});

test('each export of the library is documented', () => {
  const names = [...read('src/index.ts').matchAll(/\{ (.+) \}/g)].flatMap(([, list]) => list.split(', '));
  expect(names).toContain('verify');
  expect(names.filter((name) => !read('docs/library.md').includes(`| \`${name}\``))).toEqual([]);
});

test('the manual never fetches Readback by name, since that name is not its own in the registry', () => {
  const byName = /\b(npx|bunx|dlx|(npm|pnpm|yarn|bun) (install|i|add|exec))( -[-\w]+)* readback\b/;
  expect('npm install -g readback').toMatch(byName);
  expect(['README.md', ...filesUnder('docs')].filter((file) => byName.test(read(file)))).toEqual([]);
});
