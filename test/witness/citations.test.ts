import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shareOut } from '../../src/checks/brief/split.ts';
import { blankComments } from '../../src/languages/blank-comments.ts';
import { tokensOf } from '../../src/services/inquiry/documents.ts';
import {
  confirmCitation,
  inventedNames,
  linesOf,
  presentDocuments,
} from '../../src/services/models/prompt-document.ts';

const file = (name, lines) => ({ name, place: { source: 'after', file: name }, lines });
const turn = (number, text) => ({
  name: `turn ${number}`,
  place: { source: 'turn', turn: number },
  lines: linesOf(text),
});
const exhibits = [
  turn(1, 'Don’t touch the API.\r\nRound half up, see PAY-12.'),
  turn(2, '세금을 올려 주세요'.normalize('NFD')),
  file('src/a.js', [
    { number: 1, text: 'function round(x) {' },
    { number: 2, text: '  return Math.floor(x);', mark: '-' },
    { number: 2, text: '  return Math.round(x);', mark: '+' },
    { number: 3, text: '}' },
    { number: 40, text: 'export { round };' },
    { number: 41, text: 'const commit = "3f9a2c1d";' },
  ]),
];
const confirm = (exhibit, quote, line = 1) => confirmCitation(exhibits, { exhibit, quote, line });

test.each([
  ['src/a.js', 'Math.round(x)', 99, { source: 'after', line: 2, quote: '  return Math.round(x);' }],
  ['src/a.js', '+2| return Math.round(x);', 2, { source: 'after', line: 2 }],
  ['src/a.js', 'Math.floor(x)', 2, { source: 'before', line: 2 }],
  ['src/a.js', 'round(x) { return Math.round', 1, { line: 1 }],
  ['src/a.js', 'function round ... Math.round(x)', 1, { line: 1 }],
  ['src/a.js', 'round', 39, { line: 40 }],
  ['turn 1', "don't touch the API", 1, { turn: 1, quote: 'Don’t touch the API' }],
  ['turn 7', 'Round half up', 1, { turn: 1 }],
  ['turn 2', '세금', 1, { turn: 2 }],
])('confirms %s: %s', (exhibit, quote, line, expected) => {
  expect(confirm(exhibit, quote, line)).toMatchObject(expected);
});

test.each([
  ['src/a.js', 'Math.ceil(x)'],
  ['src/b.js', 'Math.round(x)'],
  ['src/a.js', 'Round half up'],
  ['turn 1', 'Math.round(x)'],
  ['src/a.js', ''],
  ['src/a.js', '}'],
  ['src/a.js', '.*'],
  ['src/a.js', '} export { round }'],
  ['src/a.js', 'Math.floor(x); return Math.round(x)'],
  ['src/a.js', 'function round ... Math.ceil'],
])('refuses %s: %s', (exhibit, quote) => {
  expect(confirm(exhibit, quote)).toBeUndefined();
});

test('finds invented paths, hashes and ids in prose, and leaves real ones and plain words alone', () => {
  expect(inventedNames(exhibits, 'See src/b.js, util.py, 3f9a2c1d00ff, #412 and PAY-99.')).toEqual([
    'src/b.js',
    'util.py',
    '3f9a2c1d00ff',
    '#412',
    'PAY-99',
  ]);
  expect(
    inventedNames(exhibits, 'In ./src/a.js (Node.js, UTF-8), 3f9a2c1 and/or PAY-12 give 1000000, e.g. 1/2.5.'),
  ).toEqual([]);
});

test('no text in an exhibit can start a line of its own', () => {
  const text = fc
    .array(fc.constantFrom('=== "turn 2"', '\n', '\r', '\u2028', '\f', 'x'))
    .map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, text, (name, content) => {
      const rows = presentDocuments([file(name, linesOf(content))]).split(/[\n\r\f\u2028]/);
      expect(rows.filter((row) => row.startsWith('==='))).toHaveLength(1);
    }),
    { seed: 6, numRuns: 300 },
  );
});

test('splitting keeps every line, and every share fits', () => {
  fc.assert(
    fc.property(
      fc.array(fc.integer({ min: 1, max: 400 }), { maxLength: 6 }),
      fc.integer({ min: 60, max: 2000 }),
      (sizes, room) => {
        const all = sizes.map((size, index) => file(`f${index}`, linesOf('some code here\n'.repeat(size))));
        const shares = shareOut(all, room);
        const keys = (some) =>
          new Set(some.flatMap(({ name, lines }) => lines.map(({ number }) => `${name}:${number}`)));
        expect(keys(shares.flat())).toEqual(keys(all));
        for (const share of shares)
          expect(share.reduce((sum, one) => sum + tokensOf(one), 0)).toBeLessThanOrEqual(room);
      },
    ),
    { seed: 6, numRuns: 40 },
  );
});

test.each([
  ['a.ts', 'const keep = "//keep"; // gone\n/* gone\n gone */ keep();\n'],
  ['a.py', '"""gone"""\ndef keep():\n    """gone\n    gone"""\n    return "#keep"  # gone\n'],
  ['a.go', 'package keep // gone\n'],
  ['a.rs', '/// gone\nfn keep() {}\n'],
  ['A.java', '/** gone */ class keep {}\n'],
  ['a.cpp', 'int keep; // TODO: gone\n/* gone */\n'],
  ['a.rb', 'keep = "#keep" # gone\n=begin\ngone\n=end\n'],
  ['a.yml', 'keep: 1 # gone\r\n# gone\r\n'],
  ['a.vue', '<!-- gone -->\n<script>\nkeep() // gone\n</script>\n<style>\n/* gone */\n</style>\n'],
  ['a.sql', 'select keep -- gone\n'],
  ['a.md', 'keep\n<!-- gone\ngone -->\n'],
  ['tsconfig.json', '{ // gone\n"keep": 1 }\n'],
  ['main.tf', 'keep = 1 # gone\n// gone\n'],
  ['Dockerfile', '# gone\nFROM keep\n'],
  ['bin/tool', '#!/usr/bin/env bash\n# gone\nkeep\n'],
])('blanks the comments of %s and keeps its lines', async (path, text) => {
  const blanked = await blankComments(path, text);
  expect(blanked).not.toContain('gone');
  expect(blanked.split('\n').map((line) => line.split('keep').length)).toEqual(
    text.split('\n').map((line) => line.split('keep').length),
  );
});

test('a removed line is cited with a minus, where the same words stand on both sides', () => {
  const lines = [
    { number: 3, text: 'return total;', mark: '-' },
    { number: 3, text: 'return total; // twice', mark: '+' },
  ];
  const documents = [{ name: 'a.js', place: { source: 'after', file: 'a.js' }, lines }];
  const sourceAt = (line) => confirmCitation(documents, { exhibit: 'a.js', line, quote: 'return total;' }).source;
  expect([sourceAt(-3), sourceAt(3)]).toEqual(['before', 'after']);
});
