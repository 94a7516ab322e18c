// OpenCode's plugin. It takes every export for a plugin, so there is one.
import { randomUUID } from 'node:crypto';
import { writeSync } from 'node:fs';
import { REFUSAL_PREFIX } from '../../hook-events.ts';
import type { HookReply } from '../../payload.ts';
import { askHook, type EventName, release, type Speaker } from '../../plugin/bridge.ts';
import { asObject, asString, type Json, textOf } from '../../transcripts/json.ts';
import { ADDED_TAG } from '../added-tag.ts';
import { databaseFile } from '../database-file.ts';
import { callOf } from '../tools.ts';

type Request<Data> = (request: object) => Promise<{ data?: Data; error?: unknown }>;

interface Host {
  directory: string;
  client: {
    session: {
      get: Request<{ parentID?: string }>;
      promptAsync: Request<unknown>;
    };
    tui: { showToast: Request<unknown> };
  };
}

interface Call {
  tool: string;
  sessionID: string;
  callID: string;
  args?: unknown;
}

/** A prompt that has not been judged. */
interface Turn {
  /** The agent, the model and so on, which a refusal must keep. */
  choices: Json;
  /** The model's latest message. */
  said?: { id: string; text: string };
}

const TOAST_MS = 20_000;
/** These end, or stop listening, as soon as the session is idle. */
const isOneShot = process.argv.slice(2).some((word) => /^(run|github|acp)$/.test(word));

export async function Readback({ client, directory }: Host): Promise<object> {
  const roots = new Map<string, string>();
  const turns = new Map<string, Turn>();
  const started = new Set<string>();
  const stops = new Map<string, Promise<void>>();

  async function rootOf(id: string): Promise<string> {
    const known = roots.get(id);
    if (known) return known;
    const parent = (await client.session.get({ path: { id } }).catch(() => undefined))?.data?.parentID;
    const root = parent ? await rootOf(parent) : id;
    roots.set(id, root);
    return root;
  }

  /** A subagent's work belongs to the conversation that a person holds. */
  async function speakerOf(id: string): Promise<Speaker> {
    const root = await rootOf(id);
    const transcript_path = `${databaseFile(process.env)}#${root}`;
    return { session_id: root, cwd: directory, transcript_path, agent_id: root === id ? undefined : id };
  }

  function tell(message: string | undefined): void {
    if (!message) return;
    if (isOneShot) writeSync(2, `${message}\n`);
    else client.tui.showToast({ body: { message, variant: 'warning', duration: TOAST_MS } }).catch(() => {});
  }

  async function ask(event: EventName, speaker: Speaker, fields?: object): Promise<HookReply> {
    const reply = await askHook(event, speaker, fields);
    tell(reply.forPerson);
    return reply;
  }

  async function askAboutTool(event: EventName, { tool, sessionID, callID }: Call, args: unknown): Promise<HookReply> {
    const call = callOf(tool, args);
    return call ? ask(event, await speakerOf(sessionID), { ...call, tool_use_id: callID }) : {};
  }

  /** No event can hold a turn open, so a refusal starts the next one. */
  async function stop(id: string, { choices, said }: Turn): Promise<void> {
    const [speaker, fields] = [await speakerOf(id), { last_assistant_message: said?.text ?? '' }];
    const { refusal } = await ask('Stop', speaker, fields);
    if (!refusal) return;
    const prompt = { path: { id }, body: { ...choices, parts: [{ type: 'text', text: refusal }] } };
    const isSent =
      !isOneShot &&
      (await client.session.promptAsync(prompt).then(
        ({ error }) => !error,
        () => false,
      ));
    if (!isSent) tell(await release(speaker, fields, refusal));
  }

  // A run sends its brief only once it has seen this.
  if (process.env.READBACK_RUN) await askHook('SessionStart', { session_id: 'worker', cwd: directory });

  return {
    async 'chat.message'({ sessionID }: Call, { message, parts }: { message: Json; parts: Json[] }): Promise<void> {
      const speaker = await speakerOf(sessionID);
      if (speaker.agent_id) return;
      const typed = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic);
      const prompt = textOf(typed.length > 0 ? typed : parts);
      // The last turn's stop may still be at work.
      if (!prompt.startsWith(REFUSAL_PREFIX)) await stops.get(sessionID);
      const { agent, model, variant = asObject(model).variant, system, tools } = message;
      turns.set(sessionID, { choices: { agent, model, variant, system, tools } });
      const opening = started.has(sessionID) ? {} : await ask('SessionStart', speaker, { source: 'startup' });
      started.add(sessionID);
      const reply = await ask('UserPromptSubmit', speaker, { prompt, source: typed.length > 0 ? 'user' : 'system' });
      const text = [opening.forAgent, reply.forAgent].filter(Boolean).join('\n\n');
      // Parts are ordered by their ids.
      const id = `${parts.at(-1)?.id ?? `prt_${randomUUID()}`}r`;
      if (text) parts.push({ id, sessionID, messageID: message.id, type: 'text', text, synthetic: true });
    },

    async 'tool.execute.before'(call: Call, { args }: { args: unknown }): Promise<void> {
      const { refusal } = await askAboutTool('PreToolUse', call, args);
      if (refusal) throw new Error(refusal);
    },

    async 'tool.execute.after'(call: Call, result: Json | undefined): Promise<void> {
      const { forAgent } = await askAboutTool('PostToolUse', call, call.args);
      if (!forAgent || !result) return;
      // An MCP server's result is a list of parts.
      if (Array.isArray(result.content)) result.content.push({ type: 'text', text: forAgent });
      else result.output = `${result.output ?? ''}\n\n<${ADDED_TAG}>\n${forAgent}\n</${ADDED_TAG}>`;
    },

    async 'experimental.text.complete'({ sessionID, messageID }: Json, { text }: { text: string }): Promise<void> {
      const turn = turns.get(String(sessionID));
      if (!turn) return;
      const before = turn.said && turn.said.id === messageID ? `${turn.said.text}\n\n` : '';
      turn.said = { id: String(messageID), text: before + text };
    },

    async event({ event: { type, properties } }: { event: { type: string; properties?: Json } }): Promise<void> {
      const id = asString(properties?.sessionID) ?? '';
      const turn = turns.get(id);
      if (!turn) return;
      if (type === 'session.compacted') await ask('SessionStart', await speakerOf(id), { source: 'compact' });
      // A turn that was interrupted or failed is judged with the next.
      if (type === 'session.error' && asObject(properties?.error).name !== 'ContextOverflowError') turns.delete(id);
      if (type !== 'session.idle') return;
      turns.delete(id);
      stops.set(id, stop(id, turn));
    },

    /** OpenCode waits for this before it exits. */
    async dispose(): Promise<void> {
      await Promise.all(stops.values());
      for (const id of started) await askHook('SessionEnd', await speakerOf(id));
    },
  };
}
