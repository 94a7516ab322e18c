import { expect, test } from 'vitest';
import { codex, codexTranscript, jsonLines, raw, replay } from '../support/transcripts.ts';

const { call, customCall, output, message, event, completed } = codex;
const read = (...records: object[]) => replay(codexTranscript(raw(...records)));
const PATCH = '*** Begin Patch\n*** Add File: new.js\n+one\n*** Update File: a.js\n*** Move to: b.js\n*** End Patch';
const PATCHED = ['written: /work/shop/new.js', 'deleted: /work/shop/a.js', 'written: /work/shop/b.js'];

test('says each thing once, a message at the line of its item', async () => {
  const { story, events } = await read(
    message('user', '<environment_context>bash</environment_context>'),
    message('user', 'Rules of the house'),
    message('user', 'ok'),
    event({ type: 'user_message', message: 'ok' }),
    event({ type: 'agent_message', message: 'Done.' }),
    event({ type: 'token_count' }),
    message('assistant', 'Done.'),
    message('user', '<hook_prompt id="1">Again.</hook_prompt>'),
    message('assistant', 'Done.'),
    event({ type: 'agent_message', message: 'Done.' }),
    message('assistant', 'So far the tests passed.'),
    { type: 'compacted', payload: {} },
    event({ type: 'agent_message', message: 'Only shown.' }),
  );
  expect(story).toEqual(['turn: ok', 'message: Done.', 'message: Done.', 'message: Only shown.']);
  expect(events.map(({ line }) => line)).toEqual([5, 8, 10, 14]);
});

test('reads the formats without an envelope', async () => {
  const items = [
    message('user', '<environment_context><cwd>/work/old</cwd></environment_context>'),
    message('user', 'go'),
    call('a', 'shell', { command: ['grep', 'two words'] }),
    output('a', '{"output":"","metadata":{"exit_code":1}}'),
    message('assistant', 'None.'),
  ].map(({ payload }) => payload);
  const story = ['turn: go', "failed 1: grep 'two words'", 'message: None.'];
  const expected = { agent: 'codex', cwd: '/work/old', unknownRecords: 0, story };
  expect(await replay(jsonLines([{ id: 't', instructions: null }, { record_type: 'state' }, ...items]))).toMatchObject(
    expected,
  );
  expect(await replay(JSON.stringify({ session: {}, items }, null, 2))).toMatchObject(expected);
});

test.each([
  ['failed 2', 'Exit code: 2\nWall time: 1 seconds\nOutput:\nred'],
  ['succeeded', 'Process exited with code 0\nOutput:\nProcess exited with code 9'],
  ['not-run', 'failed in sandbox: no'],
  ['not-run', 'Command blocked by PreToolUse hook: no'],
  ['unknown', 'aborted by user'],
  ['unknown', 'Exit code: 124\nOutput:\ncommand timed out after a while'],
])('reads %s from %j', async (outcome, text) => {
  const { story, events } = await read(call('a', 'shell_command', { command: 'x', workdir: 'api' }), output('a', text));
  expect(story).toEqual([`${outcome}: x`]);
  expect(events).toMatchObject([{ cwd: '/work/shop/api' }]);
});

test.each([[[]], [[completed({ type: 'CommandExecution', id: 'a', exit_code: 1, aggregated_output: 'one two' })]]])(
  'takes the status of a polled command from its end, once',
  async (ending) => {
    const { events } = await read(
      call('a', 'exec_command', { cmd: 'test' }),
      output('a', 'Process running with session ID 7\nOutput:\none '),
      call('b', 'write_stdin', { session_id: 7 }),
      output('b', 'write_stdin failed'),
      call('c', 'write_stdin', { session_id: 7 }),
      ...ending,
      output('c', 'Process exited with code 1\nOutput:\ntwo'),
    );
    expect(events).toMatchObject([{ outcome: 'running' }, { outcome: 'failed', output: 'one two', startedAt: 2 }]);
  },
);

test('does not believe what a code-mode script prints', async () => {
  const { story } = await read(
    customCall('a', 'exec', 'await tools.exec_command({cmd: "lint"}); await tools.exec_command({cmd: "test"})'),
    completed({ type: 'CommandExecution', id: 'inner', command: ['sh', '-c', 'lint'], exit_code: 1 }),
    output('a', 'Process exited with code 0\nOutput:\nall good'),
  );
  expect(story).toEqual(['failed 1: lint', 'unknown: test']);
});

test('reports a patch once, and only if it was applied', async () => {
  const applied = output('a', 'Exit code: 0\nOutput:\n');
  const inShell = call('a', 'shell', { command: ['bash', '-lc', `apply_patch <<'END'\n${PATCH}\nEND\n`] });
  const tool = customCall('a', 'apply_patch', PATCH);
  const changed = event({
    type: 'patch_apply_end',
    call_id: 'a',
    success: true,
    changes: { '/x': { type: 'delete' } },
  });
  expect((await read(tool, applied)).story).toEqual(PATCHED);
  expect((await read(inShell, applied)).story).toEqual(PATCHED);
  expect((await read(inShell, output('a', 'It did not fit.'))).story).toEqual([]);
  expect((await read(tool, changed, applied)).story).toEqual(['deleted: /x']);
});

test('follows a fork to its base under another date, up to where it left', async () => {
  const base = codexTranscript([{ run: 'test' }, { say: 'After the fork.' }]);
  const meta = { history_base: { thread_id: 'base', end_ordinal_exclusive: 4 } };
  const fork = codexTranscript([{ say: 'Forked.' }], { meta });
  const name = 'sessions/2026/01/06/rollout-1-fork.jsonl';
  const { events } = await replay(fork, { 'sessions/2026/01/05/rollout-1-base.jsonl': base }, name);
  expect(events).toMatchObject([{ command: 'test', line: 1, isInherited: true }, { text: 'Forked.' }]);
  expect((await replay(fork)).story).toEqual(['message: Forked.']);
  expect((await replay(fork, {}, 'rollout-1-base.jsonl')).story).toEqual(['message: Forked.']);
});

test("reads a subagent's file without the history that it copied", async () => {
  const meta = { source: { subagent: {} }, subagent_history_start_ordinal: 3 };
  const own = codexTranscript([{ say: 'Copied.' }, { user: 'Check.' }, { run: 'test', exit: 1 }], { meta });
  const report = 'Message Type: FINAL_ANSWER\nSender: /top/check\nPayload:\nRed.';
  const parent = raw(
    call('a', 'spawn_agent', {}),
    completed({ type: 'SubAgentActivity', id: 'a', kind: 'started', agent_thread_id: 'kid', agent_path: '/top/check' }),
    codex.item({ type: 'agent_message', author: '/top/check', content: [{ text: report }] }),
  );
  const { story, events } = await replay(codexTranscript(parent), { 'rollout-1-kid.jsonl': own });
  expect(story).toEqual(['recorded delegation: no report', '> failed 1: test', 'recorded delegation: Red.']);
  expect(events[1]).toMatchObject({ line: 2, subagent: '/top/check' });
});

test("takes an older subagent's report from the wait for it", async () => {
  const { story } = await read(
    ...[call('a', 'spawn_agent', {}), output('a', '{"agent_id":"kid"}')],
    ...[call('b', 'wait', {}), output('b', '{"status":{"kid":{"completed":"Fine."}}}')],
  );
  expect(story).toEqual(['unrecorded delegation: no report', 'unrecorded delegation: Fine.']);
});
