import { expect, test } from 'vitest';
import { jsonLines, replay } from '../support/transcripts.ts';

const read = (...messages: object[]) =>
  replay(
    jsonLines([
      { type: 'session', id: 's', cwd: '/work/shop' },
      ...messages.map((message) => ({ type: 'message', message })),
    ]),
  );
const said = (role: string, text: string) => ({ role, content: [{ type: 'text', text }] });
const used = (name: string, input: object, details: object, text = '') => [
  { role: 'assistant', content: [{ type: 'toolCall', id: 'a', name, arguments: input }] },
  { ...said('toolResult', text), toolCallId: 'a', isError: false, details },
];

test('leaves out scheduled prompts, failed turns and the tokens for silence', async () => {
  const { story, agent } = await read(
    said('user', '[cron:7 stock] Count the shelves.'),
    said('user', '[Mon 2026-01-05 09:00 UTC] [System Message] A job ended.'),
    said('user', 'Read HEARTBEAT.md and act.'),
    said('assistant', 'HEARTBEAT_OK'),
    { role: 'assistant', content: [], stopReason: 'error' },
    said(
      'user',
      'System: a job ended\n\nSender (untrusted metadata):\n```json\n{}\n```\n\n[Mon 2026-01-05 09:01 UTC] hi',
    ),
    said('assistant', 'Counted.\nNO_REPLY'),
  );
  expect({ agent, story }).toEqual({ agent: 'openclaw', story: ['turn: hi', 'message: Counted.'] });
});

test('goes by the exit code and not by the error flag', async () => {
  const { story } = await read(
    ...used('exec', { command: 'a' }, { status: 'completed', exitCode: 127 }),
    ...used('exec', { command: 'b' }, {}, 'red\n\n(Command exited with code 2)'),
    ...used('exec', { command: 'c' }, { status: 'approval-pending' }),
    ...used('exec', { command: 'd' }, { status: 'running', sessionId: 'job' }),
    ...used('process', { action: 'poll', sessionId: 'job' }, { status: 'completed', exitCode: 0 }),
    ...used('edit', { path: 'a.js' }, { status: 'error' }),
    ...used('write', { path: 'b.js' }, {}),
  );
  expect(story).toEqual([
    'failed 127: a',
    'failed 2: b',
    'not-run: c',
    'running: d',
    'succeeded: d',
    'written: /work/shop/b.js',
  ]);
});

test("reads a scheduled job's log", async () => {
  const run = { jobId: 'j', action: 'finished', status: 'ok' };
  expect((await replay(jsonLines([run, { ...run, summary: 'Sent.' }]))).story).toEqual(['message: Sent.']);
});
