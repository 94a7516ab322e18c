import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { fileMatcher } from '../../src/core/globs.ts';
import { findFiles } from '../../src/services/outputs/files.ts';
import { tempFolder } from '../support/repo.ts';

const FILES = [
  '!a.csv',
  'Sales (2030)/[q1] a.csv',
  'out/.cache/d.csv',
  'out/.e.csv',
  'out/2030/03/b.csv',
  'out/a.csv',
  'out/c.json',
];

test.for([
  ['out/*.csv', ['out/a.csv']],
  ['out/*', ['out/a.csv', 'out/c.json']],
  ['out/.*.csv', ['out/.e.csv']],
  ['out/**/*.csv', ['out/2030/03/b.csv', 'out/a.csv']],
  ['out/**', ['out/2030/03/b.csv', 'out/a.csv', 'out/c.json']],
  ['**/b.csv', ['out/2030/03/b.csv']],
  ['out/*.{csv,json}', ['out/a.csv', 'out/c.json']],
  ['Sales (2030)/[q1] *.csv', ['Sales (2030)/[q1] a.csv']],
  ['!*.csv', ['!a.csv']],
  ['none/**/*.csv', []],
])('the output %s names the same files in a change and on the disk', ([pattern, expected]) => {
  const folder = tempFolder();
  for (const file of FILES) {
    mkdirSync(dirname(join(folder, file)), { recursive: true });
    writeFileSync(join(folder, file), '');
  }
  const onDisk = findFiles(folder, pattern).map(({ path }) => path);
  expect([FILES.filter(fileMatcher(pattern)), onDisk.sort()]).toEqual([expected, expected]);
});
