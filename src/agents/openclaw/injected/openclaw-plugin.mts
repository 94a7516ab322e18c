// OpenClaw's plugin.
import { AsyncResource } from 'node:async_hooks';
import { setTimeout as sleep } from 'node:timers/promises';
import { REFUSAL_PREFIX } from '../../hook-events.ts';
import type { HookReply } from '../../payload.ts';
import { askHook, type EventName, millisecondsFor, release, type Speaker } from '../../plugin/bridge.ts';
import { asObject, asObjects, asString, type Json, textOf } from '../../transcripts/json.ts';
import type { PluginApi, RunContext } from '../plugin-api.ts';
import { hasListener, sourceOf, speakerOf } from '../speaker.ts';
import { STAMP } from '../stamp.ts';
import { callOf } from '../tools.ts';

/** What is known of a session's run. */
interface Run {
  speaker: Speaker;
  isJudged?: boolean;
  /** A refused stop that the agent has not heard of. */
  refused?: { refusal: string; stop: object };
}

/** OpenClaw denies a tool whose handler is late, so the bridge has to give up first. */
const SPARE_MS = 15_000;
const SETTLING_MS = 3000;

interface State {
  runs: Map<string | undefined, Run>;
  /** For the person, by session, until a reply can carry them. */
  notes: Map<unknown, Set<string>>;
  /** By session, the conversation that a further turn belongs to. OpenClaw may give that turn a new id. */
  sentBack: Map<unknown, string>;
  /** Set while a gateway runs the plugin's service. */
  startTurn?: PluginApi['runtime']['subagent']['run'];
}

// OpenClaw loads this file several times in one process: for the gateway, and for the agents' runs.
const KEY = Symbol.for('readback.plugin.v1');
const holder = globalThis as { [KEY]?: State };
holder[KEY] ??= { runs: new Map(), notes: new Map(), sentBack: new Map() };
const state: State = holder[KEY];
const { runs, notes, sentBack } = state;

