import { BackgroundJobs, commandEvent, NO_RESULT, type Started } from '../../transcripts/commands.ts';
import { changed, pathFrom, written } from '../../transcripts/edits.ts';
import type { Emit, RecordPosition } from '../../transcripts/format.ts';
import { asObject, asObjects, asString, type Json } from '../../transcripts/json.ts';
import { tagged, wordSet } from '../../transcripts/text.ts';
import type { Delegations } from './delegations.ts';
import { backgroundIdOf, noticedResult, polledResult, shellResult, type ToolResult } from './shell.ts';

interface Call {
  name: string;
  input: Json;
  cwd?: string;
  place: RecordPosition;
  isAbandoned?: boolean;
}

const SHELLS = wordSet('Bash PowerShell');
const DELEGATING = wordSet('Task Agent');
const POLLING = wordSet('TaskOutput BashOutput AgentOutputTool');
const STOPPING = wordSet('TaskStop KillShell KillBash');
const HARMLESS = wordSet(`
  Read Grep Glob LS LSP NotebookRead WebFetch WebSearch ToolSearch Skill SlashCommand AskUserQuestion StructuredOutput
  TodoRead TodoWrite TaskCreate TaskUpdate TaskList TaskGet EnterPlanMode ExitPlanMode exit_plan_mode
  ListMcpResourcesTool ReadMcpResourceTool`);

function startOf({ input, cwd, place }: Call): Started {
  return { command: asString(input.command) ?? '', cwd, line: place.line };
}

/** Pairs calls with their results by id, since parallel calls return in any order. */
export class Tools {
  private readonly calls = new Map<unknown, Call>();
  private readonly jobs: BackgroundJobs;
  private readonly emit: Emit;
  private readonly delegations: Delegations;
  private readonly sessionFolder: string;

  constructor(emit: Emit, delegations: Delegations, sessionFolder: string) {
    this.emit = emit;
    this.jobs = new BackgroundJobs(emit);
    this.delegations = delegations;
    this.sessionFolder = sessionFolder;
  }

  called(block: Json, cwd: string | undefined, place: RecordPosition): void {
    const name = asString(block.name) ?? '';
    if (DELEGATING.has(name)) this.delegations.called(String(block.id), place);
    if (!HARMLESS.has(name)) this.calls.set(block.id, { name, input: asObject(block.input), cwd, place });
  }

  returned(id: unknown, result: ToolResult, place: RecordPosition): void {
    const call = this.calls.get(id);
    if (!call) return;
    this.calls.delete(id);
    const { name, input } = call;
    const taskId = String(input.task_id ?? input.bash_id ?? input.shell_id ?? input.agentId);
    if (SHELLS.has(name)) this.ran(call, result, place);
    else if (DELEGATING.has(name)) this.delegations.returned(String(id), result, place);
    else if (result.isError) return;
    else if (STOPPING.has(name)) this.jobs.update(taskId, NO_RESULT, place);
    else if (POLLING.has(name)) this.polled(name, taskId, result.text, place);
    else this.edited(call, place);
  }

  /** Takes the notices that a background command or subagent has ended. */
  noticed(text: string, place: RecordPosition): void {
    for (const notice of text.split(/<(?:task|bash|agent)-notification>/).slice(1)) {
      const id = /<(?:task|shell|agent)-id>([^<]+)/.exec(notice)?.[1] ?? '';
      if (this.jobs.has(id)) this.jobs.update(id, noticedResult(notice, id), place);
      else this.delegations.reported(id, tagged(notice, 'result') ?? '', place);
    }
  }

  /** Reports the commands that never got a result. */
  abandon(): void {
    for (const call of this.calls.values()) {
      if (SHELLS.has(call.name) && !call.isAbandoned) this.emit(commandEvent(startOf(call), NO_RESULT, call.place));
      call.isAbandoned = true;
    }
  }

  private ran(call: Call, result: ToolResult, place: RecordPosition): void {
    const id = backgroundIdOf(result);
    if (id) this.jobs.start(id, startOf(call), asString(result.details.stdout) ?? '', place);
    else this.emit(commandEvent(startOf(call), shellResult(result, this.sessionFolder), place));
    // The shell's folder persists, also for calls that were sent together with this one.
    for (const waiting of this.calls.values()) waiting.cwd = asString(result.record.cwd) ?? waiting.cwd;
  }

  private polled(name: string, id: string, text: string, place: RecordPosition): void {
    const result = polledResult(text);
    if (name === 'BashOutput') this.jobs.append(id, result, place);
    else if (this.jobs.has(id)) this.jobs.update(id, result, place);
    else if (result.outcome !== 'running') this.delegations.reported(id, result.output, place);
  }

  private edited({ name, input, cwd }: Call, place: RecordPosition): void {
    const path = pathFrom(cwd, asString(input.file_path ?? input.notebook_path) ?? '');
    if (name === 'Write') this.emit(written(path, input.content, place));
    else if (name === 'NotebookEdit') this.emit(changed(path, undefined, input.new_source, place));
    else if (name === 'Edit' || name === 'MultiEdit') {
      for (const edit of asObjects(input.edits ?? [input])) {
        this.emit(changed(path, edit.old_string, edit.new_string, place));
      }
    } else this.emit({ kind: 'tool', ...place, name });
  }
}
