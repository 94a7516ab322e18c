export interface AgentEnding {
  /** Set when its last turn ended in an error. One that it got over does not count. */
  error?: string;
  hasReply: boolean;
  hasToolCalls: boolean;
  deniedTools: string[];
}

/** What a watched job's agent has told of itself so far. */
export interface JobAccount {
  readonly seen: Pick<AgentEnding, 'hasReply' | 'hasToolCalls'>;
  deny(tool: unknown): void;
  finish(error: unknown): 'event';
}

/** Undefined for what is no agent's event. */
export type JobEvent = 'retry' | 'event' | undefined;

/** How to read what one agent CLI prints in its JSON modes, among a job's other output. */
export interface JobFormat<Event = never> {
  /** Matches the lines that are worth parsing. */
  mayBeEvent: RegExp;
  /** Matches the line with which it ends in an error, outside its JSON modes. */
  errorLine?: RegExp;
  open(account: JobAccount): (event: Event) => JobEvent;
}

export const hasText = (text: unknown): boolean => typeof text === 'string' && text.trim() !== '';
