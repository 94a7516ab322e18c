import { REFUSAL_PREFIX } from '../../hook-events.ts';
import type { RecordPosition } from '../../transcripts/format.ts';
import { asObject, asString, type Json, textOf, textParts } from '../../transcripts/json.ts';
import { tagged, withoutTags } from '../../transcripts/text.ts';

const INJECTED_TAGS = ['system-reminder', 'ide_opened_file', 'ide_selection', 'ide_diagnostics'];
/** Older versions mark these in no other way. */
const NOT_TYPED =
  /^(?:<(?:local-command-|bash-|task-notification|agent-notification|teammate-message|[a-z-]+-hook>|tick>)|\[Request interrupted by user|Stop hook feedback:|Caveat: The messages below|This session is being continued from a previous|Implement the following plan:\n[\s\S]*before exiting plan mode)/;

/** Whether the record's own fields say that no person typed it. A plan is the agent's text, though a person approved it. */
export function isInjected(record: Json): boolean {
  const origin = asObject(record.origin).kind;
  if (origin !== undefined && origin !== 'human') return true;
  if (record.promptSource === 'system' || record.rowSource === 'hook') return true;
  return Boolean(record.isMeta || record.isSynthetic || record.isCompactSummary || record.planContent);
}

export function typedText(content: unknown): string {
  return textParts(content)
    .map((part) => withoutTags(part, INJECTED_TAGS))
    .filter((text) => !NOT_TYPED.test(text) && !text.startsWith(REFUSAL_PREFIX))
    .map((text) => (text.startsWith('<command-') ? slashCommand(text) : text))
    .join('\n')
    .trim();
}

/** Commands that never reach the model, such as `/clear`, are recorded with their name first. */
function slashCommand(text: string): string {
  const words = tagged(text, 'command-args')?.trim() ?? '';
  if (words === '' && text.startsWith('<command-name>')) return '';
  return `${tagged(text, 'command-name') ?? ''} ${words}`;
}

/** What the person typed while turning a call down. */
export function wordsOfRejection(result: string): string | undefined {
  if (!/^(?:The user doesn't want to|Permission for this tool use was denied)/.test(result)) return undefined;
  return /(?:the user said|reason for the rejection):\s*([\s\S]+)/.exec(result)?.[1]?.trim();
}

export interface Queued {
  text: string;
  place: RecordPosition;
  isRecordedElsewhere?: boolean;
}

/** Older versions record what arrives mid-turn only as it enters and leaves their queue. */
export class PromptQueue {
  private waiting: Queued[] = [];
  private removed: Queued[] = [];

  take(record: Json, place: RecordPosition): void {
    const text = textOf(record.content);
    if (record.operation === 'enqueue') this.waiting.push({ text, place });
    else if (record.operation === 'popAll') this.waiting = [];
    else {
      const index = this.waiting.findIndex((queued) => queued.text === asString(record.content));
      const left = this.waiting.splice(Math.max(index, 0), 1);
      if (record.operation === 'remove') this.removed.push(...left);
    }
  }

  recordedElsewhere(text: string): void {
    const queued = [...this.removed, ...this.waiting].find((one) => one.text === text && !one.isRecordedElsewhere);
    if (queued) queued.isRecordedElsewhere = true;
  }

  /** What left the queue for the running turn and has no record of its own. */
  delivered(): Queued[] {
    return this.removed.splice(0).filter((queued) => !queued.isRecordedElsewhere);
  }
}
