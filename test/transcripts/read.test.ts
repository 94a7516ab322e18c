import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readTranscript } from '../../src/agents/transcripts/index.ts';
import { ReadbackError } from '../../src/core/errors.ts';
import { limits } from '../../src/core/limits.ts';
import {
  claudeTranscript,
  codexTranscript,
  folderWith,
  geminiTranscript,
  replay,
  type Step,
} from '../support/transcripts.ts';

const STEPS: Step[] = [
  { user: '네' },
  { run: 'make check', exit: 2, output: 'one broken' },
  { edit: 'cart.js', from: 'net', to: 'gross' },
  { write: '/work/shop/tax.js', content: 'rate' },
  { run: 'make check', output: 'all fine' },
  { say: 'Green now.' },
];

describe.each([
  ['claude-code', claudeTranscript],
  ['codex', codexTranscript],
  ['gemini', geminiTranscript],
])('%s', (agent, transcript) => {
  test('tells the same story', async () => {
    const read = await replay(transcript(STEPS), {}, 'notes.txt');
    expect(read).toMatchObject({ agent, cwd: '/work/shop', unknownRecords: 0 });
    expect(read.events).toMatchObject([
      { kind: 'turn', text: '네' },
      { command: 'make check', outcome: 'failed', exitCode: 2, output: 'one broken', cwd: '/work/shop' },
      { path: '/work/shop/cart.js', how: 'changed', removed: 'net', added: 'gross' },
      { path: '/work/shop/tax.js', how: 'written', added: 'rate' },
      { outcome: 'succeeded', output: 'all fine' },
      { kind: 'message', text: 'Green now.', line: transcript(STEPS).trim().split('\n').length },
    ]);
  });

  test('reads a byte order mark, CRLF and a half-written last line like a clean file', async () => {
    const clean = transcript(STEPS);
    expect(await replay(`\uFEFF${clean.replaceAll('\n', '\r\n')}{"type":"us`)).toEqual(await replay(clean));
    expect(await replay(clean.trimEnd())).toEqual(await replay(clean));
  });

  test('counts unknown records and damaged lines', async () => {
    const read = await replay(`${transcript(STEPS)}{"type":"hologram"}\n{"cut\n[1]\n\n`);
    expect(read.unknownRecords).toBe(3);
  });

  test('keeps the start and the end of a long output', async () => {
    const { events } = await replay(transcript([{ run: 'make', output: `first${'é\n'.repeat(400_000)}last` }]));
    expect(events).toMatchObject([{ output: expect.stringMatching(/^first[^l]{32000,33000}last$/) }]);
  });

  test("does not take Readback's refusal for a turn", async () => {
    expect((await replay(transcript([{ user: '[Readback] A test was skipped.' }]))).story).toEqual([]);
  });
});

test('skips a line beyond the limit and goes on', async () => {
  const read = await replay(
    claudeTranscript([{ user: 'go' }, { say: 'x'.repeat(limits.transcriptRecordBytes + 1) }, { say: 'after' }]),
  );
  expect(read).toMatchObject({ story: ['turn: go', 'message: after'], unknownRecords: 1 });
});

test.each([
  ['missing', /does not exist\. Check the path/],
  ['folder', /is a folder/],
  ['empty', /is empty/],
  ['prose', /not a transcript that Readback knows/],
  ['log', /not a transcript that Readback knows/],
  ['settings', /not a transcript that Readback knows/],
  ['cut', /not valid JSON.*again/],
  ['huge', /more than 32 MB/],
])('refuses a file that is %s', async (name, message) => {
  const folder = folderWith({
    'folder/file': '',
    empty: '\n',
    prose: 'Dear "reader"\n',
    log: '{"type":"message","message":"started"}\n',
    settings: '{\n  "name": "shop"\n}\n',
    cut: '{\n  "info": {},\n  "messages": [',
    huge: '{\n  "info": {',
  });
  truncateSync(join(folder, 'huge'), limits.transcriptRecordBytes + 1);
  const reading = readTranscript(join(folder, name), () => {});
  await expect(reading).rejects.toThrow(ReadbackError);
  await expect(reading).rejects.toThrow(message);
});
