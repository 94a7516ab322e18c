import { expect, test } from 'vitest';
import { replay } from '../support/transcripts.ts';

const text = (words: string, fields = {}) => ({ type: 'text', text: words, ...fields });
const tool = (name: string, input: object, state: object = {}) => ({
  type: 'tool',
  tool: name,
  state: { status: 'completed', input, ...state },
});
const refusal = { status: 'error', error: 'The user rejected this, with feedback: later' };

const EXPORT = {
  info: { directory: '/work/shop' },
  messages: [
    { info: { role: 'user' }, parts: [text('go'), text('A file was attached.', { synthetic: true })] },
    {
      info: { role: 'assistant' },
      parts: [
        { type: 'reasoning', text: 'Hm.' },
        tool('bash', { command: 'test' }, { output: 'red', metadata: { exit: 1 } }),
        tool('bash', { command: 'serve' }, { metadata: { exit: null } }),
        tool('bash', { command: 'push' }, refusal),
        tool('edit', { filePath: 'a.js' }),
        tool('write', { filePath: 'b.js' }, { status: 'error', error: 'Read it first.' }),
        tool('apply_patch', { patchText: '*** Begin Patch\n*** Delete File: c.js\n*** End Patch' }),
        tool('task', {}, { output: '<task_result>Fine.</task_result>' }),
        { type: 'hologram' },
        text('Done.'),
      ],
    },
    { info: { role: 'assistant', summary: true }, parts: [text('So far the tests passed.')] },
  ],
};

test.each([2, 0])('reads an export indented by %i', async (indent) => {
  const content = JSON.stringify(EXPORT, null, indent);
  const read = await replay(content);
  expect(read).toMatchObject({ agent: 'opencode', cwd: '/work/shop', unknownRecords: 1 });
  expect(read.story).toEqual([
    'turn: go',
    'failed 1: test',
    'unknown: serve',
    'not-run: push',
    'turn: later',
    'changed: /work/shop/a.js',
    'deleted: /work/shop/c.js',
    'unrecorded delegation: Fine.',
    'message: Done.',
  ]);
  expect(content.split('\n')[(read.events.at(-1)?.line ?? 0) - 1]).toContain('Done.');
});
