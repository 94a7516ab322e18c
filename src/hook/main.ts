import { writeSync } from 'node:fs';
import { REFUSAL_PREFIX } from '../agents/hook-events.ts';
import { bothReplies, type HookEvent, type HookReply } from '../agents/payload.ts';
import { GuardLog } from '../agents/worker/guard-log.ts';
import { messageOf } from '../core/errors.ts';
import { hasNews } from '../features/gate/index.ts';
import { mayLose, needsGuard } from '../features/guard/index.ts';
import { mailFor } from '../features/mail/index.ts';
import { loadBundle } from '../platform/bundles.ts';
import { stateHome } from '../platform/state.ts';
import { Conversation } from '../services/conversations/conversation.ts';
import { recordActivity } from '../services/conversations/hook-activity.ts';
import { ConversationVariables } from '../services/conversations/variables.ts';

type Turn = typeof import('./turn.ts');

async function handle(event: HookEvent): Promise<HookReply> {
  const home = stateHome();
  const { agent, moment } = event;
  const slow = (): Turn => loadBundle('turn', moment);
  if (moment === 'before-tool' && (event.scheduled || needsGuard(event, home))) return slow().handleTool(event, home);
  if (moment !== 'prompt' && moment !== 'stop') {
    const conversation = new Conversation(home, event);
    if (moment.endsWith('-tool')) conversation.recordTool(event);
    else if (/^(clear|fork|compact)$/.test(event.source ?? '')) conversation.markBreak();
    return {};
  }
  const time = new Date().toISOString();
  recordActivity(home, agent, { fired: { moment, time }, ...(moment === 'stop' && { unfinishedSince: time }) });
  if (moment === 'prompt') return slow().handlePrompt(event, home);
  try {
    return await slow().handleStop(event, home);
  } finally {
    recordActivity(home, agent, { unfinishedSince: undefined });
  }
}

/** In a run's worker only the guard acts. The run judges the work, and nobody types a prompt. */
async function handleInRun(event: HookEvent, payload: Record<string, unknown>, run: string): Promise<HookReply> {
  const [home, log] = [stateHome(), GuardLog.ofWorker()];
  if (event.moment === 'start') log?.markStart();
  if (event.moment !== 'before-tool' || !needsGuard(event, home) || log?.claim(payload) === false) return {};
  // Each attempt is a new conversation, and an approval must last until the next.
  const asRun = { ...event, session: run };
  return loadBundle<Turn>('turn', event.moment).handleTool(asRun, home, log);
}

/** A fault holds back only a step that may lose something, and is never silent where silence would mean a pass. */
export function replyToFault(agent: string, event: HookEvent | undefined, error: unknown): HookReply {
  const message = messageOf(error)
    .replace(/\p{Cc}+/gu, ' ')
    .replace(/(?<![.?])$/, '.');
  if (process.env.READBACK_DEBUG)
    writeSync(2, `${loadBundle<Turn>('turn', 'fault').sourceStack(String((error as Error).stack))}\n`);
  try {
    recordActivity(stateHome(), agent, { fault: { message, time: new Date().toISOString() } });
  } catch {
    // The state folder may be the very fault.
  }
  if (event?.moment === 'before-tool' && mayLose(event))
    return {
      refusal: `${REFUSAL_PREFIX} Not run: Readback could not tell what this would lose: ${message} Tell the person; they can fix that, or do it themselves.`,
      forPerson: `Readback could not guard this step, and held it back: ${message}`,
    };
  return event && event.moment !== 'stop' ? {} : { forPerson: `Readback could not check this turn: ${message}` };
}

/** Puts the conversation's own variables in place of the environment's, for this process and those that it starts. */
async function applyVariables(event: HookEvent): Promise<HookReply> {
  const home = stateHome();
  const variables = new ConversationVariables(home, event);
  const mayChange =
    event.moment === 'prompt' ||
    (event.moment === 'start' && (process.env.READBACK_SEAT || variables.read().isSettled));
  const reply = mayChange ? await loadBundle<Turn>('turn', event.moment).bindVariables(event, home) : {};
  Object.assign(process.env, variables.values);
  return reply;
}

async function withMail(event: HookEvent, reply: HookReply): Promise<HookReply> {
  const mailbox = process.env.READBACK_SEAT;
  const collect: Turn['deliverMail'] = (...given) => loadBundle<Turn>('turn', 'mail').deliverMail(...given);
  const mail = mailbox && !reply.refusal ? await mailFor(event, stateHome(), mailbox, collect) : undefined;
  return bothReplies(reply, event.moment === 'stop' ? { refusal: mail } : { forAgent: mail });
}

/** A stop gathers such results itself, since it can still be refused for them. */
async function withNews(event: HookEvent, reply: HookReply): Promise<HookReply> {
  const home = stateHome();
  if (event.moment === 'stop' || reply.refusal || !hasNews(event, home)) return reply;
  const news = await loadBundle<Turn>('turn', 'news')
    .handleNews(event, home)
    .catch((error: unknown) => replyToFault(event.agent, { ...event, moment: 'stop' }, error));
  return bothReplies(reply, news);
}

export async function replyTo(event: HookEvent, payload: Record<string, unknown>): Promise<HookReply> {
  const fault = (error: unknown): HookReply => replyToFault(event.agent, event, error);
  const run = process.env.READBACK_RUN;
  if (run) return handleInRun(event, payload, run).catch(fault);
  const reply = await applyVariables(event)
    .then(async (bound) => bothReplies(bound, await handle(event)))
    .then((own) => withNews(event, own))
    .catch(fault);
  // The guard has had its say.
  return withMail(event, reply).catch((error: unknown) => ({ ...fault(error), refusal: undefined, ...reply }));
}
