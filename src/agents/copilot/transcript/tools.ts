import { BackgroundJobs, commandEvent, NO_RESULT, type Started } from '../../transcripts/commands.ts';
import { changed, editsOfPatch, pathFrom, written } from '../../transcripts/edits.ts';
import type { Emit, RecordPosition } from '../../transcripts/format.ts';
import { asObject, asString, type Json } from '../../transcripts/json.ts';
import { wordSet } from '../../transcripts/text.ts';
import { resultText, shellResult } from './shell.ts';

interface Call {
  name: string;
  input: unknown;
  place: RecordPosition;
  /** For a delegation: the subagent's own records are in the file. */
  isRecorded?: boolean;
}

const SHELLS = wordSet('bash powershell');
const EDITORS = wordSet('create edit str_replace_editor');
const HARMLESS = wordSet(`
  view grep rg glob list_bash list_powershell web_fetch web_search fetch_copilot_cli_documentation skill sql
  session_store_sql read_agent list_agents ask_user report_intent update_todo task_complete exit_plan_mode store_memory`);

/** The calls of one agent, each reported when it ends. */
export class Tools {
  readonly #calls = new Map<unknown, Call>();
  readonly #jobs: BackgroundJobs;
  readonly #emit: Emit;
  readonly #cwd: () => string | undefined;

  constructor(emit: Emit, cwd: () => string | undefined) {
    this.#emit = emit;
    this.#cwd = cwd;
    this.#jobs = new BackgroundJobs(emit);
  }

  start({ toolCallId, toolName, arguments: input }: Json, place: RecordPosition): void {
    if (!HARMLESS.has(toolName)) this.#calls.set(toolCallId, { name: String(toolName), input, place });
  }

  markRecorded(toolCallId: unknown): void {
    const call = this.#calls.get(toolCallId);
    if (call) call.isRecorded = true;
  }

  complete(data: Json, place: RecordPosition): void {
    const call = this.#calls.get(data.toolCallId);
    if (!call) return;
    this.#calls.delete(data.toolCallId);
    const { name, input, isRecorded = false } = call;
    const args = asObject(input);
    if (SHELLS.has(name)) this.#ran(call, data, place);
    else if (data.success !== true) return;
    else if (name === 'task') {
      const report = args.mode === 'background' ? undefined : resultText(data);
      this.#emit({ kind: 'delegation', ...place, isRecorded, report });
    } else if (/^(read|stop)_(bash|powershell)$/.test(name)) {
      const { shellId, ...result } = shellResult(data);
      this.#jobs.append(String(args.shellId), result, place);
    } else if (name === 'apply_patch') {
      const patch = asString(input) ?? asString(args.input ?? args.patch) ?? '';
      for (const edit of editsOfPatch(patch, this.#cwd(), place)) this.#emit(edit);
    } else if (EDITORS.has(name)) this.#edited(args, place);
    else this.#emit({ kind: 'tool', ...place, name });
  }

  /** Reports the calls that never ended. */
  abandon(): void {
    for (const call of this.#calls.values()) {
      const { name, place, isRecorded = false } = call;
      if (SHELLS.has(name)) this.#emit(commandEvent(this.#startOf(call), NO_RESULT, place));
      else if (name === 'task') this.#emit({ kind: 'delegation', ...place, isRecorded });
    }
    this.#calls.clear();
  }

  #ran(call: Call, data: Json, place: RecordPosition): void {
    const { shellId, ...result } = shellResult(data);
    if (shellId === undefined) this.#emit(commandEvent(this.#startOf(call), result, place));
    else this.#jobs.start(shellId, this.#startOf(call), result.output, place);
  }

  #edited({ command, path, file_text, old_str, new_str }: Json, place: RecordPosition): void {
    if (command === 'view') return;
    const file = pathFrom(this.#cwd(), asString(path) ?? '');
    this.#emit(file_text === undefined ? changed(file, old_str, new_str, place) : written(file, file_text, place));
  }

  #startOf({ input, place }: Call): Started {
    return { command: asString(asObject(input).command) ?? '', cwd: this.#cwd(), line: place.line };
  }
}
