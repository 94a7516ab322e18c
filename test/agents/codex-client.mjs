// Talks to Codex's server as its terminal UI does. Takes `hooks` or a prompt, then the command that starts Codex.
// Prints the list of hooks, or what each hook of the turn has for the person to read, which `codex exec` leaves out.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const [job, program, ...args] = process.argv.slice(2);
const server = spawn(program, [...args, 'app-server'], { stdio: ['pipe', 'pipe', 'inherit'] });
const send = (method, params) => server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`);
const cwd = process.cwd();

send('initialize', { clientInfo: { name: 'readback-tests', version: '1' } });
for await (const line of createInterface({ input: server.stdout })) {
  const { id, result, error, method, params } = JSON.parse(line);
  if (error) throw new Error(error.message);
  if (id === 'initialize' && job === 'hooks') send('hooks/list', { cwds: [cwd] });
  else if (id === 'initialize') send('thread/start', { cwd, model: 'gpt-5.5', sandbox: 'workspace-write' });
  else if (id === 'thread/start')
    send('turn/start', { threadId: result.thread.id, input: [{ type: 'text', text: job }] });
  else if (id === 'hooks/list') console.log(JSON.stringify(result.data[0].hooks));
  else if (method === 'hook/completed')
    for (const { kind, text } of params.run.entries) console.log(`${kind}: ${text}`);
  if (id === 'hooks/list' || method === 'turn/completed') server.stdin.end();
}
