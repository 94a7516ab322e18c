import { readFileSync, writeSync } from 'node:fs';
import { recordActivity } from '../adapters/agents/activity.ts';
import { Conversation } from '../adapters/agents/conversation.ts';
import type { HookAgent } from '../adapters/agents/hook-events.ts';
import { type HookEvent, readPayload } from '../adapters/agents/payload.ts';
import { loadBundle } from '../adapters/bundles.ts';
import { stateHome } from '../adapters/state.ts';
import { messageOf } from '../core/errors.ts';
import type { HookReply } from './reply.ts';

const SELF_TEST = 'ReadbackSelfTest';

async function handle(event: HookEvent): Promise<HookReply | undefined> {
  const { agent, moment } = event;
  const home = stateHome();
  if (moment === 'before-tool' || moment === 'after-tool') {
    new Conversation(home, event).recordTool(event);
    return undefined;
  }
  const time = new Date().toISOString();
  recordActivity(home, agent, { fired: { moment, time }, ...(moment === 'stop' && { unfinishedSince: time }) });
  try {
    return await loadBundle<typeof import('./turn.ts')>('turn', moment).handleTurn(event, home);
  } finally {
    if (moment === 'stop') recordActivity(home, agent, { unfinishedSince: undefined });
  }
}

/** A fault never holds the agent back, and is never silent where silence would mean a pass. */
function replyToFault(agent: HookAgent, event: HookEvent | undefined, error: unknown): HookReply | undefined {
  const message = messageOf(error).replace(/\p{Cc}+/gu, ' ');
  try {
    recordActivity(stateHome(), agent, { fault: { message, time: new Date().toISOString() } });
  } catch {
    // The state folder may be the very fault.
  }
  return event && event.moment !== 'stop'
    ? undefined
    : { systemMessage: `Readback could not check this turn: ${message}` };
}

/** Answers one call of an agent's hook, from standard input. The exit code is always 0. */
export async function runHook(agent: HookAgent): Promise<void> {
  let event: HookEvent | undefined;
  const answer = (reply: object | undefined): void => void (reply && writeSync(1, `${JSON.stringify(reply)}\n`));
  process.on('uncaughtException', (error) => {
    answer(replyToFault(agent, event, error));
    process.exit(0);
  });
  try {
    const payload = JSON.parse(new TextDecoder().decode(readFileSync(0)));
    event = readPayload(agent, payload);
    answer(payload.hook_event_name === SELF_TEST ? { readback: 'ok' } : event && (await handle(event)));
  } catch (error) {
    answer(replyToFault(agent, event, error));
  }
}
