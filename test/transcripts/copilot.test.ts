import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lastMessage } from '../../src/agents/copilot/transcript/last-message.ts';
import { folderWith, replay } from '../support/transcripts.ts';

const line = (type: string, data: object, fields = {}) =>
  `${JSON.stringify({ type, data, timestamp: new Date(1000).toISOString(), parentId: null, ...fields })}\n`;
const prompt = (content: string, fields = {}) => line('user.message', { content, ...fields });
const said = (content: string, fields = {}) => line('assistant.message', { content }, fields);
const stop = (time: number) =>
  line('hook.start', { hookType: 'agentStop' }, { timestamp: new Date(time).toISOString() });
const call = line('tool.execution_start', { toolCallId: 'a', toolName: 'bash', arguments: { command: 'x' } });
const ended = (data: object) => line('tool.execution_complete', { toolCallId: 'a', ...data });
const printed = (content: string) => ({ success: true, result: { content } });

test('takes only what the person typed for a turn', async () => {
  const { story } = await replay(
    [
      prompt('Fix it'),
      prompt('[Readback] Not so.'),
      prompt('A skill', { source: 'skill-pdf' }),
      prompt('Go on', { isAutopilotContinuation: true }),
      line('session.task_complete', { summary: 'Fixed.' }),
    ].join(''),
  );
  expect(story).toEqual(['turn: Fix it', 'message: Fixed.']);
});

test.for([
  [{ outcome: 'not-run' }, { success: false, error: { message: 'Denied by preToolUse hook', code: 'denied' } }],
  [{ outcome: 'unknown' }, { success: false, error: { message: 'The shell died' } }],
  [{ outcome: 'unknown' }, printed('half')],
  [{ outcome: 'running', output: 'a' }, printed('a\n<command with shellId: 1 is still running after 30 seconds.>')],
  [{ exitCode: 2 }, { ...printed('<shellId: 0 completed with exit code 0>'), shellExecution: { exitCode: 2 } }],
  [
    { outcome: 'succeeded', output: 'ok' },
    printed(
      'ok\n<shellId: 0 completed with exit code 0>\n\nTool "bash" succeeded. Additional guidance from postToolUse hooks:\n1 failed',
    ),
  ],
  [
    { outcome: 'failed', isEndMissing: true },
    printed('Output too large to read at once (1 MB). Saved to: /gone.txt\n1\n<shellId: 0 completed with exit code 1>'),
  ],
])('reads a command as %j', async ([expected, result]) => {
  expect((await replay(call + ended(result))).events).toMatchObject([expected]);
});

test('a command that never ended is unknown', async () => {
  expect((await replay(call)).story).toEqual(['unknown: x']);
});

test("the last message is the main agent's, once the file has come as far as the stop", async () => {
  const file = join(folderWith({ 'events.jsonl': prompt('Fix it') + said('Earlier.') + stop(2000) }), 'events.jsonl');
  const message = lastMessage(file, 3000);
  appendFileSync(file, said('Later.') + said('An aside.', { agentId: 'aide' }) + stop(3000));
  expect(await message).toBe('Later.');
});

test('the last message is unknown if the file never gets there', { tags: ['slow'] }, async () => {
  const file = join(folderWith({ 'events.jsonl': said('Earlier.') }), 'events.jsonl');
  expect(await lastMessage(file, 3000)).toBeUndefined();
});
