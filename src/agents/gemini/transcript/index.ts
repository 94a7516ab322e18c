import { basename, dirname } from 'node:path';
import { REFUSAL_PREFIX } from '../../hook-events.ts';
import type { Format, Reader, Reading, RecordPosition } from '../../transcripts/format.ts';
import { asObject, asObjects, asString, asTime, type Json, textOf, textParts } from '../../transcripts/json.ts';
import { withoutTags, wordSet } from '../../transcripts/text.ts';
import { findSessions, projectRootOf } from './projects.ts';
import { Tools } from './tools.ts';

const NOTICES = wordSet('info warning error');
const INJECTED_TAGS = ['session_context', 'loaded_context', 'hook_context'];
const NOT_TYPED =
  /^(?:System: |This is the Gemini CLI\. We are setting up|Here is (?:the user's|a summary of changes in the user's) editor context)/;
const REFERENCED_FILES = '--- Content from referenced files ---';
/** The copies that follow a compression are all written at once. */
const COPYING_MILLISECONDS = 1000;

export const transcripts: Format = {
  findSessions,
  isCompaction: ({ type, content }) => type === 'user' && textParts(content)[0]?.includes('</state_snapshot>') === true,
  filesReadIn: ({ toolCalls }) =>
    asObjects(toolCalls).map(({ name, args }) =>
      name === 'read_file' ? asString(asObject(args).file_path ?? asObject(args).absolute_path) : undefined,
    ),
  documentStart: /^\{"sessionId"[^\n{]*"messages": ?\[/,
  recognises: (record) => 'projectHash' in record || record.type === 'gemini' || '$set' in record,
  unfold: ({ messages, ...header }, lineOf) => {
    if (!Array.isArray(messages) || !('sessionId' in header)) return undefined;
    const entries = asObjects(messages).map((record, index) => ({
      record,
      line: lineOf('messages', index, 'content', 0, 'text'),
    }));
    return [{ record: header, line: 1 }, ...entries];
  },
  open: (reading) => new GeminiReader(reading),
};

function typedText(content: unknown): string {
  const [typed = ''] = textOf(content).split(REFERENCED_FILES, 1);
  return withoutTags(typed, INJECTED_TAGS);
}

class GeminiReader implements Reader {
  cwd: string | undefined;
  private readonly reading: Reading;
  private readonly tools: Tools;
  /** The ids of messages whose text has been dealt with. */
  private readonly said = new Set<unknown>();
  /** A message is written again as it grows, so it waits here until another begins. */
  private latest: { record: Json; place: RecordPosition } | undefined;
  private compressedAt: number | undefined;
  private isSubagent = false;
  private lastWarning = '';

  constructor(reading: Reading) {
    this.reading = reading;
    this.tools = new Tools(reading, transcripts);
    const chats = dirname(reading.file);
    if (basename(chats) === 'chats') this.movedTo(projectRootOf(dirname(chats)));
  }

  take(record: Json, line: number): boolean {
    if ('$set' in record || '$patch' in record || '$rewindTo' in record) {
      if (asObject(record.$patch).removeIds) this.compressedAt = undefined;
      for (const message of asObjects(asObject(record.$set).messages)) this.take(message, line);
      return true;
    }
    if ('sessionId' in record && !record.type) {
      this.tools.sessionId = basename(String(record.sessionId));
      this.isSubagent = record.kind === 'subagent';
      if (Array.isArray(record.directories)) this.movedTo(asString(record.directories[0]));
      return true;
    }
    if (record.type !== 'user' && record.type !== 'gemini' && !NOTICES.has(record.type)) return false;
    if (record.id === undefined || record.id !== this.latest?.record.id) this.settle();
    const place = { line, time: asTime(record.timestamp) };
    if (!this.isCopy(record, place)) this.latest = { record, place };
    return true;
  }

  end(): void {
    this.settle();
    this.tools.abandon();
  }

  private movedTo(folder: string | undefined): void {
    this.cwd ??= folder;
    this.tools.cwd = this.cwd;
  }

  /** A compression writes its summary, then the messages that it keeps under new ids. */
  private isCopy(record: Json, { time = 0 }: RecordPosition): boolean {
    if (record.type === 'user' && textParts(record.content)[0]?.includes('</state_snapshot>')) this.compressedAt = time;
    if (this.compressedAt !== undefined && time - this.compressedAt > COPYING_MILLISECONDS)
      this.compressedAt = undefined;
    return this.compressedAt !== undefined && !record.toolCalls;
  }

  private settle(): void {
    if (!this.latest) return;
    const { record, place } = this.latest;
    this.latest = undefined;
    const id = record.id ?? place.line;
    const text = textOf(record.content);
    if (text.trim() !== '' && !this.said.has(id)) {
      this.said.add(id);
      if (record.type === 'gemini') this.reading.emit({ kind: 'message', ...place, text });
      else if (record.type === 'user') this.prompted(record, place);
      else if (record.type === 'warning') this.lastWarning = text;
    }
    asObjects(record.toolCalls).forEach((call, index) => {
      this.tools.take(`${id} ${index} ${call.id}`, call, place);
    });
  }

  private prompted(record: Json, place: RecordPosition): void {
    // A refused stop comes back as a prompt, shown under the words of the last real one.
    const sent = typedText(record.content);
    const isRefusal = sent.startsWith(REFUSAL_PREFIX) || this.lastWarning.trim().endsWith(`blocked: ${sent}`);
    const isToolResult = asObjects(record.content).some((part) => part.functionResponse);
    this.lastWarning = '';
    if (sent === '' || isRefusal || isToolResult || this.isSubagent || NOT_TYPED.test(sent)) return;
    this.tools.abandon();
    this.reading.emit({ kind: 'turn', ...place, text: typedText(record.displayContent) || sent });
  }
}
