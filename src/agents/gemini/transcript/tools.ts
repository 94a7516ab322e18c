import { basename, dirname, join } from 'node:path';
import { BackgroundJobs, commandEvent, NO_RESULT, type Started } from '../../transcripts/commands.ts';
import { changed, folderFrom, pathFrom, written } from '../../transcripts/edits.ts';
import type { Format, Reading, RecordPosition } from '../../transcripts/format.ts';
import { asObject, asObjects, asString, asTime, type Json } from '../../transcripts/json.ts';
import { asSubagent } from '../../transcripts/subagents.ts';
import { wordSet } from '../../transcripts/text.ts';
import { backgroundIdOf, endedProcesses, shellResult, unwrapped } from './shell.ts';

const SHELL = 'run_shell_command';
const ENDED = wordSet('success error cancelled');
const DELEGATING = wordSet('invoke_agent delegate_to_agent codebase_investigator generalist');
const HARMLESS = wordSet(`
  read_file read_many_files list_directory glob grep_search search_file_content google_web_search web_fetch ask_user
  write_todos save_memory activate_skill enter_plan_mode exit_plan_mode complete_task update_topic get_internal_docs
  cli_help`);

/** Reports each call once, from the first copy of its message in which it has ended. */
export class Tools {
  cwd: string | undefined;
  sessionId = '';
  private readonly reported = new Set<unknown>();
  private readonly waiting = new Map<unknown, { call: Json; place: RecordPosition }>();
  private readonly jobs: BackgroundJobs;
  private readonly reading: Reading;
  private readonly format: Format;

  constructor(reading: Reading, format: Format) {
    this.reading = reading;
    this.format = format;
    this.jobs = new BackgroundJobs(reading.emit);
  }

  take(key: string, call: Json, place: RecordPosition): void {
    if (this.reported.has(key) || HARMLESS.has(call.name)) return;
    if (!ENDED.has(call.status)) {
      this.waiting.set(key, { call, place });
      return;
    }
    this.waiting.delete(key);
    this.reported.add(key);
    this.ended(call, { ...place, time: asTime(call.timestamp) ?? place.time });
  }

  /** Reports the calls that never ended. */
  abandon(): void {
    for (const { call, place } of this.waiting.values()) {
      if (call.name === SHELL) this.reading.emit(commandEvent(this.startOf(call, place), NO_RESULT, place));
      else if (DELEGATING.has(call.name)) this.delegated(call, undefined, place);
    }
    this.waiting.clear();
  }

  private ended(call: Json, place: RecordPosition): void {
    const { emit } = this.reading;
    const name = String(call.name);
    const args = asObject(call.args);
    const response = asObject(asObject(asObjects(call.result)[0]?.functionResponse).response);
    const text = unwrapped(asString(response.output ?? response.error) ?? '');
    const path = pathFrom(this.cwd, asString(args.file_path) ?? '');
    if (name === SHELL) this.ran(call, text, place);
    else if (DELEGATING.has(name) || call.agentId) this.delegated(call, text, place);
    else if (call.status !== 'success' || response.error) return;
    else if (name === 'write_file') emit(written(path, args.content, place));
    else if (name === 'replace' && args.old_string === '') emit(written(path, args.new_string, place));
    else if (name === 'replace') emit(changed(path, args.old_string, args.new_string, place));
    else if (name === 'read_background_output') {
      this.jobs.update(String(args.pid), { outcome: 'running', output: text.replace(/^.*:\n/, '') }, place);
    } else if (name === 'list_background_processes') {
      for (const [id, result] of endedProcesses(text)) this.jobs.update(id, result, place);
    } else emit({ kind: 'tool', ...place, name });
  }

  private ran(call: Json, text: string, place: RecordPosition): void {
    const started = this.startOf(call, place);
    const id = backgroundIdOf(text);
    if (id !== undefined) {
      this.jobs.start(id, started, '', place);
      return;
    }
    const isDenied = call.status === 'error' || /User did not allow|User denied/i.test(text);
    const hasRun = call.status === 'success' || /^Exit Code: /m.test(text);
    const result = hasRun ? shellResult(text) : ({ outcome: isDenied ? 'not-run' : 'unknown', output: text } as const);
    this.reading.emit(commandEvent(started, result, place));
  }

  private delegated(call: Json, text: string | undefined, place: RecordPosition): void {
    const { emit, subagents } = this.reading;
    const id = basename(asString(call.agentId) ?? '');
    const file = join(dirname(this.reading.file), this.sessionId, `${id}.jsonl`);
    const isRecorded = subagents.follow({ ...this.reading, file, emit: asSubagent(emit, id, place.line) }, this.format);
    subagents.catchUp();
    emit({ kind: 'delegation', ...place, isRecorded, report: text?.replace(/^Subagent [\s\S]*?\nResult:\n/, '') });
  }

  private startOf(call: Json, { line }: RecordPosition): Started {
    const args = asObject(call.args);
    return { command: asString(args.command) ?? '', cwd: folderFrom(this.cwd, args.dir_path ?? args.directory), line };
  }
}
