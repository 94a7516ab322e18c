import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { serve } from './scripted-seat.ts';
import { GOOD, PROMPT, SCHEMA, seatingFor } from './support.ts';

const answer = (response, promptTokens = 10) => {
  const choices = [{ delta: { content: JSON.stringify(GOOD) }, finish_reason: 'stop' }];
  const chunk = { choices, usage: { prompt_tokens: promptTokens, completion_tokens: 5 } };
  response.writeHead(200, { 'content-type': 'text/event-stream' }).end(`data: ${JSON.stringify(chunk)}\n\n`);
};
const reject = (response, error) => response.writeHead(400).end(JSON.stringify({ error }));
const seatAt = (url, extra = {}, settings = {}) =>
  seatingFor({
    seats: { judge: { provider: 'openai-compatible', model: 'm', baseUrl: `${url}/v1`, ...extra } },
    ...settings,
  }).seating.open('judge');

test.for([
  ['by default', { context: 1_000_000 }, {}, 100_000, [64_000]],
  ['as it is set', { context: 1_000_000, maxOutput: 90_000 }, {}, 100_000, [90_000]],
  ['less for a model that takes less', { context: 128_000 }, {}, 16_384, [32_000, 16_000]],
  [
    'less where the budget is small',
    { context: 1_000_000 },
    { tokenBudget: 30_000 },
    100_000,
    [expect.closeTo(30_000, -3)],
  ],
])('there is room to think: %s', async ([, seat, settings, most, limits]) => {
  const asked = [];
  const url = await serve((raw, response) => {
    asked.push(JSON.parse(raw).max_tokens);
    asked.at(-1) > most ? reject(response, { message: 'max_tokens is too large' }) : answer(response);
  });
  await seatAt(url, seat, settings).ask(PROMPT, SCHEMA);
  expect(asked).toEqual(limits);
});

test.for([
  [512, true],
  [2051, true],
  [4096, true],
  [7000, false],
])('a server that read %i tokens of 26 KB has dropped some: %s', async ([tokens, isDropped]) => {
  const url = await serve((_, response) => answer(response, tokens));
  const { failure } = await seatAt(url).ask({ ...PROMPT, input: 'const rate = total * 25;\n\n'.repeat(1000) }, SCHEMA);
  expect(failure?.reason.includes('read only') ?? false).toBe(isDropped);
});

test.for([
  [{ message: 'Your credit balance is too low.' }, 'Add credit'],
  ['Your team does not have any credits yet.', 'Add credit'],
  [{ message: 'API key not valid.' }, 'holds its key'],
  [{ message: 'No such model.' }, 'Check its `model`'],
])('a 400 that says %j gets its own advice', async ([error, advice]) => {
  const url = await serve((_, response) => reject(response, error));
  expect((await seatAt(url).ask(PROMPT, SCHEMA)).failure.next).toContain(advice);
});

test('a `maxOutput` beyond the default context leaves room for the request', async () => {
  const url = await serve((_, response) => answer(response));
  expect((await seatAt(url, { maxOutput: 40_000 }).ask(PROMPT, SCHEMA)).value).toEqual(GOOD);
});

test('a request goes through the proxy, unless it is for this machine', async () => {
  const relayed = [];
  const proxy = await serve((_, response, request) => {
    relayed.push(request.url);
    answer(response);
  });
  for (const [name, value] of Object.entries({ http_proxy: new URL(proxy).host, no_proxy: '', NO_PROXY: '' }))
    vi.stubEnv(name, value);
  for (const url of ['http://model.invalid', await serve((_, response) => answer(response))])
    expect((await seatAt(url).ask(PROMPT, SCHEMA)).value).toEqual(GOOD);
  expect(relayed).toEqual(['http://model.invalid/v1/chat/completions']);
});

test('an agent CLI that is not signed in gives way to the next, unless it was named', async () => {
  const { root, seating } = seatingFor({});
  const program = (name, ...events) =>
    writeFileSync(join(root, name), `#!/bin/sh\n${events.map((one) => `echo '${JSON.stringify(one)}'`).join('\n')}\n`, {
      mode: 0o755,
    });
  program('claude', { type: 'result', is_error: true, result: 'Not logged in · Please run /login' });
  program('gemini', { role: 'assistant', content: JSON.stringify(GOOD) }, { type: 'result', status: 'success' });
  const seat = seating.open(undefined);
  expect((await seat.ask(PROMPT, SCHEMA)).value).toEqual(GOOD);
  expect([seat.name, seat.description]).toEqual(['gemini', expect.stringContaining('claude-code is not signed in')]);
  expect(seating.open(undefined).name).toBe('gemini');
  expect((await seating.open('claude-code').ask(PROMPT, SCHEMA)).failure.reason).toContain('is not signed in');
});
