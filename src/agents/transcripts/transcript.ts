interface Recorded {
  /** The line of the transcript that holds it, from 1. For what a subagent did, the line that delegated to it. */
  line: number;
  /** Milliseconds since 1970, where the transcript tells. */
  time?: number;
  /** Set on what a subagent said or did. */
  subagent?: string;
  /** Set on what a fork took over from an earlier session, whose own transcript holds it too. */
  isInherited?: boolean;
}

/** What the person typed. Never a notification, a summary, injected context or a hook's feedback. */
interface Turn extends Recorded {
  kind: 'turn';
  text: string;
}

/** What the agent said. Never its reasoning or a summary. */
export interface Message extends Recorded {
  kind: 'message';
  text: string;
}

/** A shell command, at the point where its outcome became known. */
export interface CommandEvent extends Recorded {
  kind: 'command';
  command: string;
  cwd?: string;
  /**
   * Of the whole command line, as the shell saw it. `running` went to the background, and comes again if its end is
   * recorded. `not-run` was denied, rejected or refused by a sandbox. `unknown` was interrupted or has no status.
   */
  outcome: 'succeeded' | 'failed' | 'running' | 'not-run' | 'unknown';
  exitCode?: number;
  /** Its start and its end, without the agent's own framing. */
  output: string;
  /** The end of the output was kept in a file that is gone, so the runner's summary may be missing. */
  isEndMissing?: boolean;
  /** For a command that ended later than its call, the line where it began. */
  startedAt?: number;
}

/** An edit that an editing tool carried out. Shell commands can edit files too. */
export interface Edit extends Recorded {
  kind: 'edit';
  path: string;
  how: 'written' | 'changed' | 'deleted';
  /** The text that went and the text that came, where the record has them. */
  removed?: string;
  added?: string;
}

/** Work handed to a subagent. If its own record is at hand, its events come first. */
interface Delegation extends Recorded {
  kind: 'delegation';
  isRecorded: boolean;
  /** Absent while it has not returned. */
  report?: string;
}

/** Any other tool that may have changed files or run something, such as one of an MCP server. */
interface OtherTool extends Recorded {
  kind: 'tool';
  name: string;
}

export type TranscriptEvent = Turn | Message | CommandEvent | Edit | Delegation | OtherTool;

export interface TranscriptSummary {
  agent: string;
  cwd?: string;
  records: number;
  /** Records of a kind that Readback does not know, and damaged lines other than a half-written last one. */
  unknownRecords: number;
}
