import type { JobFormat } from './job-format.ts';
import type { AgentCli } from './model/agent-cli.ts';
import type { AgentSetup } from './setup/agent.ts';
import type { Format } from './transcripts/format.ts';
import type { WorkerProcess } from './worker/worker-process.ts';
import type { WorkingCli } from './worker/working-cli.ts';

/** An agent whose transcripts Readback reads. */
export interface Agent {
  id: string;
  title: string;
  /** Holds its own files in a project. */
  folder?: string;
  /** The name of its file of standing instructions, without `.md`. */
  memoryName?: string;
  transcripts: Format;
  /** Prints a transcript, where the agent keeps no file of one. */
  exportCommand?: string;
  job?: JobFormat;
}

/** An agent that Readback also works inside. */
export interface HookedAgent extends Omit<Agent, 'folder'>, AgentSetup {
  /** Matches a path of its program that does not end in the program's name. */
  installedAt?: RegExp;
  /** Matches an argument that starts it without a person. */
  headlessWord: RegExp;
  /** Overrules its arguments and its terminal, where its variables tell. */
  isHeadless?(env: NodeJS.ProcessEnv): boolean | undefined;
  /** How the names of the variables that it sets for its commands begin. */
  variablePrefix: string;
  /** Matches the variables that would tie another CLI to its conversation. */
  callerVariables: RegExp;
  /** At a stop it gives all of the turn's messages, not only the last. */
  repeatsTurnAtStop?: boolean;
  /** The message before the stop at that time, where only the transcript tells. Undefined if it does not. */
  lastMessage?(transcript: string, stoppedAt: number): Promise<string | undefined>;
  /** The folder that a command is to run in, where only the transcript tells. */
  workFolderOf?(transcript: string | undefined, toolId: string | undefined): string | undefined;
  /** Returns the variables that load the guard into it as an ACP worker, where it would not ask for permission. */
  acpGuard?(child: WorkerProcess): Record<string, string>;
  seat?: { family: string; model: AgentCli; worker: WorkingCli };
}
