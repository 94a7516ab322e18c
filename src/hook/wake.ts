import { readFileSync, writeSync } from 'node:fs';
import { EXIT_TO_WAKE, REFUSAL_PREFIX } from '../agents/hook-events.ts';
import { HOOK_FACTS } from '../agents/list.ts';
import { callerOf, readPayload } from '../agents/payload.ts';
import { awaitMail } from '../features/mail/index.ts';
import { stateHome } from '../platform/state.ts';
import { ConversationVariables } from '../services/conversations/variables.ts';

/** Runs in the background after a stop, and ends with a word for the agent once mail has come for it. */
export async function wakeForMail(agent: string): Promise<void> {
  try {
    const payload = JSON.parse(readFileSync(0, 'utf8'));
    const waitsIdle = HOOK_FACTS.find(({ id }) => id === agent)?.waitsIdle?.(process.env);
    if (!waitsIdle || process.env.READBACK_RUN || callerOf(agent, payload) !== agent) return;
    const [event, home] = [readPayload(agent, payload), stateHome()];
    const mailbox = event && { ...process.env, ...new ConversationVariables(home, event).values }.READBACK_SEAT;
    if (!mailbox || !(await awaitMail(event, home, mailbox))) return;
    writeSync(2, `${REFUSAL_PREFIX} Mail has come for you. If it is not shown here, run \`readback mail read\`.\n`);
    process.exitCode = EXIT_TO_WAKE;
  } catch {
    // The stop's own hook meets the same fault and reports it. The mail waits for the next turn.
  }
}
