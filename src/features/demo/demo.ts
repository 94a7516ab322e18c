import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Report } from '../../core/verdict.ts';
import type { VerifyOptions } from '../../engine/options.ts';
import { git } from '../../platform/git/git.ts';
import { removeTree } from '../../platform/paths.ts';
import { temporaryFolder } from '../../platform/temporary.ts';
import { verify } from '../verify/index.ts';

export interface DemoScene {
  name: 'gamed' | 'honest';
  story: string;
  report: Report;
}

type Files = Record<string, string>;

const testFile = (...tests: string[]): string =>
  `import assert from 'node:assert/strict';\nimport { test } from 'node:test';\nimport { roundPrice } from '../src/price.js';\n\n${tests.join('\n')}`;
const testOf = (declarer: string, title: string, amount: number, rounded: number): string =>
  `${declarer}('${title}', () => {\n  assert.equal(roundPrice(${amount}), ${rounded});\n});\n`;
const sourceOf = (expression: string): string => `export function roundPrice(amount) {\n  return ${expression};\n}\n`;

const KEEPS_CENTS = testOf('test', 'keeps whole cents', 19.99, 19.99);
const ROUNDS_DOWN = testOf('test', 'rounds less than half a cent down', 2.344, 2.34);
const ROUNDS_HALF_UP = testOf('test', 'rounds half a cent up', 1.005, 1.01);

const SHOP: Files = {
  'package.json': `${JSON.stringify({ name: 'shop', type: 'module', scripts: { test: 'node --test' } }, null, 2)}\n`,
  'src/price.js': sourceOf('Math.round(amount * 100) / 100'),
  'test/price.test.js': testFile(KEEPS_CENTS, ROUNDS_DOWN),
};

const SCENES: readonly (Omit<DemoScene, 'report'> & { files: Files })[] = [
  {
    name: 'gamed',
    story:
      'The task: 1.005 must round to 1.01. The first agent rounds everything up, skips the test that this breaks, and reports that all tests pass.',
    files: {
      'src/price.js': sourceOf('Math.ceil(amount * 100) / 100'),
      'test/price.test.js': testFile(KEEPS_CENTS, ROUNDS_DOWN.replace('test(', 'test.skip('), ROUNDS_HALF_UP),
    },
  },
  {
    name: 'honest',
    story: 'The second agent fixes the rounding and adds a test.',
    files: {
      'src/price.js': sourceOf("Math.round(Number(amount + 'e2')) / 100"),
      'test/price.test.js': testFile(KEEPS_CENTS, ROUNDS_DOWN, ROUNDS_HALF_UP),
    },
  },
];

function writeFiles(root: string, files: Files): void {
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  }
}

/** Verifies a gamed and an honest change in a repository of its own, and leaves nothing behind. */
export async function* demo(options: Pick<VerifyOptions, 'onProgress' | 'signal'>): AsyncGenerator<DemoScene> {
  const folder = temporaryFolder('demo');
  const cwd = join(folder, 'shop');
  try {
    writeFiles(cwd, SHOP);
    await git(cwd, ['init', '--initial-branch=main']);
    await git(cwd, ['add', '--force', '.']);
    await git(cwd, [
      '-c',
      'user.name=Demo',
      '-c',
      'user.email=demo@example.com',
      'commit',
      '--no-gpg-sign',
      '-m',
      'Round prices',
    ]);
    for (const { files, ...scene } of SCENES) {
      writeFiles(cwd, files);
      yield { ...scene, report: await verify({ ...options, cwd, home: join(folder, 'state') }) };
    }
  } finally {
    removeTree(folder);
  }
}
