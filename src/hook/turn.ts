import type { HookEvent } from '../adapters/agents/payload.ts';
import type { HookReply } from './reply.ts';

/** The start and the end of a turn, which need git. It is a bundle of its own, so that tool calls never load it. */
export async function handleTurn(event: HookEvent, home: string): Promise<HookReply | undefined> {
  if (event.moment === 'prompt') {
    await (await import('../flows/gate/start-turn.ts')).startTurn(event, home);
    return undefined;
  }
  // An agent that gives up on the hook must not leave a test run behind.
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => controller.abort(new Error(`it was ended by ${name}`)));
  const decision = await (await import('../flows/gate/stop.ts')).judgeStop(event, home, controller.signal);
  const { formatRefusal, formatUnresolved } = await import('../report/gate.ts');
  if (decision.is === 'refused') return { decision: 'block', reason: formatRefusal(decision.findings) };
  const systemMessage = formatUnresolved(decision.findings, decision.unknown);
  return systemMessage === undefined ? undefined : { systemMessage };
}
