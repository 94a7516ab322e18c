import { join } from 'node:path';
import { readPayload, toWire } from '../../src/agents/payload.ts';
import { replyTo } from '../../src/hook/main.ts';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'];
let isBusy = false;

function setEnv(env) {
  for (const name of Object.keys(process.env)) if (!(name in env)) delete process.env[name];
  Object.assign(process.env, env);
}

/** Lends this process to code that expects one of its own. */
async function withEnv(env, work) {
  if (isBusy) throw new Error('Hooks that run at the same time need `ownProcess`.');
  isBusy = true;
  const [before, listeners] = [{ ...process.env }, SIGNALS.flatMap((name) => process.listeners(name))];
  setEnv(env);
  try {
    return await work();
  } finally {
    setEnv(before);
    for (const name of SIGNALS)
      for (const listener of process.listeners(name)) if (!listeners.includes(listener)) process.off(name, listener);
    isBusy = false;
  }
}

/** What the hook answers to a payload. With `ownProcess` it is the built command line that answers. */
export async function callHook(repo, agent, payload, { env = {}, ownProcess = false } = {}) {
  const input = JSON.stringify(payload);
  if (ownProcess) {
    const { code, stdout, stderr } = await repo.run(['hook', agent], { input, env });
    if (code !== 0 || stderr) throw new Error(`the hook gave ${code}: ${stderr}`);
    return stdout ? JSON.parse(stdout) : undefined;
  }
  return withEnv({ ...repo.env, HOME: join(repo.home, '../home'), ...env }, async () => {
    const sent = JSON.parse(input);
    const event = readPayload(agent, sent);
    const wire = event && toWire(await replyTo(event, sent), event);
    return wire && JSON.parse(JSON.stringify(wire));
  });
}
