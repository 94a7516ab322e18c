// Runs one agent CLI beside the scripted model. Takes `{ argv, steps, typed }` on stdin and prints what happened as JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { json, text } from 'node:stream/consumers';
import { startModel } from './scripted-model.mjs';
import { inTerminal } from './terminal.mjs';

if (
  Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
)
  throw new Error('An agent may run only where nothing but loopback is in reach.');

async function headless(argv) {
  const agent = spawn(argv[0], argv.slice(1), { stdio: ['ignore', 'pipe', 'pipe'] });
  const [stdout, stderr, [code]] = await Promise.all([text(agent.stdout), text(agent.stderr), once(agent, 'exit')]);
  return { code, stdout, stderr };
}

const { argv, steps, typed } = await json(process.stdin);
const { heard, requests, server } = await startModel(steps, typed !== undefined);
const result = typed ? await inTerminal(argv, typed) : await headless(argv);
server.close().closeAllConnections();
process.stdout.write(JSON.stringify({ ...result, heard, requests }));
