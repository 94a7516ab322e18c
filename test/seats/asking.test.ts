import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { AnswerFormat } from '../../src/services/models/answer-format.ts';
import { KEPT_EXCHANGES, keepExchange } from '../../src/services/models/exchanges.ts';
import { scriptedSeat } from './scripted-seat.ts';
import { GOOD, PROMPT, SCHEMA, seatingFor } from './support.ts';

test('an exchange is kept exactly as it was sent', async () => {
  const { settings, requests } = await scriptedSeat(() => GOOD);
  const seat = seatingFor({ seats: { judge: settings } }).seating.open(undefined);
  expect(await seat.ask(PROMPT, SCHEMA)).toEqual({ value: GOOD });
  expect(seat.usage).toMatchObject({ calls: 1, isEstimate: false, outputTokens: 5 });
  const kept = readFileSync(seat.usage.exchanges[0], 'utf8');
  expect(kept).toMatch(/^Readback exchange, version 1\n/);
  expect(kept).toContain(`\n${requests[0].instructions}\n\n##### input (10 bytes)\n${PROMPT.input}\n`);
  expect(kept).toContain(JSON.stringify(GOOD));
});

test('a command gets the prompt on stdin and answers on stdout', async () => {
  const script = `console.error('{"verdict":"bad"}');
    process.stdout.write(JSON.stringify({ verdict: 'good', note: require('fs').readFileSync(0, 'utf8') }))`;
  const seat = seatingFor({ seats: { own: { command: [process.execPath, '-e', script] } } }).seating.open('own');
  expect((await seat.ask(PROMPT, SCHEMA)).value?.note).toMatch(/^Judge it\..*JSON Schema.*The wörk\.$/s);
  expect(seat.usage.isEstimate).toBe(true);
});

const good = JSON.stringify(GOOD);

test.for([
  [`\ufeff\`\`\`json\r\n${good}\r\n\`\`\``, undefined],
  [`Look at \`if (a) { b\` and {"x": 1}. So:\n${good}\nAnything else?`, undefined],
  [`<think>Perhaps {"verdict":"bad"}</think>${good}`, undefined],
  ['{"verdict":"good","note":"a } and a \\" {","lines":[{"line":null}]}', undefined],
  [`The code says ${good}, but I say {"verdict":"bad"}`, 'it holds more than one answer'],
  [`${good} is quoted. {"verdict":"bad","lines":[{"line":1}`, 'its JSON is never closed'],
  ['{"verdict":"fine"}', 'verdict must be one of good|bad'],
  ['{"verdict":"good",}', 'it is not valid JSON'],
  ['Looks fine.', 'it holds no JSON object'],
  ['', 'it is empty'],
])('reading %j gives the fault %s', ([text, fault]) => {
  expect(new AnswerFormat(SCHEMA).read(text as string).fault).toBe(fault);
});

test('a wrong answer is repaired once, and only once', async () => {
  const answers = [{ verdict: 'fine' }, GOOD];
  const { settings, requests } = await scriptedSeat(() => answers.shift() ?? 'Well...');
  const seat = seatingFor({ seats: { judge: settings } }).seating.open('judge');
  expect(await seat.ask(PROMPT, SCHEMA)).toEqual({ value: GOOD });
  expect(requests[1].instructions).toContain('verdict must be one of good|bad');
  expect((await seat.ask(PROMPT, SCHEMA)).failure?.reason).toContain('even when asked again');
  expect(seat.usage.exchanges).toHaveLength(4);
});

test('calls in parallel share one budget, and wait for what others give back', async () => {
  const { settings, requests } = await scriptedSeat(() => GOOD, { context: 4000 });
  const { seating } = seatingFor({ seats: { judge: settings }, tokenBudget: 2500 });
  const seats = Array.from({ length: 12 }, () => seating.open('judge'));
  const answers = await Promise.all(seats.map((seat) => seat.ask(PROMPT, SCHEMA)));
  expect(requests.length).toBeGreaterThan(2);
  expect(answers.filter(({ failure }) => failure?.next.includes('tokenBudget'))).toHaveLength(12 - requests.length);
  expect(seats.reduce((sum, { usage }) => sum + usage.inputTokens + usage.outputTokens, 0)).toBeLessThan(2500);
});

test.for([
  [['-e', 'console.error("No model"); process.exit(4)'], { reason: /exited with 4/, output: /No model/ }],
  [['-e', 'setInterval(() => {}, 99)'], { reason: /no answer within/ }, 0.2],
  [['./tools/judge.js'], { reason: /runs tools\/judge.js, which this change edits/ }],
  [['--import=tools/../tools/judge.js'], { reason: /which this change edits/ }],
] as const)('the command node %j fails', async ([args, wanted, timeout]) => {
  const seats = { own: { command: [process.execPath, ...args], timeout } };
  const seat = seatingFor({ seats }, { changedPaths: ['tools/judge.js'] }).seating.open('own');
  const { failure } = await seat.ask({ ...PROMPT, input: 'x'.repeat(66_000) }, SCHEMA);
  for (const [key, pattern] of Object.entries(wanted)) expect(failure?.[key]).toMatch(pattern);
});

test('a token that a CLI refreshed by replacing its file is not lost', async () => {
  const { root, seating } = seatingFor({});
  const login = join(root, '.gemini/oauth_creds.json');
  mkdirSync(join(root, '.gemini'));
  writeFileSync(login, 'old');
  const program = `#!${process.execPath}
    const fs = require('fs'), file = process.env.GEMINI_CLI_HOME + '/.gemini/oauth_creds.json';
    fs.writeFileSync('new', fs.readFileSync(file) + ', refreshed');
    fs.renameSync('new', file);`;
  writeFileSync(join(root, 'gemini'), program, { mode: 0o755 });
  await seating.open('gemini').ask(PROMPT, SCHEMA);
  expect(readFileSync(login, 'utf8')).toBe('old, refreshed');
});

test('the oldest exchanges make room', () => {
  const { root } = seatingFor({});
  const folder = dirname(keepExchange(root, {}, {}));
  for (let old = 0; old < KEPT_EXCHANGES.files + 5; old++) writeFileSync(join(folder, `1999-${old}.txt`), '');
  keepExchange(root, {}, {});
  expect(readdirSync(folder).filter((name) => !name.startsWith('1999'))).toHaveLength(2);
  expect(readdirSync(folder)).toHaveLength(KEPT_EXCHANGES.files + 1);
});
