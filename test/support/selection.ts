import { symlinkSync } from 'node:fs';
import { resolve } from 'node:path';
import { Repo } from './repo.ts';

const RUNNERS = {
  vitest: { command: 'vitest run', head: "import { describe, test } from 'vitest';" },
  jest: { command: 'jest' },
  mocha: { command: 'mocha', head: 'const test = it;' },
  'node:test': { command: 'node --test', head: "const { describe, test } = require('node:test');" },
};
export const JS_RUNNERS = Object.keys(RUNNERS);

/** A test file in which `shop` is the product. Each test is a title and a condition. */
export function suiteFor(runner, tests, prelude = '') {
  const take = (name, from) =>
    runner === 'vitest' ? `import ${name} from '${from}';` : `const ${name} = require('${from}');`;
  return [
    RUNNERS[runner].head ?? '',
    take('assert', 'node:assert'),
    take('fs', 'node:fs'),
    take('processes', 'node:child_process'),
    take(runner === 'vitest' ? '* as shop' : 'shop', '../src/shop.js'),
    prelude,
    "describe('shop', () => {",
    ...Object.entries(tests).map(([title, holds]) => `  test('${title}', () => {\n    assert.ok(${holds});\n  });`),
    '});\n',
  ].join('\n');
}

/** Two functions of one file, each with a test file of its own. */
export function javascriptShop(runner, more = {}, command = RUNNERS[runner].command) {
  const exported = runner === 'vitest' ? 'export' : 'module.exports =';
  const repo = Repo.create({
    'package.json': JSON.stringify({ version: '1.0.0', scripts: { test: command } }),
    '.gitignore': 'node_modules\ndist\n',
    'src/shop.js': `const RATE = 2;\nconst SIZES = ['s', 'm'];\nfunction tax(n) {\n  return n * RATE;\n}\nfunction ship(n) {\n  return n + 5;\n}\nfunction unused() {\n  return 0;\n}\n${exported} { tax, ship, unused, SIZES };\n`,
    'test/tax.test.js': suiteFor(runner, { taxes: 'shop.tax(2) === 4' }),
    'test/ship.test.js': suiteFor(runner, { ships: 'shop.ship(1) === 6', 'ships nothing': 'shop.ship(0) === 5' }),
    ...more,
  });
  if (runner !== 'node:test') symlinkSync(resolve('node_modules'), repo.path('node_modules'));
  return repo;
}

export const pythonShop = (more = {}) =>
  Repo.create({
    'readback.yaml': 'tests: python3 -m pytest\n',
    '.gitignore': '__pycache__\n.pytest_cache\n',
    'shop.py': 'RATE = 2\nSIZES = ["s", "m"]\n\ndef tax(n):\n    return n * RATE\n\ndef ship(n):\n    return n + 5\n',
    'tests/test_shop.py':
      'import shop\n\ndef test_tax():\n    assert shop.tax(2) == 4\n\ndef test_ship():\n    assert shop.ship(1) == 6\n',
    ...more,
  });

/** Leaves a map of the tree as it is, with one harmless file more. */
export async function recorded(repo, file = 'src/new.js') {
  const report = await repo.write({ [file]: '\n' }).verify();
  if (report.verdict !== 'pass') throw new Error(JSON.stringify([report.findings, report.check.tests], null, 2));
  return repo.commit();
}

/** The verdict under `--affected`, and how many tests ran of how many. */
export async function affected(repo, options?) {
  const report = await repo.verify(['--affected'], options);
  return `${report.verdict}, ${/\d+ of \d+/.exec(report.check.tests.summary)?.[0] ?? report.check.tests.summary}`;
}
