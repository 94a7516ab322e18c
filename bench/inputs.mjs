import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { medians, nodeStartUp, readback, repository, run, scratch, shop } from './support.mjs';

const lines = (times, make) => Array.from({ length: times }, (_, at) => make(at)).join('\n');
const record = (type, content) => JSON.stringify({ type, cwd: '/shop', message: { role: type, content } });

/** What ten times the input costs, against the usual size. Node's start-up is taken off both. */
export default function measure() {
  const root = repository('inputs', shop);
  const guard = (command) => {
    const call = { hook_event_name: 'PreToolUse', session_id: 'inputs', cwd: root, tool_name: 'Bash' };
    return () => run(root, readback('hook', 'claude-code'), [0], JSON.stringify({ ...call, tool_input: { command } }));
  };
  const audit = (text) => {
    const file = join(scratch, `inputs-${text.length}.jsonl`);
    writeFileSync(file, `${record('user', 'Go on.')}\n${text}\n`);
    return () => run(root, readback('audit', file), [0, 1, 3]);
  };
  const inputs = {
    'a line of data, 40 KB': (n) => guard(`echo '${'git add rm cp file, '.repeat(2000 * n)}' > data.json`),
    'a script of 200 commands': (n) => guard(lines(200 * n, (at) => `cp src/price.js ${at}.js && rm -r old${at}`)),
    'a message of 500 claims': (n) =>
      audit(record('assistant', [{ type: 'text', text: lines(500 * n, (at) => `I created \`src/${at}.js\`.`) }])),
    'a transcript of 2,000 calls': (n) =>
      audit(
        lines(2000 * n, (at) => {
          const call = record('assistant', [
            { type: 'tool_use', id: `${at}`, name: 'Bash', input: { command: `ls ${at}` } },
          ]);
          return `${call}\n${record('user', [{ type: 'tool_result', tool_use_id: `${at}`, content: 'a.js' }])}`;
        }),
      ),
  };
  return Object.entries(inputs).flatMap(([name, jobOf]) => {
    const { node, usual, large } = medians({ node: nodeStartUp, usual: jobOf(1), large: jobOf(10) }, 3);
    return [
      [name, usual / node, undefined, 'start-ups'],
      ['  ten times as much', (large - node) / (usual - node), 10, 'times'],
    ];
  });
}
