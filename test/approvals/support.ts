import { Agent } from '../gate/agent.ts';
import { shop } from '../support/shop.ts';

export const RESET = 'git reset --hard';

export const codeIn = (reply) => /readback approve (\w+)/.exec(reply?.reason)?.[1];

/** An agent whose `git reset --hard` would discard an edit, and has just been denied. */
export async function denied(files = {}, name = 'claude-code') {
  const repo = shop(files).write({ 'src/price.js': '// unsaved work\n' });
  const agent = await new Agent(repo, name).prompt('Start over.');
  const reply = await agent.attempt(RESET);
  return { repo, agent, reply, code: codeIn(reply), say: (prompt) => agent.hook(0, { prompt }) };
}