function register(api: PluginApi): void {
  const keyOf = ({ sessionKey, sessionId }: RunContext): string | undefined => sessionId ?? sessionKey;
  const speakerIn = (context: RunContext): Speaker => runs.get(keyOf(context))?.speaker ?? speakerOf(api, context);

  function tell({ sessionKey }: RunContext, message: string | undefined): void {
    if (!message) return;
    api.logger.warn(message);
    notes.set(sessionKey, (notes.get(sessionKey) ?? new Set()).add(message));
  }

  async function ask(event: EventName, context: RunContext, fields?: object): Promise<HookReply> {
    const reply = await askHook(event, speakerIn(context), fields);
    tell(context, reply.forPerson);
    return reply;
  }

  /** A fault of the plugin's must not deny the tool either. */
  function on(
    name: string,
    milliseconds: number,
    handle: (event: Json, context: RunContext) => Promise<unknown>,
  ): void {
    const handler = (event: Json, context: RunContext): Promise<unknown> =>
      handle(event, context).catch((error: unknown) => tell(context, `Readback's plugin failed at ${name}: ${error}`));
    api.on(name, handler, { timeoutMs: milliseconds + SPARE_MS });
  }

  async function judge(run: Run, context: RunContext, message: string): Promise<string | undefined> {
    const stop = { last_assistant_message: message };
    run.isJudged = true;
    const { refusal } = await ask('Stop', context, stop);
    run.refused = refusal ? { refusal, stop } : undefined;
    return refusal;
  }

  // A turn cannot be started on behalf of a run that has ended, so it is the service's own background work.
  api.registerService({
    id: 'readback',
    start(): void {
      state.startTurn = AsyncResource.bind(async (turn) => api.runtime.subagent.run(turn));
    },
    stop(): void {
      state.startTurn = undefined;
    },
  });

  on('before_prompt_build', millisecondsFor('UserPromptSubmit'), async (event, context) => {
    const isRevision = runs.get(keyOf(context))?.refused !== undefined;
    const speaker = (isRevision && runs.get(keyOf(context))?.speaker) || speakerOf(api, context);
    runs.set(keyOf(context), { speaker });
    if (isRevision) return undefined;
    notes.delete(context.sessionKey);
    const prompt = asString(event.currentUserMessage ?? event.prompt)?.replace(STAMP, '');
    if (prompt?.startsWith(REFUSAL_PREFIX)) {
      speaker.session_id = sentBack.get(context.sessionKey) ?? speaker.session_id;
      sentBack.delete(context.sessionKey);
    }
    const { forAgent } = await ask('UserPromptSubmit', context, { prompt, source: sourceOf(context) });
    return forAgent ? { appendContext: forAgent } : undefined;
  });

  on('before_tool_call', millisecondsFor('PreToolUse'), async ({ toolName, toolKind, params, toolCallId }, context) => {
    // Code mode's `exec` takes a script, each of whose calls comes here by itself.
    const call = toolKind === 'code_mode_exec' ? undefined : callOf(String(toolName), params);
    const { refusal } = call
      ? await ask('PreToolUse', context, { ...call, tool_use_id: toolCallId })
      : ({} as HookReply);
    return refusal ? { block: true, blockReason: refusal } : undefined;
  });

  // Unlike `after_tool_call`, this is waited for, and can add to what the model reads.
  api.registerAgentToolResultMiddleware?.(
    async ({ toolName, args, toolCallId, result: given }, context) => {
      const result = asObject(given);
      const call = callOf(String(toolName), args, asObject(result.details).status === 'running');
      const reply =
        call && (await ask('PostToolUse', context, { ...call, tool_use_id: toolCallId }).catch(() => undefined));
      if (!reply?.forAgent) return undefined;
      return { result: { ...result, content: [...asObjects(result.content), { type: 'text', text: reply.forAgent }] } };
    },
    { runtimes: ['openclaw'] },
  );

  on('before_agent_finalize', millisecondsFor('Stop'), async ({ lastAssistantMessage }, context) => {
    const run = runs.get(keyOf(context)) ?? { speaker: speakerOf(api, context) };
    runs.set(keyOf(context), run);
    const reason = await judge(run, context, asString(lastAssistantMessage) ?? '');
    return reason ? { action: 'revise', reason } : undefined;
  });

  // OpenClaw ignores `revise` once a tool may have changed something. The refusal then starts a turn of its own.
  on('agent_end', 2 * millisecondsFor('Stop'), async ({ success, messages }, context) => {
    const run = runs.get(keyOf(context));
    if (!run) return;
    // A turn that ends with no text has had no `before_agent_finalize`.
    if (!run.isJudged && success) {
      const last = asObjects(messages).findLast(({ role }) => role === 'assistant');
      await judge(run, context, textOf(last?.content));
    }
    if (runs.get(keyOf(context)) === run) runs.delete(keyOf(context));
    if (!run.refused) return;
    const { refusal, stop } = run.refused;
    // The key of a scheduled job's run is retired just after this event. The job's own key outlasts it.
    const sessionKey = context.sessionKey?.replace(/(:cron:[^:]+):run:.*/, '$1');
    if (sessionKey !== context.sessionKey) await sleep(SETTLING_MS);
    sentBack.set(sessionKey, run.speaker.session_id);
    const turn = { sessionKey, message: refusal, deliver: hasListener(context) };
    const started = await state
      .startTurn?.(turn)
      .catch((error: unknown) => api.logger.warn(`Readback could not send the agent back to work: ${error}`));
    if (!started) tell(context, await release(run.speaker, stop, refusal));
  });

  on('reply_payload_sending', 0, async ({ payload, kind, sessionKey }) => {
    const [reply, waiting] = [asObject(payload), notes.get(sessionKey)];
    if (kind !== 'final' || !waiting) return undefined;
    notes.delete(sessionKey);
    return { payload: { ...reply, text: [reply.text, ...waiting].filter(Boolean).join('\n\n') } };
  });

  on('after_compaction', millisecondsFor('SessionStart'), async (_, context) => {
    await ask('SessionStart', context, { source: 'compact' });
  });

  on('session_end', millisecondsFor('SessionEnd'), async (_, context) => {
    await ask('SessionEnd', context);
    runs.delete(keyOf(context));
    notes.delete(context.sessionKey);
  });
}

export default { id: 'readback', name: 'Readback', description: 'Guards commands and checks each turn.', register };
