// @module-tag slow
import { expect, test } from 'vitest';
import { JobLog } from '../../src/services/outputs/job-log.ts';
import { jsonLines } from '../support/transcripts.ts';
import { claudeResult, jobFolder, sh, webhook } from './support.ts';

const OUT = ['job', '--output', 'out.json'];
const DENIED = claudeResult({ permission_denials: [{ tool_name: 'Bash' }] });

test('tasks that always report success are judged on a fresh, non-empty, expected artifact', async () => {
  const folder = jobFolder();
  const rules = async (work) =>
    (await folder.watch([...OUT, '--fields', 'id', ...sh(`${work}; echo completed successfully`)])).rules;
  expect(await rules('true')).toEqual(['block outputs/missing']);
  expect(await rules(': > out.json')).toEqual(['block outputs/empty']);
  expect(await rules(`echo '{"status":"completed"}' > out.json`)).toEqual(['block outputs/field-missing']);
  expect(await rules(`echo '{"id":1}' > out.json`)).toEqual([]);
  expect(await rules('true')).toEqual(['block outputs/stale']);
});

test('denied tools and no output give exit 1 each time, one alert, and one on recovery', {
  tags: 'everyday',
}, async () => {
  const hook = await webhook();
  const folder = jobFolder({ 'readback.yaml': hook.settings, said: DENIED });
  for (let run = 0; run < 3; run++)
    expect(await folder.watch([...OUT, '--', 'cat', 'said'])).toMatchObject({
      code: 1,
      rules: ['block watch/tools-denied', 'block outputs/missing'],
    });
  expect(hook.got).toEqual([expect.stringMatching(/broke.*denied Bash.*out.json does not exist/s)]);
  for (let run = 0; run < 2; run++) await folder.watch([...OUT, ...sh('echo [1] > out.json')]);
  expect(hook.got.slice(1)).toEqual([expect.stringContaining('recovered')]);
});

test('a model error, an empty reply and a failed delivery are different causes', async () => {
  const hook = await webhook();
  const quota = claudeResult({ is_error: true, result: 'API Error: 429 quota exceeded' });
  const folder = jobFolder({ 'readback.yaml': hook.settings, quota, empty: claudeResult({ result: '' }) });
  hook.status = 403;
  const { code, stderr } = await folder.run(['watch', 'job', '--output', '-', '--', 'cat', 'quota']);
  expect(code).toBe(1);
  expect(stderr).toMatch(/watch\/model-error\n.*quota exceeded\nNot delivered to hook/);
  hook.status = 200;
  const empty = await folder.watch(['job', '--output', '-', '--', 'cat', 'empty']);
  expect(empty).toMatchObject({ rules: ['block watch/empty-reply'], deliveries: [{ isDelivered: true }] });
  expect(hook.got).toEqual([expect.stringContaining('quota exceeded')]);
});

test('an action reported with no call is unverified, and a probe settles it', async () => {
  const folder = jobFolder({ said: claudeResult({ num_turns: 1, result: 'I wrote the row.' }), table: '' });
  const job = ['--', 'cat', 'said'];
  const probed = ['job', '--probe', 'grep -q row table', ...job];
  expect((await folder.watch(['job', ...job])).rules).toEqual(['note watch/no-tool-call', 'warn watch/unverified']);
  expect((await folder.watch(probed)).rules).toEqual(['note watch/no-tool-call', 'block watch/probe-failed']);
  folder.write({ table: 'row' });
  expect((await folder.watch(probed)).rules).toEqual([]);
});

test('a job can declare that silence is valid, which excuses no garbage and no denial', async () => {
  const settings = 'jobs: { job: { mayBeSilent: true, outputs: [out.json] } }';
  const folder = jobFolder({ 'readback.yaml': settings, empty: claudeResult({ result: '' }), denied: DENIED });
  for (const quiet of ['cat empty', 'echo [] > out.json'])
    expect(await folder.watch(['job', ...sh(quiet)])).toMatchObject({ code: 0, rules: [] });
  expect((await folder.watch(['job', ...sh('echo [ > out.json')])).rules).toEqual(['block outputs/malformed']);
  expect((await folder.watch(['job', ...sh('cat denied')])).rules).toEqual(['block watch/tools-denied']);
});

test('the final outcome is judged, and not the first error', async () => {
  const failedCall = {
    type: 'user',
    session_id: 's',
    message: { content: [{ type: 'tool_result', is_error: true, content: 'Exit code 1. Retrying...' }] },
  };
  const folder = jobFolder({ said: jsonLines([failedCall]) + DENIED });
  const result = await folder.watch([...OUT, ...sh('ls absent; cat said; echo [1] > out.json')]);
  expect(result).toMatchObject({ code: 0, verdict: 'pass', rules: ['note watch/tools-denied'] });
});

test.each([
  [
    'Claude Code',
    jsonLines([{ type: 'system', subtype: 'api_retry', session_id: 's' }]) + claudeResult({}),
    1,
    { hasReply: true, error: undefined },
  ],
  [
    'Codex',
    jsonLines([
      { type: 'thread.started', thread_id: 't' },
      { type: 'error', message: 'Reconnecting... 1/5' },
      { type: 'turn.failed', error: { message: 'quota' } },
    ]),
    1,
    { error: 'quota' },
  ],
  [
    'Gemini CLI',
    jsonLines([{ type: 'init', session_id: 's' }, { type: 'tool_use' }, { type: 'result', status: 'success' }]),
    0,
    { hasReply: false, hasToolCalls: true, error: undefined },
  ],
  [
    'Gemini CLI, as one document',
    JSON.stringify({ session_id: 's', error: { type: 'Error', message: 'quota' } }, null, 2),
    0,
    { error: 'quota' },
  ],
])('the events of %s are read', { tags: 'everyday' }, (_, printed, retries, ending) => {
  const log = new JobLog();
  log.add('stdout', Buffer.from(printed));
  log.end();
  expect([log.retries, log.agent.ending]).toMatchObject([retries, ending]);
});

test("a job's own JSON is not taken for an agent's", { tags: 'everyday' }, () => {
  const log = new JobLog();
  const rows = [
    { type: 'result', status: 'error' },
    { type: 'init', session_id: 's' },
    { type: 'error', message: 'Retrying...' },
  ];
  log.add('stdout', Buffer.from(jsonLines(rows)));
  log.end();
  expect([log.retries, log.agent.ending]).toEqual([0, undefined]);
});
