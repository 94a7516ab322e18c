import { readFileSync, writeSync } from 'node:fs';
import { TIMEOUT_SECONDS } from '../agents/hook-events.ts';
import { callerOf, type HookEvent, linesFor, readPayload } from '../agents/payload.ts';
import { replyTo, replyToFault } from './main.ts';

const SELF_TEST = 'ReadbackSelfTest';
const SECONDS_TO_SPARE = 4;

/** Answers one call of an agent's hook, from standard input. The exit code is always 0. */
export async function runHook(named: string): Promise<void> {
  let agent = named;
  let event: HookEvent | undefined;
  const write = (lines: object[]): void => {
    for (const line of lines) writeSync(1, `${JSON.stringify(line)}\n`);
  };
  const fail = (error: unknown): void => write(linesFor(agent, replyToFault(agent, event, error), event));
  let hasAnswered = false;
  const giveUp = (error: unknown): void => {
    if (!hasAnswered) fail(error);
    process.exit(0);
  };
  process.on('uncaughtException', giveUp);
  try {
    const payload = JSON.parse(new TextDecoder().decode(readFileSync(0)));
    const caller = callerOf(named, payload);
    agent = caller ?? named;
    event = caller === undefined ? undefined : readPayload(caller, payload);
    const seconds = TIMEOUT_SECONDS[event?.moment ?? 'start'] - SECONDS_TO_SPARE;
    // An agent takes a hook that it has to end for one that had no objection.
    setTimeout(() => giveUp(new Error(`it took more than ${seconds} s`)), (seconds - process.uptime()) * 1000).unref();
    const reply = event && (await replyTo(event, payload));
    hasAnswered = true;
    write(payload.hook_event_name === SELF_TEST ? [{ readback: 'ok' }] : linesFor(agent, reply ?? {}, event));
    // A measurement that ran out of time must not keep the denial waiting.
    if (reply?.refusal && event?.moment === 'before-tool') process.exit(0);
  } catch (error) {
    fail(error);
  }
}
