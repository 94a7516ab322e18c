import type { HookEvent, HookReply } from '../../agents/payload.ts';

export async function beginTurn(event: HookEvent, home: string): Promise<void> {
  await (await import('./start-turn.ts')).startTurn(event, home);
}

export async function endTurn(event: HookEvent, home: string): Promise<HookReply> {
  // An agent that gives up on the hook must not leave a test run behind.
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => controller.abort(new Error(`it was ended by ${name}`)));
  const decision = await (await import('./stop.ts')).judgeStop(event, home, controller.signal);
  const { formatRefusal, formatUnresolved } = await import('./text.ts');
  if (decision.is === 'refused') return { refusal: formatRefusal(decision.findings) };
  return { forPerson: formatUnresolved(decision.findings, decision.unknown) };
}
