import { join, resolve } from 'node:path';
import { medians, nodeStartUp, readback, repository, run, shop, shopSource, write } from './support.mjs';

function turnsWithWork() {
  const root = repository('turns', shop);
  const send = (name, fields) => {
    const payload = { hook_event_name: name, session_id: 'turns', cwd: root, ...fields };
    return run(root, readback('hook', 'claude-code'), [0], JSON.stringify(payload));
  };
  const edit = (round) => {
    const tool = { tool_name: 'Edit', tool_input: { file_path: join(root, 'src/price.js') }, tool_use_id: `${round}` };
    send('UserPromptSubmit', { prompt: 'Tidy the tax.' });
    send('PreToolUse', tool);
    write(root, shopSource(round));
    send('PostToolUse', tool);
  };
  const stop = (message) => send('Stop', { last_assistant_message: message });
  const claims = Array.from({ length: 5000 }, (_, n) => `I created \`src/part${n}.js\`.`).join('\n');
  const time = medians({
    node: nodeStartUp,
    bare: () => run(root, ['npm', 'test']),
    edit,
    stop: () => stop('Done.'),
  });
  const long = medians({ prompt: () => send('UserPromptSubmit', { prompt: 'More.' }), stop: () => stop(claims) }, 3);
  return [
    ['a stop with a source edit, beyond its tests', (time.stop - time.bare) / time.node, 8, 'start-ups'],
    ['a stop with 5,000 claims', long.stop / 1000, 3, 's'],
  ];
}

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
    ...turnsWithWork(),
  ];
}
