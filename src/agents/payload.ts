import { resolve } from 'node:path';
import type { Dialect, Fields, HookMoment } from './hook-events.ts';
import { HOOK_FACTS } from './list.ts';

/** One call of a hook, in the same terms for every agent. */
export interface HookEvent {
  agent: string;
  moment: HookMoment;
  /** The agent's own name for the event. */
  name: string;
  session: string;
  subagent?: string;
  /** Why a conversation starts or ends, such as `resume`, `clear`, `fork` or `compact`. */
  source?: string;
  cwd: string;
  transcript?: string;
  /** When the agent sent it, in milliseconds since 1970, if it says. */
  sentAt?: number;
  /** The prompt, or at a stop the agent's last message. See `repeatsTurnAtStop`. */
  text: string;
  toolId?: string;
  /** The command line of a shell tool, and the folder that it is to run in. */
  command?: string;
  workFolder: string;
  /** All that an editing tool is about to do, and the part of that which is new text. */
  edit?: {
    whole: string;
    added: string;
    /** The new text of the files that it writes whole, by their paths. */
    rewrites: Record<string, string>;
    /** How many more characters it removes than it adds. */
    shrinksBy: number;
  };
  /** The prompt that a tool schedules, or at a stop all that are still to come. */
  scheduled?: string[];
  /** The files that an editing tool names. Absent for any other tool. */
  paths?: string[];
  /** Other folders that a command names to work in. */
  folders: string[];
  /** The command may have git bring in work from elsewhere. */
  movesWork: boolean;
  /** The command may put work into the files that no commit holds. */
  unpacksWork: boolean;
  /** The tool's work goes on after its call, or at a stop, that of a subagent, a workflow or a teammate does. */
  goesOn: boolean;
}

const EDITING_TOOLS = HOOK_FACTS.flatMap(({ editingTools }) => editingTools);
const SCHEDULING_TOOLS = HOOK_FACTS.flatMap(({ schedulingTools = [] }) => schedulingTools);
const RUNNING_TOOL = /bash|shell|exec|write_stdin|^mcp/i;
const MOVES_WORK = /\b(merge|stash|cherry-pick|rebase|pull|checkout|switch|restore|revert|reset)\b(?! (list|show)\b)/;
const UNPACKS_WORK = /\b(stash (pop|apply|branch)|apply|autostash)\b/;
const ADDED_FILE = /^\*\*\* Add File: (.+)\n((?:\+.*\n?)*)/gm;
const PATCHED_FILE = /^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm;
// Only a hint of where to look, so no shell parser is loaded for it.
const NAMED_FOLDER =
  /(?:\b(?:cd|pushd)|\s-C|\bworktree add(?: -[bB] \S+)?)\s+(?:"([^"$]+)"|'([^']+)'|([^\s;&|)$-][^\s;&|)]*))/g;

const textOf = (...values: unknown[]): string | undefined =>
  values.find((value) => typeof value === 'string') as string | undefined;

/** Each command is searched once, so a long line costs no more than its length. */
function hasGitDo(command: string, verbs: RegExp): boolean {
  return command.split(/[;&|\n]/).some((part) => {
    const at = part.search(/\b(git|gh)\b/);
    return at >= 0 && verbs.test(part.slice(at));
  });
}

function shrinkageOf(input: Fields, patch: string): number {
  if (/^\*\*\* Delete File: /m.test(patch)) return Number.MAX_SAFE_INTEGER;
  const lengthOf = (lines: RegExp): number => patch.match(lines)?.join('').length ?? 0;
  const edits = (Array.isArray(input.edits) ? input.edits : [input]) as (Fields | null)[];
  const each = edits.map((edit) => (textOf(edit?.old_string)?.length ?? 0) - (textOf(edit?.new_string)?.length ?? 0));
  return each.reduce((sum, amount) => sum + amount, lengthOf(/^-.*/gm) - lengthOf(/^\+.*/gm));
}

function rewritesOf(cwd: string, file: string | undefined, input: Fields, patch: string): Record<string, string> {
  if (file && typeof input.content === 'string') return { [resolve(cwd, file)]: input.content };
  const added = Array.from(patch.matchAll(ADDED_FILE), ([, path = '', lines = '']) => [
    resolve(cwd, path),
    lines.replace(/^\+/gm, ''),
  ]);
  return Object.fromEntries(added);
}

const dialectOf = (agent: string): Dialect | undefined => HOOK_FACTS.find(({ id }) => id === agent)?.dialect;

/** The agent that runs a hook whose command names `agent`. Undefined if another hook answers this event. */
export function callerOf(agent: string, payload: Fields): string | undefined {
  const caller = HOOK_FACTS.find(({ dialect }) => dialect?.isCaller(agent, payload))?.id ?? agent;
  return dialectOf(caller)?.isAnswered(agent) ? undefined : caller;
}

