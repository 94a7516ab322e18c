import { existsSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { addLessons, rulesIn } from '../../src/features/grill/dossier/constitution.ts';
import { readIdea } from '../../src/features/grill/dossier/idea.ts';
import { tempFolder } from '../support/repo.ts';

const rulesOf = (text) => rulesIn([{ file: 'CONSTITUTION.md', text }]);
const outline = (text) =>
  rulesOf(text).map(
    ({ id, kind, lines }) => `${id.replace(/^R-\w{6}$/, 'R')} ${kind} ${lines.map(({ number }) => number)}`,
  );

function folderWith(files) {
  const root = tempFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, name)), { recursive: true });
    writeFileSync(join(root, name), text);
  }
  return root;
}
const read = (root, name = 'CONSTITUTION.md') => readFileSync(join(root, name), 'utf8');

describe('rules', () => {
  const MIXED = `---
title: Rules
---
<!--
- not a rule
-->
- **C1** Logic stays
  free of the DOM.
  - even in tests
- [C2] No globals.
- S3 buckets are private.

Before a commit:

1. Lint.
2. Run
   \`\`\`sh
   # not a heading
   \`\`\`

| C3 | No network. |

Never again
-----------
* Mock the database.
`;
  test('are found in lists, paragraphs and tables, however the file is saved', () => {
    const expected = [
      'C1 rule 7,8,9',
      'C2 rule 10',
      'R rule 11',
      'R rule 13,15,16,17,18,19',
      'C3 rule 21',
      'R never-again 25',
    ];
    expect(outline(MIXED)).toEqual(expected);
    expect(outline(MIXED.replaceAll('\n', '\r'))).toEqual(expected);
    expect(rulesOf(`\uFEFF${MIXED.replaceAll('\n', '\r\n')}`)).toEqual(rulesOf(MIXED));
  });

  test('of Spec Kit are whole principles, and an unfilled template has none', () => {
    const text =
      '## Core Principles\n\n### I. Small\n\nText.\n\n- More.\n\n### Tested\nAlways.\n\n## Governance\n\nVote.\n\n**Version**: 1.0.0\n';
    expect(outline(text)).toEqual(['Principle I rule 3,5,7', 'R rule 9,10', 'R rule 14']);
    expect(
      outline('## Core Principles\n### [PRINCIPLE_1_NAME]\n<!-- Example -->\n[PRINCIPLE_1_DESCRIPTION]\n'),
    ).toEqual([]);
  });

  test('keep their ids when they are moved or wrapped, and never share one', () => {
    const ids = (text) => rulesOf(text).map(({ id }) => id);
    expect(ids('1. Be kind.\n2. Be very quick.\n')).toEqual(ids('* Be very\n  quick.\n* Be kind.\n').reverse());
    expect(ids('- C1: Be kind.\n- C1: Be quick.\n')).toEqual(['C1', expect.stringMatching(/^C1-\w{6}$/)]);
  });
});

