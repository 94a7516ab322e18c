import { readdir, readFile } from 'node:fs/promises';
import { join, posix } from 'node:path';

export interface SourceLine {
  file: string;
  line: number;
}

/** Where each test function of a package is declared, which Go's events do not say. */
export async function findGoTests(copy: string, folder: string): Promise<Map<string, SourceLine>> {
  const places = new Map<string, SourceLine>();
  const names = await readdir(join(copy, folder)).catch(() => []);
  for (const name of names.filter((candidate) => candidate.endsWith('_test.go'))) {
    const file = posix.join(folder, name);
    const text = await readFile(join(copy, file), 'utf8').catch(() => '');
    for (const [index, line] of text.split('\n').entries()) {
      const test = line.match(/^func ((?:Test|Example|Fuzz)[^\s(]*)\(/)?.[1];
      if (test) places.set(test, { file, line: index + 1 });
    }
  }
  return places;
}
