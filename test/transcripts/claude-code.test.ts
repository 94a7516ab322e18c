import { expect, test } from 'vitest';
import { claude, claudeTranscript, raw, replay, secondsIn } from '../support/transcripts.ts';

const { user, call, result, assistant } = claude;
const read = (records: object[], others?: Record<string, string>) => replay(claudeTranscript(raw(...records)), others);
const bash = (id: string, command: string) => call(id, 'Bash', { command });
const say = (text: string) => assistant({ type: 'text', text });
const queued = (prompt: string, kind = 'human') => ({
  type: 'attachment',
  attachment: { type: 'queued_command', prompt, origin: { kind } },
});
const queue = (operation: string, content?: string) => ({ type: 'queue-operation', operation, content });
const notice = (id: string, rest: string) => `<task-notification><task-id>${id}</task-id>${rest}</task-notification>`;

test('takes only what the person typed for a turn', async () => {
  const { story } = await read([
    user('y'),
    user([{ text: '<system-reminder>Be brief.</system-reminder>' }, { text: '<b>bold</b> is wrong' }]),
    user('The skill says so.', { isMeta: true }),
    user('Earlier, things happened.', { isCompactSummary: true }),
    user('Wake up.', { origin: { kind: 'scheduled' } }),
    user('Stop hook feedback:\nTry again.'),
    user('[Request interrupted by user]'),
    user('<command-name>/clear</command-name><command-args></command-args>'),
    user('<local-command-stdout>Cleared</local-command-stdout>'),
    user(
      '<command-message>fix</command-message><command-name>/fix</command-name><command-args>the cart</command-args>',
    ),
    queued('and the tax'),
    queued('A job ended.', 'task-notification'),
    bash('a', 'git push'),
    result('a', "The user doesn't want to go on. Instead, the user said:\nnot yet", true),
  ]);
  expect(story).toEqual([
    'turn: y',
    'turn: <b>bold</b> is wrong',
    'turn: /fix the cart',
    'turn: and the tax',
    'not-run: git push',
    'turn: not yet',
  ]);
});

test('takes a prompt from the queue once, whether or not it has a record of its own', async () => {
  const { story } = await read([
    ...[queue('enqueue', 'one'), queue('dequeue'), user('one')],
    ...[queue('enqueue', 'two'), queue('remove'), say('Noted.')],
    ...[queue('enqueue', 'three'), queue('remove'), queued('three')],
    ...[queue('enqueue', 'withdrawn'), queue('popAll')],
  ]);
  expect(story).toEqual(['turn: one', 'turn: two', 'message: Noted.', 'turn: three']);
});

test('leaves out reasoning, synthetic messages, repeats and bookkeeping', async () => {
  const once = { ...say('Once.'), uuid: 'same' };
  const synthetic = { type: 'assistant', message: { model: '<synthetic>', content: 'No answer.' } };
  const others = [assistant({ type: 'thinking', thinking: 'Hm.' }), synthetic, { type: 'last-prompt' }];
  expect(await read([once, ...others, once])).toMatchObject({ story: ['message: Once.'], unknownRecords: 0 });
});

test('marks what a fork copied', async () => {
  const { events } = await read([{ ...say('Old.'), sessionId: 'new', requestSessionId: 'old' }, say('New.')]);
  expect(events.map((event) => event.isInherited)).toEqual([true, undefined]);
});

test('pairs parallel calls by id, and follows the shell into another folder', async () => {
  const { events } = await read([
    ...[bash('a', 'lint'), bash('b', 'cd api'), bash('c', 'test')],
    result('b', '', false, { cwd: '/work/shop/api' }),
    result('c', 'Exit code 1\nred', true, { cwd: '/work/shop/api' }),
  ]);
  expect(events).toMatchObject([
    { command: 'cd api', outcome: 'succeeded', cwd: '/work/shop' },
    { command: 'test', outcome: 'failed', output: 'red', cwd: '/work/shop/api' },
    { command: 'lint', outcome: 'unknown' },
  ]);
});

test.each([
  ['succeeded', 'Exit code 1 is what it printed', false, {}],
  ['failed 1', '', false, { toolUseResult: { returnCodeInterpretation: 'Nothing matched' } }],
  ['unknown', '', false, { toolUseResult: { interrupted: true } }],
  ['unknown', 'Exit code 143\nCommand timed out after 2m', true, {}],
  ['not-run', 'No.', true, { toolDenialKind: 'permission-rule' }],
  ['unknown', 'No.', true, { toolDenialKind: 'user-rejected', toolCallEnded: 'stopped_during_run' }],
  ['failed', 'two tests broke', true, {}],
])('reads %s from %j', async (outcome, text, isError, fields) => {
  expect((await read([bash('a', 'x'), result('a', text, isError, fields)])).story).toEqual([`${outcome}: x`]);
});

