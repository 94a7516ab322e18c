// Runs one agent CLI beside the scripted model. Takes `{ argv, steps }` on stdin and prints what happened as JSON.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { networkInterfaces } from 'node:os';
import { json, text } from 'node:stream/consumers';
import { startModel } from './scripted-model.mjs';

if (
  Object.values(networkInterfaces())
    .flat()
    .some(({ internal }) => !internal)
)
  throw new Error('An agent may run only where nothing but loopback is in reach.');

const { argv, steps } = await json(process.stdin);
const { heard, server } = await startModel(steps);
const agent = spawn(argv[0], argv.slice(1), { stdio: ['ignore', 'pipe', 'pipe'] });
const [stdout, stderr, [code]] = await Promise.all([text(agent.stdout), text(agent.stderr), once(agent, 'exit')]);
server.close().closeAllConnections();
process.stdout.write(JSON.stringify({ code, stdout, stderr, heard }));
