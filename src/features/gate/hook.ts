import type { HookEvent, HookReply } from '../../agents/payload.ts';
import type { Order } from './checker.ts';
import type { judgePush } from './push.ts';

const WINDING_DOWN_MS = 1500;

export async function beginTurn(event: HookEvent, home: string): Promise<void> {
  await (await import('./start-turn.ts')).startTurn(event, home);
}

export async function endTurn(event: HookEvent, home: string): Promise<HookReply> {
  // A check that has started goes on, and its result waits for the next hook.
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'])
    process.on(name, () => {
      controller.abort(new Error(`it was ended by ${name}`));
      // Git may hang in a filter or on a disk, and does not heed the signal.
      setTimeout(() => process.exit(0), WINDING_DOWN_MS).unref();
    });
  const decision = await (await import('./stop.ts')).judgeStop(event, home, controller.signal);
  const { formatRefusal, formatTold } = await import('./text.ts');
  return { refusal: decision.refusals && formatRefusal(decision.refusals), forPerson: formatTold(decision) };
}

export async function newsFor(event: HookEvent, home: string): Promise<HookReply> {
  return (await import('./news.ts')).tellNews(event, home);
}

export const checkPush: typeof judgePush = async (...given) => (await import('./push.ts')).judgePush(...given);

export async function checkInBackground(order: Order): Promise<void> {
  await (await import('./checker.ts')).runCheck(order);
}

export async function answerPrePush(cwd: string | undefined): Promise<void> {
  return (await import('./git-hook-command.ts')).judgePrePush(cwd);
}
