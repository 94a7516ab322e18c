// Runs OpenClaw's gateway, gives it commands, and ends it once a marker file exists and every turn has been judged.
// Takes `{ cli, commands, steps, marker }` as JSON. `steps` are for a second model. Prints what that model heard.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { startModel } from './scripted-model.mjs';

const PATIENCE_MS = 45_000;
const { cli, commands, steps, marker } = JSON.parse(process.argv[2]);
const [program, ...words] = cli;

async function until(isDone) {
  for (const started = Date.now(); !isDone(); await sleep(200))
    if (Date.now() - started > PATIENCE_MS) throw new Error(`Gave up waiting for ${isDone}: ${log}`);
}

process.env.MODEL_PORT = '8472';
const { heard, server } = await startModel(steps);
const gateway = spawn(program, [...words, 'gateway', 'run'], { stdio: ['ignore', 'pipe', 'pipe'] });
let log = '';
for (const stream of [gateway.stdout, gateway.stderr])
  stream.on('data', (text) => {
    log += text;
  });
try {
  await until(() => /\[gateway\] ready/.test(log));
  for (const command of commands) await promisify(execFile)(program, [...words, ...command]);
  const conversations = join(process.env.READBACK_HOME, 'conversations');
  await until(() => existsSync(marker) && !readdirSync(conversations).some((name) => name.includes('.tools.')));
  process.stdout.write(JSON.stringify(heard.at(-1) ?? []));
  process.stderr.write(log);
} finally {
  gateway.kill('SIGKILL');
  await once(gateway, 'exit');
  server.close().closeAllConnections();
}
process.exit(0);
