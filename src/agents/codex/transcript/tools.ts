import { BackgroundJobs, commandEvent, NO_RESULT, type Result, type Started } from '../../transcripts/commands.ts';
import { deleted, editsOfHunks, editsOfPatch, folderFrom, pathFrom, written } from '../../transcripts/edits.ts';
import type { Emit, RecordPosition } from '../../transcripts/format.ts';
import { asObject, asString, type Json } from '../../transcripts/json.ts';
import { wordSet } from '../../transcripts/text.ts';
import { folderOf } from './rollouts.ts';
import { commandLine, commandsInScript, eventResult, hasPatch, isOnlyPatch, toolResult } from './shell.ts';

interface Call {
  name: string;
  input: Json;
  started: Started;
  place: RecordPosition;
  /** An event has reported it already, and its output would only repeat that. */
  hasRun?: boolean;
  hasEdited?: boolean;
}

const SHELLS = wordSet('shell shell_command exec_command container.exec local_shell');
const HARMLESS = wordSet(`
  update_plan view_image read_file list_dir grep_files web_search tool_search wait sleep request_user_input
  request_user_input_async send_message_to_user_async list_mcp_resources list_mcp_resource_templates read_mcp_resource
  spawn_agent wait_agent close_agent resume_agent list_agents list_agent_models send_input send_message`);

/** Joins calls, their outputs and the events that Codex writes between the two into one report each. */
export class Tools {
  cwd: string | undefined;
  private readonly calls = new Map<unknown, Call>();
  private readonly processesByCall = new Map<unknown, string>();
  /** The lines of calls that were interrupted, whose process may still end. */
  private readonly interrupted = new Map<unknown, number>();
  /** Commands of code-mode scripts for which no event has come, with the line of the script. */
  private readonly scripted = new Map<string, { line: number; isOverdue: boolean }>();
  private readonly jobs: BackgroundJobs;
  private readonly emit: Emit;

  constructor(emit: Emit) {
    this.emit = emit;
    this.jobs = new BackgroundJobs(emit);
  }

  called(id: unknown, name: string, input: Json, place: RecordPosition): void {
    if (HARMLESS.has(name)) return;
    const command = commandLine(input.cmd ?? input.command ?? input.input);
    const started = { command, cwd: folderFrom(this.cwd, input.workdir ?? input.working_directory), line: place.line };
    this.calls.set(id, { name, input, started, place });
    if (name !== 'exec') return;
    for (const inner of commandsInScript(command)) this.scripted.set(inner, { line: place.line, isOverdue: false });
  }

  returned(id: unknown, text: string, place: RecordPosition): void {
    const call = this.calls.get(id);
    if (!call) return;
    this.calls.delete(id);
    const { name, input } = call;
    if (name === 'exec') this.scriptReturned(call, text, place);
    else if (name === 'write_stdin') this.polled(String(input.session_id), text, place);
    else if (name === 'apply_patch') this.patched(call, toolResult(text).result, place);
    else if (SHELLS.has(name)) this.shellReturned(id, call, text, place);
    else this.emit({ kind: 'tool', ...place, name });
  }

  processEnded(id: unknown, event: Json, place: RecordPosition): void {
    if (event.source === 'unified_exec_interaction') return;
    const result = eventResult(event);
    const processId = this.processesByCall.get(id);
    if (processId !== undefined) {
      this.jobs.update(processId, result, place);
      return;
    }
    const call = this.calls.get(id);
    if (call) call.hasRun = true;
    const command = commandLine(event.command) || (call?.started.command ?? '');
    const script = this.scripted.get(command);
    this.scripted.delete(command);
    const started = { command, cwd: folderOf(event.cwd) ?? call?.started.cwd ?? this.cwd, line: place.line };
    const startedAt = script?.isOverdue ? script.line : this.interrupted.get(id);
    this.emit({ ...commandEvent(started, result, place), startedAt });
  }

  filesChanged(id: unknown, event: Json, place: RecordPosition): void {
    const call = this.calls.get(id);
    if (call && event.changes) call.hasEdited = true;
    if (event.success === false || (event.status ?? 'completed') !== 'completed') return;
    for (const [name, value] of Object.entries(asObject(event.changes))) {
      const path = pathFrom(this.cwd, name);
      const { type, content, unified_diff: hunks, move_path: movedTo } = asObject(value);
      if (type === 'add') this.emit(written(path, content, place));
      else if (type === 'delete') this.emit(deleted(path, place));
      else editsOfHunks(path, asString(hunks) ?? '', asString(movedTo), place).forEach(this.emit);
    }
  }

  /** A tool that a code-mode script used has no call of its own. */
  otherEnded(id: unknown, name: string, place: RecordPosition): void {
    if (!this.calls.has(id)) this.emit({ kind: 'tool', ...place, name });
  }

  /** Reports the commands that never got an output. */
  abandon(): void {
    for (const [id, { name, started, place, hasRun }] of this.calls) {
      if (!SHELLS.has(name) || hasRun) continue;
      this.calls.delete(id);
      this.emit(commandEvent(started, NO_RESULT, place));
    }
  }

  private shellReturned(id: unknown, call: Call, text: string, place: RecordPosition): void {
    const { result, processId } = toolResult(text);
    const { started } = call;
    if (hasPatch(started.command)) this.patched(call, result, place);
    if (call.hasRun || isOnlyPatch(started.command)) return;
    if (result.outcome === 'unknown') this.interrupted.set(id, started.line);
    if (processId === undefined) this.emit(commandEvent(started, result, place));
    else {
      this.processesByCall.set(id, processId);
      this.jobs.start(processId, started, result.output, place);
    }
  }

  private polled(processId: string, text: string, place: RecordPosition): void {
    const { result } = toolResult(text);
    // A poll that fails says nothing about the process.
    if (result.outcome === 'running' || result.exitCode !== undefined) this.jobs.append(processId, result, place);
  }

  private patched({ name, started, hasEdited }: Call, result: Result, place: RecordPosition): void {
    const isPatchOwnStatus = name === 'apply_patch' || isOnlyPatch(started.command);
    const isApplied =
      result.output.includes('Success. Updated the following files') || (isPatchOwnStatus && result.exitCode === 0);
    if (hasEdited || !isApplied) return;
    const folder = /^\s*cd ['"]?([^\s'"]+)['"]? && /.exec(started.command)?.[1];
    editsOfPatch(started.command, folderFrom(started.cwd, folder), place).forEach(this.emit);
  }

  /** A script prints what it likes, so a command without an event has no known outcome. */
  private scriptReturned({ started }: Call, text: string, place: RecordPosition): void {
    const isRefused = /^Script failed[\s\S]*\nScript error:\nCommand blocked by/.test(text);
    const outcome = isRefused ? 'not-run' : text.startsWith('Script running') ? 'running' : 'unknown';
    for (const [command, script] of this.scripted) {
      if (script.line !== started.line) continue;
      if (isRefused) this.scripted.delete(command);
      script.isOverdue = true;
      this.emit(commandEvent({ ...started, command }, { outcome, output: '' }, place));
    }
  }
}
