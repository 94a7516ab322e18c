import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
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
