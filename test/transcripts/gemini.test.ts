import { expect, test } from 'vitest';
import { gemini, geminiTranscript, raw, replay, secondsIn } from '../support/transcripts.ts';

const read = (...records: object[]) => replay(geminiTranscript(raw(...records)));
const user = (id: string, text: string, fields = {}) => ({ id, type: 'user', content: [{ text }], ...fields });
const shell = (output: string, fields = {}) => gemini.call('a', 'run_shell_command', { command: 'x' }, output, fields);

test('takes the last copy of a message, and its calls once', async () => {
  const ended = { ...shell('Output: ok'), content: 'Trying it.' };
  const { story, events } = await read(
    { id: 'a', type: 'gemini', content: 'Try' },
    { $set: { lastUpdated: 'now' } },
    { ...shell('', { status: 'scheduled' }), content: 'Trying it.' },
    ended,
    { id: 'b', type: 'info', content: 'An update is out.' },
    ended,
  );
  expect(story).toEqual(['message: Trying it.', 'succeeded: x']);
  expect(events[0]?.line).toBe(5);
});

test('takes only what the person typed for a turn', async () => {
  const shown = { displayContent: [{ text: 'see @a.js' }] };
  const { story } = await read(
    user('a', '<session_context>Linux</session_context>'),
    user('b', '<hook_context>Be kind.</hook_context>\nsee @a.js\n--- Content from referenced files ---\ncode'),
    user('c', '[Readback] Not so.', shown),
    { id: 'd', type: 'warning', content: 'Agent execution blocked: Another hook objects.' },
    user('e', 'Another hook objects.', shown),
    user('f', 'A long template', { displayContent: '/review cart' }),
    { id: 'g', type: 'user', content: [{ functionResponse: {} }, { text: 'File content' }] },
  );
  expect(story).toEqual(['turn: see @a.js', 'turn: /review cart']);
});

test('drops what a compression copies', async () => {
  const timestamp = secondsIn(5);
  const { story } = await read(
    user('a', 'first'),
    user('b', '<state_snapshot>So far.</state_snapshot>', { timestamp }),
    { id: 'c', type: 'gemini', content: [{ text: 'Understood.' }], timestamp },
    user('d', 'first', { timestamp }),
    { $patch: { removeIds: ['a'] } },
    user('e', 'second', { timestamp }),
  );
  expect(story).toEqual(['turn: first', 'turn: second']);
});

test.each([
  [
    'failed 128',
    '<untrusted_context>\nOutput: no\nExit Code: 128\nProcess Group PGID: 1\n</untrusted_context>',
    'success',
  ],
  ['succeeded', 'Output: Exit Code: 1\nExit Code: 2\nmore\nProcess Group PGID: 1', 'success'],
  ['succeeded', 'Command: x\nOutput: ok\nError: (none)\nExit Code: 0\nSignal: (none)', 'success'],
  ['unknown', 'Output: half\nSignal: 9\nProcess Group PGID: 1', 'success'],
  ['unknown', 'Command was automatically cancelled.\nOutput: half', 'success'],
  ['not-run', 'Blocked.', 'error'],
  ['unknown', '', 'cancelled'],
  ['unknown', '', 'executing'],
])('reads %s from %j', async (outcome, output, status) => {
  expect((await read(shell(output, { status }))).story).toEqual([`${outcome}: x`]);
});

test('follows a background command', async () => {
  const { events } = await read(
    shell('Command moved to background (PID: 41).'),
    gemini.call('b', 'read_background_output', { pid: 41 }, 'Log:\nred'),
    gemini.call('c', 'list_background_processes', {}, '- [PID 41] EXITED: `x` (Exit Code: 2)'),
  );
  expect(events).toMatchObject([{ outcome: 'running' }, { outcome: 'failed', output: 'red', startedAt: 2 }]);
});

test("reads a subagent's file, and the working folder from beside the transcript", async () => {
  const steps = raw(gemini.call('a', 'invoke_agent', {}, 'Red.', { agentId: 'kid' }));
  const others = {
    'shop/.project_root': '/work/elsewhere',
    'shop/chats/main/kid.jsonl': geminiTranscript([{ user: 'Check.' }, { run: 'test', exit: 1 }]),
  };
  expect(await replay(geminiTranscript(steps), others, 'shop/chats/session.jsonl')).toMatchObject({
    cwd: '/work/elsewhere',
    story: ['> failed 1: test', 'recorded delegation: Red.'],
  });
});

test('reads one document, with the line of each text', async () => {
  const messages = [user('u', 'go'), shell('Output: ok'), { id: 'z', type: 'gemini', content: 'Done.' }];
  const document = { sessionId: 's', projectHash: 'h', messages };
  const pretty = JSON.stringify(document, null, 2);
  const { story, events } = await replay(`\uFEFF${pretty.replaceAll('\n', '\r\n')}`);
  expect(story).toEqual(['turn: go', 'succeeded: x', 'message: Done.']);
  expect(pretty.split('\n')[(events[2]?.line ?? 0) - 1]).toContain('Done.');
  expect((await replay(JSON.stringify(document))).story).toEqual(story);
});
