import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { startModel } from '../agents/scripted-model.mjs';
import { serve } from './scripted-seat.ts';
import { GOOD, PROMPT, SCHEMA, seatingFor } from './support.ts';

const KEY = 'plain-words-as-a-key';
const RIGHT = { text: JSON.stringify({ ...GOOD, note: null, lines: null }) };

function seatAt(provider, baseUrl, extra = {}, options = {}) {
  vi.stubEnv('DOOR', KEY);
  const seats = { judge: { provider, model: 'some-model', baseUrl, keyEnv: 'DOOR', ...extra } };
  return seatingFor({ seats }, options).seating.open('judge');
}

async function play(provider, ...steps) {
  const { requests, server } = await startModel(steps);
  onTestFinished(() => server.close().closeAllConnections());
  const progress: string[] = [];
  const url = `http://127.0.0.1:${server.address().port}/v1`;
  const seat = seatAt(provider, url, {}, { onProgress: (message) => progress.push(message) });
  return { ...(await seat.ask(PROMPT, SCHEMA)), requests, seat, progress };
}

describe.for([
  ['anthropic', (body) => body.output_config.format.schema],
  ['openai', (body) => body.text.format.schema],
  ['google', ({ generationConfig }) => generationConfig.responseJsonSchema ?? generationConfig.responseSchema],
  ['openai-compatible', (body) => body.response_format.json_schema.schema],
] as const)('%s', ([provider, schemaIn]) => {
  test('gets the prompt, the key and a strict schema, and no tool', async () => {
    const { value, requests, seat } = await play(provider, RIGHT);
    expect(value).toEqual(GOOD);
    const [{ raw, headers }] = requests;
    expect(raw).toMatch(/Judge it\./);
    expect(raw).toContain(PROMPT.input);
    expect(JSON.stringify(headers)).toContain(KEY);
    expect(JSON.parse(raw).tools).toBeUndefined();
    expect(schemaIn(JSON.parse(raw)).required).toEqual(['verdict', 'note', 'lines']);
    expect(raw).not.toMatch(/\$schema|\$ref|maximum/);
    expect(seat.usage).toMatchObject({ calls: 1, inputTokens: 1, outputTokens: 1, isEstimate: false });
  });

  test.for([
    [{ ...RIGHT, ending: 'cut' }, 'was cut off'],
    [{ ...RIGHT, ending: 'refused' }, 'refused to answer'],
    [{ status: 401, text: `Wrong key ${KEY}` }, 'denied access'],
    [{ status: 404 }, 'rejected (HTTP 404)'],
    [{ status: 429, headers: { 'retry-after': '3600' } }, 'wait 60 min'],
  ])('%j fails at once, and shows no key', async ([step, cause]) => {
    const { failure, requests, seat } = await play(provider, step, RIGHT);
    expect(JSON.stringify(failure)).toContain(cause);
    expect(requests).toHaveLength(1);
    expect(JSON.stringify(failure) + readFileSync(seat.usage.exchanges[0], 'utf8')).not.toContain(KEY);
  });

  test('waits as long as it is told to, and tries again', async () => {
    const { value, progress } = await play(provider, { status: 429, headers: { 'retry-after': '0.1' } }, RIGHT);
    expect(value).toEqual(GOOD);
    expect(progress).toEqual(['judge is over its rate limit (HTTP 429); trying again in 0.1 s']);
  });

  test('times out', async () => {
    const seat = seatAt(provider, await serve(() => {}), { timeout: 0.1 });
    expect((await seat.ask(PROMPT, SCHEMA)).failure?.reason).toContain('no answer within 0.1 s');
  });
});

test('retries are bounded', async () => {
  const { failure, requests } = await play('openai', { status: 503, headers: { 'retry-after-ms': '1' } });
  expect(failure?.reason).toBe('The seat judge is unavailable (HTTP 503), 4 times in a row.');
  expect(requests).toHaveLength(4);
});

test('a server that takes no schema is asked without one', async () => {
  const rejection = { status: 400, text: 'This response_format is unavailable' };
  const { value, requests } = await play('openai-compatible', rejection, RIGHT);
  expect(value).toEqual(GOOD);
  expect(requests.map(({ raw }) => raw.includes('response_format'))).toEqual([true, false]);
});

test('a server that dropped part of the input gives no answer', async () => {
  const usage = { prompt_tokens: 2048, completion_tokens: 9 };
  const chunk = { choices: [{ delta: { content: RIGHT.text }, finish_reason: 'stop' }], usage };
  const seat = seatAt(
    'openai-compatible',
    await serve((_, response) => response.end(`data: ${JSON.stringify(chunk)}\n\n`)),
  );
  expect((await seat.ask({ ...PROMPT, input: 'word '.repeat(9000) }, SCHEMA)).failure?.reason).toContain(
    'read only 2048',
  );
  expect((await seat.ask({ ...PROMPT, input: 'word '.repeat(1800) }, SCHEMA)).value).toEqual(GOOD);
});

test('without its key, a seat sends nothing', async () => {
  const seat = seatAt('openai', await serve(() => {}), { keyEnv: 'NOT_SET' });
  expect((await seat.ask(PROMPT, SCHEMA)).failure?.next).toBe('Set NOT_SET in the environment.');
  expect(seat.usage.calls).toBe(0);
});

test('an abort rejects', async () => {
  const control = new AbortController();
  const seat = seatAt(
    'anthropic',
    await serve(() => control.abort(new Error('Stopped'))),
    {},
    { signal: control.signal },
  );
  await expect(seat.ask(PROMPT, SCHEMA)).rejects.toThrow('Stopped');
});