/** Undefined for an event that Readback does not listen to, such as a tool that only reads, or another program's event. */
export function readPayload(agent: string, sent: Fields): HookEvent | undefined {
  const dialect = dialectOf(agent);
  const payload = dialect ? (dialect.read(sent) ?? {}) : sent;
  const name = textOf(payload.hook_event_name) ?? '';
  const events = HOOK_FACTS.find(({ id }) => id === agent)?.events ?? {};
  const moment = Object.hasOwn(events, name) ? events[name] : undefined;
  const [session, cwd] = [textOf(payload.session_id), textOf(payload.cwd)];
  if (!moment || !session || !cwd) return undefined;
  const tool = textOf(payload.tool_name) ?? '';
  const schedules = moment === 'before-tool' && SCHEDULING_TOOLS.includes(tool);
  if (moment.endsWith('tool') && !EDITING_TOOLS.includes(tool) && !RUNNING_TOOL.test(tool) && !schedules)
    return undefined;
  const input = (payload.tool_input ?? {}) as Fields;
  const command = textOf(input.command) ?? '';
  const file = EDITING_TOOLS.includes(tool) ? textOf(input.file_path, input.notebook_path) : undefined;
  const patched =
    tool === 'apply_patch' ? Array.from(command.matchAll(PATCHED_FILE), (match) => match[1] ?? '') : undefined;
  const named = patched ? [] : Array.from(command.matchAll(NAMED_FOLDER), (match) => match[1] ?? match[2] ?? match[3]);
  const paths = (file ? [file] : patched)?.map((path) => resolve(cwd, path));
  const { description, instruction, ...edit } = input;
  const added = textOf(input.content, input.new_string, input.new_source, input.command) ?? JSON.stringify(edit.edits);
  const workFolder = textOf(input.dir_path, input.workdir);
  const tasks = Array.isArray(payload.background_tasks) ? (payload.background_tasks as Fields[]) : [];
  const crons = schedules ? [input] : Array.isArray(payload.session_crons) ? payload.session_crons : undefined;
  const patch = patched ? command : '';
  return {
    agent,
    moment,
    name,
    session,
    subagent: textOf(payload.agent_id),
    source: textOf(payload.source, payload.reason),
    cwd,
    transcript: textOf(payload.transcript_path) || undefined,
    sentAt: Date.parse(textOf(payload.timestamp) ?? '') || undefined,
    text:
      (moment === 'stop' ? textOf(payload.last_assistant_message, payload.prompt_response) : textOf(payload.prompt)) ??
      '',
    toolId: textOf(payload.tool_use_id),
    command: paths ? undefined : command || undefined,
    workFolder: resolve(cwd, workFolder ?? '.'),
    edit: paths && {
      whole: JSON.stringify(edit),
      added: added ?? '',
      rewrites: rewritesOf(cwd, file, input, patch),
      shrinksBy: shrinkageOf(input, patch),
    },
    scheduled: crons?.flatMap((cron: Fields | null) => textOf(cron?.prompt) ?? []),
    paths,
    folders: [...named, workFolder].flatMap((folder) => (folder ? resolve(cwd, folder) : [])),
    movesWork: !patched && hasGitDo(command, MOVES_WORK),
    unpacksWork: !patched && hasGitDo(command, UNPACKS_WORK),
    goesOn:
      input.run_in_background === true ||
      input.is_background === true ||
      tasks.some(({ type, status }) => /^(subagent|workflow|teammate)$/.test(String(type)) && status === 'running'),
  };
}

export interface HookReply {
  /** Denies the tool or refuses the stop, and tells the agent why. */
  refusal?: string;
  forAgent?: string;
  forPerson?: string;
}

export function bothReplies(first: HookReply, second: HookReply): HookReply {
  const joined = (key: keyof HookReply, gap: string): string | undefined =>
    [first[key], second[key]].filter(Boolean).join(gap) || undefined;
  return {
    refusal: joined('refusal', '\n\n'),
    forAgent: joined('forAgent', '\n\n'),
    forPerson: joined('forPerson', '\n'),
  };
}

/** In the form that every agent understands. One drops a reply that has any other key. */
export function toWire({ refusal, forAgent, forPerson }: HookReply, event: HookEvent | undefined): object | undefined {
  if (!refusal && !forAgent && !forPerson) return undefined;
  // Some agents obey only the older `decision`, and others only this.
  const isDenial = refusal && event?.moment === 'before-tool' && event.name.startsWith('Pre');
  const specific = {
    ...(isDenial && { permissionDecision: 'deny', permissionDecisionReason: refusal }),
    ...(forAgent && { additionalContext: forAgent }),
  };
  return {
    ...(refusal && { decision: 'block', reason: refusal }),
    ...((isDenial || forAgent) && { hookSpecificOutput: { hookEventName: event?.name, ...specific } }),
    systemMessage: forPerson,
  };
}

/** What a hook prints for that agent, an object a line. */
export function linesFor(agent: string, reply: HookReply, event: HookEvent | undefined): object[] {
  const usual = toWire(reply, event);
  return usual ? (dialectOf(agent)?.write(reply, usual) ?? [usual]) : [];
}
