import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { medians, peakMegabytes, readback, run, scratch } from './support.mjs';

const repeat = (times, make) => Array.from({ length: times }, (_, index) => make(index)).join('\n');
const record = (type, content, more) =>
  JSON.stringify({ type, cwd: '/shop', timestamp: '2026-01-05T09:00:00Z', message: { role: type, content }, ...more });
const say = (text) => record('assistant', [{ type: 'text', text }]);
const call = (id, name, input, output) => [
  record('assistant', [{ type: 'tool_use', id, name, input }]),
  record('user', [{ type: 'tool_result', tool_use_id: id, content: output }], { toolUseResult: { stdout: output } }),
];

/** One turn of a Claude Code session: it reads, edits, tests, commits and reports. */
function turn(n) {
  const file_path = `/shop/src/m${n}.ts`;
  const source = repeat(200, (i) => `export const price${i} = round(base * ${i} + ${n});`);
  const tests = `${repeat(100, (i) => ` ✓ test/m${i}.test.ts (4 tests) ${n % 90}ms`)}\n      Tests  ${n + 1} passed (${n + 1})`;
  return [
    record('user', `Round the prices in module ${n}.`),
    say('I will read the module first, and then look for its callers.'),
    ...call(`a${n}`, 'Read', { file_path }, source),
    ...call(`b${n}`, 'Bash', { command: `grep -rn price${n} src | head -40` }, source.slice(0, 2000)),
    ...call(`c${n}`, 'Edit', { file_path, old_string: 'floor(base)', new_string: 'round(base)' }, 'Done.'),
    ...call(`d${n}`, 'Bash', { command: 'npm test 2>&1 | tail -120' }, tests),
    ...call(`e${n}`, 'Bash', { command: `git commit -am "Round m${n}"` }, `[main a${n + 100000}] Round m${n}`),
    say(`Prices in \`src/m${n}.ts\` now round half up. All ${n + 1} tests pass.\n\nCommitted as a${n + 100000}.`),
    '',
  ].join('\n');
}

function transcriptOf(megabytes) {
  const file = join(scratch, `session-${megabytes}.jsonl`);
  for (let [n, size] = [0, 0]; size < megabytes * 2 ** 20; n++) {
    const text = turn(n);
    appendFileSync(file, text);
    size += Buffer.byteLength(text);
  }
  return file;
}

export default function measure() {
  const command = readback('audit', transcriptOf(100));
  const { whole } = medians({ whole: () => run(scratch, command) }, 3);
  return [
    ['a 100 MB transcript', whole / 1000, 3, 's'],
    ['memory for a 100 MB transcript', peakMegabytes(scratch, command), 200, 'MB'],
  ];
}
