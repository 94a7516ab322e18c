import { resolve } from 'node:path';
import { medians, nodeStartUp, readback, repository, run } from './support.mjs';

export default function measure() {
  const root = repository(
    'hook',
    Object.fromEntries(Array.from({ length: 500 }, (_, n) => [`src/${n}.js`, `export const n = ${n};\n`])),
  );
  const payload = (name, fields) =>
    JSON.stringify({ hook_event_name: name, session_id: 'bench', cwd: root, ...fields });
  const tool = { tool_name: 'Bash', tool_input: { command: 'ls -la' }, tool_use_id: 'one' };
  const send = (name, fields, command = readback('hook', 'claude-code')) =>
    run(root, command, [0], payload(name, fields));
  const other = [process.execPath, resolve('node_modules/.bin/cc-safety-net'), 'hook', '--coding-cli'];
  const time = medians(
    {
      node: nodeStartUp,
      prompt: () => send('UserPromptSubmit', { prompt: 'What is here?' }),
      tool: () => send('PreToolUse', tool),
      after: () => send('PostToolUse', tool),
      stop: () => send('Stop', { last_assistant_message: 'There are 500 modules.' }),
      other: () => send('PreToolUse', tool, other),
    },
    31,
  );
  return [
    ['a harmless tool call', time.tool / time.node, 1.3, 'start-ups'],
    ['the same call through cc-safety-net', time.other / time.node, undefined, 'start-ups'],
    ['a prompt, which is the snapshot', time.prompt / time.node, undefined, 'start-ups'],
    ['a stop with no change or claim, beyond the snapshot', (time.stop - time.prompt) / time.node, 2, 'start-ups'],
  ];
}