describe('lessons', () => {
  test('start a constitution, take fresh ids, and are added once', () => {
    const root = folderWith({ 'AGENTS.md': '- NA-4: Old.\n' });
    expect(addLessons(root, [' '])).toEqual({ file: 'CONSTITUTION.md', ids: [] });
    expect(existsSync(join(root, 'CONSTITUTION.md'))).toBe(false);
    expect(addLessons(root, ['No floats.', 'No floats.']).ids).toEqual(['NA-5']);
    expect(addLessons(root, ['no  floats', 'No globals.']).ids).toEqual(['NA-5', 'NA-6']);
    expect(read(root)).toBe('# Constitution\n\n## Never again\n\n- NA-5: No floats.\n- NA-6: No globals.\n');
  });

  test('join their list, and the file keeps its line ends and all that it held', () => {
    const [start, end] = [
      '\uFEFF## Never again\r\n\r\n- NA-1: Old\r\n  and long.\r\n',
      '\r\n## Rules\r\n\r\n- C1: Last.',
    ];
    const root = folderWith({ '.readback/constitution.md': start + end });
    expect(addLessons(root, ['New.'])).toEqual({ file: '.readback/constitution.md', ids: ['NA-2'] });
    expect(read(root, '.readback/constitution.md')).toBe(`${start}- NA-2: New.\r\n${end}`);
  });

  test('are one item each, whatever they hold', () => {
    const piece = fc.constantFrom(
      '\n',
      '\r',
      '\u2028',
      '- ',
      '# ',
      '```',
      '`',
      '<!--',
      '-->',
      'C1: ',
      'NA-1: ',
      '\\',
      '|',
      '\0',
      'word',
      ' ',
    );
    const root = tempFolder();
    const property = fc.property(fc.array(piece, { maxLength: 8 }), (pieces) => {
      writeFileSync(join(root, 'CONSTITUTION.md'), '- C1: Be kind.');
      const lesson = `${pieces.join('')} lesson`;
      expect([addLessons(root, [lesson]).ids, addLessons(root, [lesson]).ids]).toEqual([['NA-1'], ['NA-1']]);
      expect(outline(read(root))).toEqual(['C1 rule 1', 'NA-1 never-again 5']);
    });
    fc.assert(property, { seed: 7, numRuns: 150 });
  });

  test('are refused where they would be lost or would harm', () => {
    const open = folderWith({ 'CONSTITUTION.md': '<!-- draft\n' });
    expect(() => addLessons(open, ['New.'])).toThrow('ends inside a comment');
    expect(() => addLessons(open, ['word '.repeat(200)])).toThrow('longer than 900');
    expect(() => addLessons(folderWith({ 'CONSTITUTION.md': Buffer.from([0xe9]) }), ['New.'])).toThrow('not UTF-8');
    const [linked, other] = [tempFolder(), folderWith({ 'CONSTITUTION.md': '- Theirs.\n' })];
    symlinkSync(join(other, 'CONSTITUTION.md'), join(linked, 'CONSTITUTION.md'));
    expect(() => addLessons(linked, ['New.'])).toThrow('link out of the project');
    expect([read(open), read(other)]).toEqual(['<!-- draft\n', '- Theirs.\n']);
  });
});

describe('an idea', () => {
  test.each([
    'add a leaderboard',
    'split src/game.js',
    'rewrite README.md',
    '/health should say ok',
    '添加导入/导出功能',
    'long '.repeat(2000).trim(),
  ])('is its own words (%#)', (text) => expect(readIdea(text, tempFolder())).toEqual({ text }));

  test('is a file, or the documents of a folder in reading order', () => {
    const root = folderWith({
      'my plan.md': '\uFEFF# Plan\r\nDo it.\r\n',
      'change/tasks.md': 'T',
      'change/proposal.md': 'P',
      'change/specs/auth/spec.md': 'S',
      'change/checklists/done.md': 'no',
    });
    expect(readIdea('my plan.md', root)).toEqual({ text: '# Plan\nDo it.', source: 'my plan.md' });
    expect(readIdea('change', root).text).toBe(
      '<!-- proposal.md -->\nP\n\n<!-- specs/auth/spec.md -->\nS\n\n<!-- tasks.md -->\nT',
    );
  });

  test('is refused with the cause', () => {
    const root = folderWith({
      'blank.md': '\n',
      'huge.md': 'x'.repeat(300_000),
      '.env': 'A=b',
      'src/a.js': '',
      'wide.md': Buffer.from('Plan', 'utf16le'),
    });
    const causes = {
      ' ': 'blank',
      'blank.md': 'blank',
      'huge.md': '200 KB',
      'plan.md': 'no file or folder',
      'specs/001-x': 'no file or folder',
      '.env': 'credentials',
      src: 'has no spec.md',
      'wide.md': 'not UTF-8',
    };
    for (const [given, cause] of Object.entries(causes)) expect(() => readIdea(given, root)).toThrow(cause);
  });
});
