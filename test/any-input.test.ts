import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPayload } from '../src/agents/payload.ts';
import { findClaims } from '../src/checks/claims/find.ts';
import { ReadbackError } from '../src/core/errors.ts';
import { mayLose } from '../src/features/guard/index.ts';
import { readScript } from '../src/platform/shell/script.ts';
import { traceScript } from '../src/platform/shell/trace.ts';
import { claudeTranscript, codexTranscript, geminiTranscript, replay } from './support/transcripts.ts';

const RUNS = { seed: 18, numRuns: 300 };
const textOf = (pieces) =>
  fc
    .array(
      fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...pieces) }, fc.string({ unit: 'binary', maxLength: 4 })),
      {
        maxLength: 40,
        size: 'max',
      },
    )
    .map((parts) => parts.join(''));

test('the shell readers take any text', () => {
  const pieces = [
    ...'\'"`\\$(){}[]<>|&;#*~= \n',
    '<<E\n',
    '\nE\n',
    'rm -rf ',
    'cp ',
    'eval ',
    'for x in ',
    'do ',
    '[[ ',
    'f()',
  ];
  const property = fc.property(textOf(pieces), (command) => {
    for (const { words, fields } of traceScript(command, { cwd: '/p', env: {} }))
      expect(fields).toHaveLength(words.length);
    expect(readScript(command).commands).toBeInstanceOf(Array);
    const call = {
      hook_event_name: 'PreToolUse',
      session_id: 's',
      cwd: '/p',
      tool_name: 'Bash',
      tool_input: { command },
    };
    expect(mayLose(readPayload('claude-code', call))).toBeTypeOf('boolean');
  });
  fc.assert(property, RUNS);
});

test('the claim finder takes any text, and each claim has a quote', () => {
  const pieces = [
    ...'`*_|[]():.,?\n',
    '```',
    '- ',
    'All tests pass',
    'I created ',
    'a/b.js',
    ' not ',
    'Pushed ',
    '✅',
    '12/12 ',
  ];
  const property = fc.property(textOf(pieces), (text) => findClaims(text).every(({ quote }) => quote.trim() !== ''));
  fc.assert(property, RUNS);
});

/** A value in which the part that `turns` lead to is another. */
function damaged(value, [turn, ...turns], other) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (turn === undefined || keys.length === 0) return other;
  const key = keys[turn % keys.length];
  return Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: damaged(value[key], turns, other) });
}

const STEPS = [
  { user: 'Fix it.' },
  { run: 'make', exit: 2, output: 'no' },
  { edit: 'a.js', from: 'a', to: 'b' },
  { say: 'Done.' },
];
const OPENCLAW = [
  { type: 'session', version: 3, id: 's', cwd: '/p' },
  {
    type: 'message',
    id: 'a',
    message: {
      role: 'assistant',
      content: [{ type: 'toolCall', id: 'c', name: 'exec', arguments: { command: 'make' } }],
    },
  },
  {
    type: 'message',
    id: 'b',
    parentId: 'a',
    message: { role: 'toolResult', toolCallId: 'c', content: [{ type: 'text', text: 'no' }] },
  },
];
const OPENCODE = {
  info: { id: 'ses_1', directory: '/p' },
  messages: [
    {
      info: { role: 'assistant' },
      parts: [{ type: 'tool', tool: 'bash', state: { status: 'completed', input: { command: 'make' }, output: 'no' } }],
    },
  ],
};
const recordsOf = (transcript) =>
  transcript(STEPS)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));

test.for([
  ['claude-code', recordsOf(claudeTranscript)],
  ['codex', recordsOf(codexTranscript)],
  ['gemini', recordsOf(geminiTranscript)],
  ['openclaw', OPENCLAW],
  ['opencode', [OPENCODE]],
])('a damaged transcript of %s is read, or refused in words', async ([agent, records]) => {
  const textFor = (all) => all.map((record) => JSON.stringify(record)).join('\n');
  expect(await replay(textFor(records))).toMatchObject({ agent });
  const turns = fc.array(fc.nat(), { minLength: 1, maxLength: 8, size: 'max' });
  const property = fc.asyncProperty(turns, fc.jsonValue({ maxDepth: 2 }), fc.nat(40), (path, other, cut) =>
    replay(textFor(damaged(records, path, other)).slice(0, cut > 4 ? undefined : -cut * 9 - 1)).then(
      () => true,
      (error) => error instanceof ReadbackError,
    ),
  );
  await fc.assert(property, { ...RUNS, numRuns: 120 });
});