test('reports a background command again when it ends', async () => {
  const started = (id: string) => [bash(id, id), result(id, '', false, { toolUseResult: { backgroundTaskId: id } })];
  const { story, events } = await read([
    ...['a', 'b', 'c'].flatMap(started),
    user(notice('a', '<status>failed</status><summary>"exit code 0" ended with exit code 4</summary>')),
    call('poll', 'TaskOutput', { task_id: 'b' }),
    result('poll', '<status>completed</status><exit_code>0</exit_code><output>fine</output>'),
    queued(notice('b', '<status>completed</status><summary>Ended (exit code 0)</summary>'), 'task-notification'),
    call('stop', 'TaskStop', { task_id: 'c' }),
    result('stop', 'Stopped.'),
  ]);
  expect(story).toEqual(['running: a', 'running: b', 'running: c', 'failed 4: a', 'succeeded: b', 'unknown: c']);
  expect(events[4]).toMatchObject({ output: 'fine', startedAt: 3, line: 9 });
});

test('reads large output from its side file, and says when that is gone', async () => {
  const text =
    '<persisted-output>\nAll of it was saved to: /old/home/big.txt\n\nPreview (2KB):\nstart</persisted-output>';
  const records = [bash('a', 'test'), result('a', text)];
  const kept = await read(records, { 'main/tool-results/big.txt': `start${'.'.repeat(90_000)}3 failed` });
  expect(kept.events).toMatchObject([{ output: expect.stringMatching(/^start.*3 failed$/s) }]);
  expect((await read(records)).events).toMatchObject([{ output: 'start', isEndMissing: true }]);
});

test('reports an edit only if it was carried out', async () => {
  const edit = (id: string) => call(id, 'Edit', { file_path: `/${id}` });
  const { story } = await read([
    ...[edit('a'), result('a', 'No match.', true), edit('b'), result('b', 'Done.'), edit('c')],
    ...[call('d', 'mcp__files__move', {}), result('d', ''), call('e', 'Read', {}), result('e', '')],
  ]);
  expect(story).toEqual(['changed: /b', 'tool: mcp__files__move']);
});

test('weaves in a background subagent by time', async () => {
  const at = (seconds: number, record: object) => ({ ...record, isSidechain: true, timestamp: secondsIn(seconds) });
  const own = raw(
    at(0.5, user('Check it.')),
    at(1.5, say('Starting.')),
    at(2.5, bash('x', 'test')),
    at(2.6, result('x', '')),
  );
  const { story, events } = await read(
    [
      call('a', 'Agent', {}),
      result('a', '', false, { toolUseResult: { isAsync: true, agentId: 'k1' } }),
      say('Waiting.'),
      user(notice('k1', '<status>completed</status><result>Fine.</result>')),
    ],
    { 'main/subagents/agent-k1.jsonl': claudeTranscript(own) },
  );
  expect(story).toEqual([
    'recorded delegation: no report',
    '> message: Starting.',
    'message: Waiting.',
    '> succeeded: test',
    'recorded delegation: Fine.',
  ]);
  expect(events[3]).toMatchObject({ subagent: 'k1', line: 1 });
});

test('reads a subagent from nested records or from its file, never both', async () => {
  const nested = (message: object) => ({
    type: 'progress',
    parentToolUseID: 'a',
    data: { type: 'agent_progress', agentId: 'k1', message },
  });
  const records = [call('a', 'Task', {}), nested(bash('x', 'test')), nested(result('x', '')), result('a', 'Fine.')];
  const story = ['> succeeded: test', 'recorded delegation: Fine.'];
  expect((await read(records)).story).toEqual(story);
  expect((await read(records, { 'agent-k1.jsonl': claudeTranscript([{ run: 'test' }]) })).story).toEqual(story);
  expect((await read([call('a', 'Task', {}), result('a', 'Fine.')])).story).toEqual(['unrecorded delegation: Fine.']);
});

test('finds the file of a subagent that has not returned', async () => {
  const { story } = await read([call('a', 'Agent', {})], {
    'main/subagents/agent-k1.meta.json': '{"toolUseId":"a"}',
    'main/subagents/agent-k1.jsonl': claudeTranscript([{ write: '/new.js' }]),
  });
  expect(story).toEqual(['> written: /new.js', 'recorded delegation: no report']);
});
