import { join } from 'node:path';

export type HookMoment = 'start' | 'prompt' | 'before-tool' | 'after-tool' | 'stop' | 'end';

/** The time that `init` gives each hook. */
export const TIMEOUT_SECONDS: Record<HookMoment, number> = {
  start: 10,
  prompt: 30,
  'before-tool': 30,
  'after-tool': 10,
  stop: 300,
  end: 10,
};

/** The names that most agents give their events. */
export const USUAL_EVENTS: Record<string, HookMoment> = {
  SessionStart: 'start',
  UserPromptSubmit: 'prompt',
  PreToolUse: 'before-tool',
  PostToolUse: 'after-tool',
  Stop: 'stop',
  SessionEnd: 'end',
};

export type Fields = Record<string, unknown>;

/** Where an agent departs from the usual payloads and replies. `agent` is the one that the hook's command names. */
export interface Dialect {
  /** Whether it is this agent that runs a hook which was installed for another. */
  isCaller(agent: string, payload: Fields): boolean;
  /** Whether another of Readback's hooks gets the same event, and answers it. */
  isAnswered(agent: string): boolean;
  /** The payload in the usual terms. Undefined for an event that is none of Readback's business. */
  read(payload: Fields): Fields | undefined;
  /** What to print in place of the usual reply, an object a line. */
  write(reply: { forAgent?: string; forPerson?: string }, usual: object): object[];
}

/** All that the hook's fast path knows of an agent. The build looks for it in `NAME/hook-facts.ts`. */
export interface HookFacts {
  id: string;
  /** The events that Readback listens to, by the agent's own names. */
  events: Record<string, HookMoment>;
  editingTools: string[];
  /** Tools with which the agent has a prompt sent to itself later. */
  schedulingTools?: string[];
  /** It hands the model what a hook adds before a tool, and not only after one. */
  readsBeforeTool?: boolean;
  /** Holds its settings, in a project and in the person's home. */
  folder: string;
  /** Takes its place in a project, and is shared with other tools. */
  projectFolder?: string;
  /** The files of that folder that set hooks or switch them off. */
  hookFiles: { project: string[]; user: string[] };
  /** Names the person's folder, or with `movesWholeHome` the one above it. */
  homeVariable: string;
  movesWholeHome?: boolean;
  /** Tells the agent's commands which conversation runs them. */
  sessionVariable?: string;
  /** Whether a conversation with this environment sits idle after a stop, where a hook can wake it. */
  waitsIdle?(env: NodeJS.ProcessEnv): boolean;
  dialect?: Dialect;
}

export function userFolderOf(
  agent: Pick<HookFacts, 'folder' | 'homeVariable' | 'movesWholeHome'>,
  env: NodeJS.ProcessEnv,
  home: string,
): string {
  const moved = env[agent.homeVariable];
  return moved && !agent.movesWholeHome ? moved : join(moved || home, agent.folder);
}

/** With this, `hook AGENT --wake` says that mail has come. */
export const EXIT_TO_WAKE = 10;

/** Starts every refusal. One agent records a refusal exactly like a prompt, so this tells the two apart. */
export const REFUSAL_PREFIX = '[Readback]';

/** Agents wrap what programs and other agents send in a tag, such as `<task-notification>`. An editor's own tags lead typed words. */
const SENT_BY_PROGRAM = /^\s*<(?!command-|ide[_-]|pasted)(<|channel\b|tick>|[a-z]+[_-][\w-]+[ >])/;

/** A prompt hook also fires for Readback's own refusals, for notices of background work and for other agents' messages. */
export function isTyped(prompt: string): boolean {
  return !prompt.startsWith(REFUSAL_PREFIX) && !SENT_BY_PROGRAM.test(prompt);
}
